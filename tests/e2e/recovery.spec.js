// Nothing is lost, and nothing runs twice, when a stream drops, a page reloads or storage fails.

import { readFileSync } from "node:fs";
import { button, connect, customerMessage, forkPanel } from "./support/app.js";
import { expect, test } from "./support/fixtures.js";
import {
  advanceUntil,
  attempt,
  attemptsField,
  calls,
  confirm,
  delay,
  disconnect,
  endingIn,
  exactText,
  expectLog,
  expectReplies,
  expectState,
  forkButton,
  heldWrites,
  holdRefund,
  listForks,
  openFork,
  radio,
  received,
  reload,
  rows,
  send,
  sentTurns,
  visit,
} from "./support/fork.js";

/** Sends a turn that plays with no stream open. New streams wait for the `release` that this returns. */
async function sendIntoAGap(page, demo) {
  const turn = await delay(page, calls.turn);
  await send(page);
  await turn.arrived;
  const stream = await delay(page, calls.stream);
  await demo.dropStreams();
  await stream.arrived;
  turn.release();
  await expect(attempt(page)).toContainText("Tool steps may be missing.");
  return stream;
}

test.describe("with the clock in hand", () => {
  test.beforeEach(({ page }) => page.clock.install());

  test("a reply in the gap shows once, and the customer's echo never does", async ({ page, demo }) => {
    await openFork(page, rows.wrongAnswer);
    const stream = await sendIntoAGap(page, demo);
    await advanceUntil(page, attempt(page).getByText("was delivered"));
    stream.release();
    await advanceUntil(page, exactText(attempt(page), "Replied"));

    await expect(attempt(page).getByText("was delivered")).toHaveCount(1);
    await expect(attempt(page)).not.toContainText("It was a present");
    await expect(attempt(page)).toContainText(/The live connection dropped\..*Tool steps may be missing\./);
    await expect(attempt(page)).toContainText(/Not seen\s*orders\.get_order/);
    await expectLog(demo, { openStreams: 0 });
  });

  test("Check again finds a reply that could not be read before", async ({ page, demo, guard }) => {
    guard.expectFailedRequests("/messages");
    await openFork(page, rows.wrongAnswer);
    await page.route(endingIn("/messages"), async (route) =>
      (await page.evaluate(() => window.wasClicked)) ? route.continue() : route.fulfill({ status: 403, json: {} }),
    );
    const stream = await sendIntoAGap(page, demo);
    const unknown = attempt(page).getByRole("alert").filter({ hasText: "Outcome unknown" });
    await advanceUntil(page, unknown);

    // With the clock at a stand, only the click can cause a read.
    await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 2_000);
    await page.evaluate(() => addEventListener("click", () => (window.wasClicked = true), { capture: true }));
    await button(unknown, "Check again").click();
    await expect(attempt(page).getByText("was delivered")).toHaveCount(1);
    stream.release();
    expect(await sentTurns(demo)).toHaveLength(1);
  });
});

test("an approval whose answer is lost is not repeated, and its state is read", async ({ page, demo, guard }) => {
  guard.expectFailedRequests(calls.respond);
  const write = await holdRefund(page);
  await demo.addFault({ path: calls.respond, fault: "connection-reset", times: 1 });
  await demo.addFault({ path: calls.respond, fault: "connection-reset", after: true });
  await button(write, "Approve").click();
  await expect(write.getByRole("alert")).toContainText("The write is still held");
  await expectLog(demo, { writes: 0 });

  await button(write, "Approve").click();
  await expectState(write, "Approved");
  await expectReplies(page, 1);
  await expectLog(demo, { writes: 1 });
  expect(await received(demo, calls.respond)).toHaveLength(2);
});

async function leaveAndReturn(page) {
  await visit(page, "Runs");
  await button(await listForks(page), "Show").click();
}

for (const [name, interrupt] of Object.entries({ "a reload": reload, "another page": leaveAndReturn })) {
  test(`text, choices, results and marks outlast ${name}`, async ({ page, demo }) => {
    await demo.halfMendDraft();
    await openFork(page, rows.wrongAnswer);
    await send(page, { side: "Both" });
    await expectReplies(page, 2);
    await button(attempt(page, "Draft 1"), "Good").click();
    await attempt(page).getByText("Continue this attempt").click();
    await page.getByRole("textbox", { name: "Next message" }).fill("Are you sure?");
    await attemptsField(page).fill("4");
    await customerMessage(page).fill("Half a  thought ");
    await interrupt(page);

    await expect(customerMessage(page)).toHaveValue("Half a  thought ");
    await expect(page.getByRole("textbox", { name: "Next message" })).toHaveValue("Are you sure?");
    await expect(radio(page, "Both")).toBeChecked();
    await expect(attemptsField(page)).toHaveValue("4");
    await expect(attempt(page, "Draft 1")).toContainText("Good news");
    await expect(button(attempt(page, "Draft 1"), "Good")).toHaveAttribute("aria-pressed", "true");
    expect(await received(demo, calls.fork)).toHaveLength(2);
    expect(await sentTurns(demo)).toHaveLength(2);
  });
}

test("a held write outlasts a reload and another page", async ({ page, demo }) => {
  const write = await holdRefund(page);
  await reload(page);
  await leaveAndReturn(page);
  await expect(write).toContainText("9007199254741997");
  await expect(button(write, "Approve")).toBeEnabled();
  await expectLog(demo, { writes: 0, pendingApprovals: 1 });

  await button(write, "Approve").click();
  await expectReplies(page, 1);
  await expectLog(demo, { writes: 1 });
});

test("the answer typed for a consult outlasts a reload and another page", async ({ page }) => {
  await openFork(page, rows.consult);
  await send(page);
  const answer = page.getByRole("textbox", { name: "Your answer" });
  await answer.fill("Yes, but");
  await reload(page);
  await leaveAndReturn(page);
  await expect(answer).toHaveValue("Yes, but");
});

test("another page says that a write is waiting", async ({ page }) => {
  await holdRefund(page);
  await visit(page, "Reliability");
  await expect(page.getByText("A fork is open, with 1 held write waiting for your answer.")).toBeVisible();
  await button(page, "Show it").click();
  await expect(heldWrites(page)).toBeVisible();
});

test("a fork stored by version 1 opens whole, and its held write can be answered", async ({ page, demo, guard }) => {
  guard.expectFailedRequests("/crm/tools");
  await holdRefund(page);
  // The sample gets this sandbox and this write, so that the server knows them.
  const stored = async () =>
    JSON.parse(await page.evaluate(() => Object.entries(sessionStorage).find(([key]) => key.includes("attempt"))[1]));
  await expect.poll(async () => (await stored()).data.turns[0].gates).toHaveLength(1);
  const { state, turns } = (await stored()).data;
  const sample = JSON.parse(readFileSync(new URL("../fixtures/fork-v1.json", import.meta.url), "utf8"));
  const held = { ...sample.data.attempts[5], agent: "order-support", sandbox: state.Open };
  held.turns = [{ ...held.turns[0], text: turns[0].text, steps: held.turns[0].steps.slice(1, 2) }];
  held.turns[0].steps[0].Hold.id = turns[0].gates[0].id;
  sample.data.attempts = [sample.data.attempts[0], held];
  sample.data.bench.anchor = { agent: "order-support", ...rows.refund };
  sample.data.bench.production.run = null;
  await page.addInitScript((text) => {
    for (const key of Object.keys(sessionStorage)) if (key.startsWith("retake.fork")) sessionStorage.removeItem(key);
    sessionStorage.setItem("retake.fork", text);
  }, JSON.stringify(sample));
  await reload(page);

  await expect(customerMessage(page)).toHaveValue("Please refund my order");
  await expect(attempt(page)).toContainText("Refunded.");
  await button(attempt(page, "Draft 3"), "Approve").click();
  await confirm(page, "Approve this write too");
  await expectState(attempt(page, "Draft 3"), "Replied");
  await expectLog(demo, { writes: 1, pendingApprovals: 0 });
});

const brokenStorage = {
  blocked: () => {
    const get = () => {
      throw new DOMException("Access is denied", "SecurityError");
    };
    Object.defineProperties(window, { sessionStorage: { get }, localStorage: { get } });
  },
  full: () => {
    Storage.prototype.setItem = () => {
      throw new DOMException("The quota is used up", "QuotaExceededError");
    };
  },
};

for (const [state, breakStorage] of Object.entries(brokenStorage)) {
  test(`with storage ${state}, a fork works and the app says what a reload loses`, async ({ page }) => {
    await page.addInitScript(breakStorage);
    const write = await holdRefund(page);
    await expect(page.getByText("Browser storage is full or blocked")).toBeVisible();
    await leaveAndReturn(page);
    await button(write, "Reject").click();
    await expectReplies(page, 1);
  });
}

test("Disconnect rejects the held write, and leaves nothing in storage", async ({ page, demo }) => {
  const stored = () => page.evaluate(() => Object.keys(sessionStorage));
  await holdRefund(page);
  expect(await stored()).toContain("retake.fork");
  await disconnect(page);
  await expectLog(demo, { writes: 0, pendingApprovals: 0, closedSessions: 1 });
  expect(await stored()).toEqual([]);

  await connect(page);
  await expect(forkButton(page, rows.refund)).toBeVisible();
  await expect(forkPanel(page)).toHaveCount(0);
});

test("with storage filled to its quota, a held write is still found after a reload", async ({ page, demo }) => {
  await openFork(page, rows.refund);
  await customerMessage(page).fill("A refund, please. ".repeat(500));
  await page.waitForFunction(() => sessionStorage.getItem("retake.fork").length > 9_000);
  await page.evaluate(() => {
    for (let size = 1 << 22; size > 0; size >>= 1) {
      try {
        sessionStorage.setItem(`filler.${size}`, "x".repeat(size));
      } catch {
        // A smaller one may still fit.
      }
    }
  });
  await send(page);
  await expect(heldWrites(page)).toBeVisible();
  await reload(page);
  await button(heldWrites(page), "Reject").click();
  await expectLog(demo, { writes: 0, pendingApprovals: 0 });
});
