// Running one message several ways: sides, attempts, Stop, edits and further turns.

import { button, customerMessage, forkPanel } from "./support/app.js";
import { expect, test } from "./support/fixtures.js";
import {
  attempt,
  attempts,
  attemptsField,
  calls,
  confirm,
  delay,
  endingIn,
  exactText,
  expectLog,
  expectReplies,
  expectState,
  heldWrites,
  openFork,
  radio,
  received,
  rows,
  send,
  sentTurns,
  side,
} from "./support/fork.js";

/** Counts in the page, since a server learns only later that a stream was closed. */
async function countStreams(page) {
  await page.addInitScript((ending) => {
    const realFetch = window.fetch;
    let open = 0;
    window.mostOpenStreams = 0;
    window.fetch = (request, ...options) => {
      if (request.url?.endsWith(ending)) {
        window.mostOpenStreams = Math.max(window.mostOpenStreams, ++open);
        request.signal.addEventListener("abort", () => open--);
      }
      return realFetch(request, ...options);
    };
  }, calls.stream);
  return () => page.evaluate(() => window.mostOpenStreams);
}

test("Both with 3 attempts makes six forks and six turns, on four streams at most", async ({ page, demo }) => {
  const mostStreams = await countStreams(page);
  await openFork(page, rows.wrongAnswer);
  await expect(forkPanel(page)).toContainText("Revision 6 ran the original. Revision 6 is deployed now.");
  await radio(page, "Both").check();
  await attemptsField(page).fill("3");
  await expect(forkPanel(page)).toContainText("Starts 6 real runs.");
  const turns = await delay(page, calls.turn);
  await send(page);
  await expect(forkPanel(page).getByRole("status")).toHaveText("0 of 6 finished");
  await expectLog(demo, { openStreams: 4 });
  await expect(exactText(attempts(page), "Queued")).toHaveCount(2);

  turns.release();
  await expectReplies(page, 6);
  await expectLog(demo, { openStreams: 0 });
  expect(await mostStreams()).toBe(4);
  const forks = await received(demo, calls.fork);
  expect(forks.map(({ body }) => JSON.parse(body).anchorMessageId)).toEqual(Array(6).fill(1004));
  expect(new Set((await received(demo, calls.turn)).map(({ path }) => path)).size).toBe(6);
  const sent = await sentTurns(demo);
  expect(sent).toMatchObject(Array(6).fill({ confirmToolCalls: true }));
  expect(sent.filter((turn) => turn.revisionPolicy === "DRAFT")).toHaveLength(3);
  await expect(side(page, "Draft").getByRole("insertion").first()).toBeVisible();
});

test("attempts that wait at a gate give up their streams, so all six can be answered", async ({ page, demo }) => {
  const mostStreams = await countStreams(page);
  await openFork(page, rows.refund);
  await send(page, { side: "Both", each: 3 });
  await expect(heldWrites(page)).toHaveCount(6);
  await expectLog(demo, { openStreams: 0, pendingApprovals: 6 });
  await expect(page.getByRole("button", { name: /approve all/i })).toHaveCount(0);

  await button(attempt(page, "Draft 3"), "Approve").click();
  await expectReplies(page, 1);
  await button(page, "Stop").click();
  await expectReplies(page, 6);
  await expectLog(demo, { writes: 1, pendingApprovals: 0 });
  expect(await mostStreams()).toBeLessThanOrEqual(4);
});

test("a number of attempts outside 1 to 10 is refused", async ({ page }) => {
  await openFork(page, rows.wrongAnswer);
  for (const wrong of ["0", "11", "2.5", ""]) {
    await attemptsField(page).fill(wrong);
    await expect(forkPanel(page).getByRole("alert")).toContainText("from 1 to 10");
    await expect(button(page, "Send")).toBeDisabled();
    await attemptsField(page).fill("10");
    await expect(button(page, "Send")).toBeEnabled();
  }
});

test("without a draft, its choices say why they are off and link to the editor", async ({ page }) => {
  await openFork(page, { agent: "billing-help", topic: "charged-twice", message: "3002" });
  await expect(forkPanel(page)).toContainText("you have no draft of this agent");
  await expect(radio(page, "Draft")).toBeDisabled();
  await expect(radio(page, "Both")).toBeDisabled();
  await expect(page.getByRole("link", { name: "Open the editor" })).toHaveAttribute("href", /billing-help/);
});

test("a draft based on an older revision says so", async ({ page }) => {
  await openFork(page, { agent: "gear-advisor", topic: "first-tent", message: "4002" });
  await expect(forkPanel(page)).toContainText(/Your draft is based on an older revision, \d/);
  await expect(radio(page, "Draft")).toBeEnabled();
});

test("Stop starts no more attempts and rejects the writes of those that run", async ({ page, demo }) => {
  await openFork(page, rows.refund);
  const turns = await delay(page, calls.turn);
  await send(page, { each: 5 });
  await expect(exactText(attempts(page), "Running")).toHaveCount(4);
  await button(page, "Stop").click();
  turns.release();

  await expectReplies(page, 4);
  await expectState(heldWrites(attempt(page, "Deployed 1, 2, 3 and 4")), "Rejected");
  await expect(exactText(attempts(page), "Not sent")).toHaveCount(1);
  await expectLog(demo, { writes: 0, pendingApprovals: 0, openStreams: 0 });
  expect(await sentTurns(demo)).toHaveLength(4);

  await button(attempt(page, "Deployed 5"), "Start it").click();
  await expect(button(attempt(page, "Deployed 5"), "Approve")).toBeEnabled();
});

for (const call of ["fork", "turn"]) {
  test(`one attempt whose ${call} fails leaves the others alone`, async ({ page, demo, guard }) => {
    guard.expectFailedRequests(calls[call]);
    await openFork(page, rows.wrongAnswer);
    await demo.addFault({ path: calls[call], fault: "rate-limited", times: 1 });
    await send(page, { each: 3 });
    await expectReplies(page, 2);
    await expect(attempts(page).getByRole("alert")).toContainText("rate limit");

    await button(attempts(page), "Try again").click();
    await expectReplies(page, 3);
    expect(await received(demo, calls[call])).toHaveLength(4);
  });
}

test("a write approved in one attempt is held again in the next, behind a confirmation", async ({ page, demo }) => {
  await openFork(page, rows.refund);
  await send(page, { each: 2 });
  await button(attempt(page), "Approve").click();
  const second = heldWrites(attempt(page, "Deployed 2"));
  await expect(second).toContainText("Deployed 1 already ran this tool.");

  await button(second, "Approve").dblclick();
  await expect(page.getByRole("dialog")).toContainText("two approved refunds are two refunds");
  await confirm(page, "Cancel");
  await expectReplies(page, 1);
  await expectState(second, "Held");
  await expectLog(demo, { writes: 1, pendingApprovals: 1 });

  await button(second, "Approve").click();
  await confirm(page, "Approve this write too");
  await expectReplies(page, 2);
  await expectLog(demo, { writes: 2 });
});

test("an edited message runs in a fresh fork, and earlier results keep their text", async ({ page, demo }) => {
  await openFork(page, rows.wrongAnswer);
  await send(page, { text: "Can I return it?" });
  await expectReplies(page, 1);
  await send(page, { text: "I am in Trail Club." });
  await expectReplies(page, 2);
  await expect(forkPanel(page)).toContainText(/In answer to\s*Can I return it\?.*Deployed 1/s);
  await expect(forkPanel(page)).toContainText(/In answer to\s*I am in Trail Club\..*Deployed 2/s);
  await expect(side(page, "Deployed")).toHaveCount(2);
  expect(await received(demo, calls.fork)).toHaveLength(2);
});

test("an attempt continues in its own sandbox, from the customer's real next message", async ({ page, demo }) => {
  await demo.halfMendDraft();
  await openFork(page, rows.wrongAnswer);
  await send(page, { side: "Draft" });
  const card = attempt(page, "Draft 1");
  await card.getByText("Continue this attempt").click();
  await expect(button(card, "Continue")).toBeDisabled();
  await button(card, "Use the customer's real next message").click();
  await expect(card.getByRole("textbox", { name: "Next message" })).toHaveValue(/^That can't be right/);
  await button(card, "Continue").dblclick();

  await expect(card).toContainText(/Then the customer\s*That can't be right.*You're right, Maya/s);
  await expect(card.getByRole("textbox", { name: "Next message" })).toBeEmpty();
  await expect(customerMessage(page)).toHaveValue(/^It was a present/);
  const [first, second] = await received(demo, calls.turn);
  expect(second.path).toBe(first.path);
  expect(await sentTurns(demo)).toMatchObject(Array(2).fill({ revisionPolicy: "DRAFT", confirmToolCalls: true }));
});

test("a further turn's write is held too", async ({ page, demo }) => {
  await openFork(page, { ...rows.refund, message: "9007199254740993" });
  await send(page);
  await attempt(page).getByText("Continue this attempt").click();
  await page.getByRole("textbox", { name: "Next message" }).fill("A refund, please.");
  await page.keyboard.press("Control+Enter");
  await expect(button(heldWrites(page), "Approve")).toBeEnabled();
  await expectLog(demo, { writes: 0, pendingApprovals: 1 });
});

test("a further turn that is refused has its text back in the box", async ({ page, guard }) => {
  guard.expectFailedRequests(calls.turn);
  await openFork(page, rows.wrongAnswer);
  await send(page);
  await attempt(page).getByText("Continue this attempt").click();
  await page.route(endingIn(calls.turn), (route) => route.fulfill({ status: 400, json: { detail: "Too long" } }));
  const box = page.getByRole("textbox", { name: "Next message" });
  await box.fill("And then?");
  await button(page, "Continue").click();
  await expect(attempt(page).getByRole("alert")).toContainText("Too long");
  await expect(box).toHaveValue("And then?");
});

test("each Send names what it tested, and one from before an edit is marked", async ({ page, demo }) => {
  await openFork(page, rows.wrongAnswer);
  await send(page, { side: "Both" });
  await expectReplies(page, 2);
  await demo.mendDraft();
  await send(page, { side: "Draft" });
  await expectReplies(page, 3);
  await expect(side(page, "Deployed")).toContainText("revision 6");
  await expect(side(page, "Draft")).toContainText([
    /version 4, based on revision 6/,
    /version 3.*The draft has changed/,
  ]);
  await expect(page.getByText("The draft has changed")).toHaveCount(1);
});

test("an agent with prefetch tools is said to run none of them, once", async ({ page }) => {
  await openFork(page, { agent: "billing-help", topic: "charged-twice", message: "3002" });
  await send(page, { each: 2 });
  await expectReplies(page, 2);
  await expect(page.getByText("(its prefetch tools)")).toHaveCount(1);
});
