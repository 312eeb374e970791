// A fault reaches the screen with its cause, and the way on is wired. tests/logic/workflows/faults.rs has the table.

import { button, customerMessage, forkPanel, nextPaint } from "./support/app.js";
import { jumpClock } from "./support/clock.js";
import { expect, test } from "./support/fixtures.js";
import {
  advanceUntil,
  attempt,
  calls,
  delay,
  exactText,
  expectReplies,
  forkButton,
  openConversation,
  openFork,
  received,
  rows,
  send,
  sentTurns,
} from "./support/fork.js";

const row = rows.wrongAnswer;
const TYPED = "Typed with  care";
const MESSAGES = `/topics/${row.topic}/messages`;

test.beforeEach(({ page }) => page.clock.install());

/** Waits for the one alert in `scope`, past the app's retries and time limits. */
async function expectAlert(page, scope, cause) {
  const alert = scope.getByRole("alert");
  await advanceUntil(page, alert);
  await expect(alert).toContainText(cause);
  return alert;
}

/** The typed text got its reply, and the fork was made once. */
async function expectAnswered(page, demo, { turns = 1, forks = 1 } = {}) {
  await expectReplies(page, 1);
  await expect(customerMessage(page)).toHaveValue(TYPED);
  expect(await sentTurns(demo)).toMatchObject(Array(turns).fill({ text: TYPED, confirmToolCalls: true }));
  expect(await received(demo, calls.fork)).toHaveLength(forks);
}

test("a read names a broken connection, and a new token repeats it by itself", async ({ page, demo, guard }) => {
  guard.expectFailedRequests(MESSAGES);
  await demo.addFault({ path: MESSAGES, fault: "cut-body" });
  await openConversation(page, row);
  await expect(page.getByRole("heading", { name: /^Return a jacket/ })).toBeVisible();
  const alert = await expectAlert(page, page, /cut short/);
  expect(await received(demo, MESSAGES)).toHaveLength(3);

  for (const [fault, cause] of [
    ["rate-limited-retry-after", /rate limit.*429.*Wait 1 s/],
    ["unauthorized", /token was not accepted.*401/],
  ]) {
    await demo.clearFaults();
    await demo.addFault({ path: MESSAGES, fault });
    await button(alert, "Try again").click();
    await advanceUntil(page, alert.filter({ hasText: cause }));
  }

  await demo.clearFaults();
  await page.getByLabel("Token").fill("demo-session-new");
  await button(page, "Connect").click();
  await expect(forkButton(page, row)).toBeVisible();
  await expect(page.getByLabel("Token")).toHaveCount(0);
  await expect(alert).toHaveCount(0);
});

test("a fork call that times out and a turn that is refused are each tried again", async ({ page, demo, guard }) => {
  guard.expectFailedRequests(calls.fork, calls.turn);
  await demo.addFault({ path: calls.fork, fault: "no-answer", times: 1 });
  await demo.addFault({ path: calls.turn, fault: "server-error", times: 1 });
  await openConversation(page, row);
  await forkButton(page, row).click();
  await expect.poll(() => received(demo, calls.fork)).toHaveLength(1);
  await jumpClock(page, "00:21");
  await button(await expectAlert(page, forkPanel(page), /timed out.*20 seconds/), "Try again").click();

  await send(page, { text: TYPED });
  await expect.poll(() => sentTurns(demo)).toHaveLength(1);
  await button(await expectAlert(page, attempt(page), /server error.*500/), "Try again").click();
  await expectAnswered(page, demo, { turns: 2, forks: 2 });
});

test("a stream that is cut says so, and the reply is read from the record", async ({ page, demo, guard }) => {
  guard.expectFailedRequests(calls.stream);
  await openFork(page, row);
  await demo.addFault({ path: calls.stream, fault: "cut-body" });
  // A turn leaves once the revision is read and the stream is open, so the stream has to come second.
  const stream = await delay(page, calls.stream);
  const revisionRead = page.waitForEvent("requestfinished", (request) => request.url().endsWith("/order-support"));
  await send(page, { text: TYPED });
  await revisionRead;
  await nextPaint(page);
  stream.release();
  await expect(attempt(page)).toContainText(/cut short/);
  await advanceUntil(page, exactText(attempt(page), "Replied"));
  await expectAnswered(page, demo);
});

test("a turn that is accepted and never runs ends as unknown, and a fresh fork works", async ({ page, demo }) => {
  await openFork(page, row);
  await demo.addFault({ path: calls.turn, fault: "wrong-types", times: 1 });
  const accepted = page.waitForResponse((response) => response.url().endsWith(calls.turn));
  await send(page, { text: TYPED });
  await accepted;
  await advanceUntil(page, button(attempt(page), "Check again"), 10_000);
  await expect(attempt(page).getByRole("alert")).toContainText("Outcome unknown");
  await button(attempt(page), "Check again").click();
  await send(page);
  await expectAnswered(page, demo, { turns: 2, forks: 2 });
});

test.describe("offline and back", () => {
  test.beforeEach(({ guard }) => {
    guard.expectFailedRequests("ERR_INTERNET_DISCONNECTED");
    // The likely next screen may be on its way.
    guard.expectFailedScreens();
  });

  test("in a read", async ({ page, context }) => {
    await openFork(page, row);
    await customerMessage(page).fill(TYPED);
    await context.setOffline(true);
    await button(page, "Refresh").click();
    const alert = await expectAlert(page, page.locator(".transcript"), /offline/);
    await context.setOffline(false);
    await expect(alert).toHaveCount(0);
    await expect(customerMessage(page)).toHaveValue(TYPED);
  });

  test("in the fork call, and then in the stream", async ({ page, context, demo }) => {
    const panelCode = page.waitForEvent("requestfinished", (request) => request.url().includes("pack_workbench"));
    await openConversation(page, row);
    await panelCode;
    await context.setOffline(true);
    await forkButton(page, row).click();
    const forkAlert = await expectAlert(page, forkPanel(page), /offline/);
    await context.setOffline(false);
    await button(forkAlert, "Try again").click();
    await expect(customerMessage(page)).not.toHaveValue("");

    await context.setOffline(true);
    await send(page, { text: TYPED });
    const streamAlert = await expectAlert(page, attempt(page), /offline/);
    await context.setOffline(false);
    await button(streamAlert, "Try again").click();
    await expectAnswered(page, demo);
  });

  test("in the turn", async ({ page, context, demo }) => {
    await openFork(page, row);
    const turn = await delay(page, calls.turn);
    await send(page, { text: TYPED });
    await turn.arrived;
    await context.setOffline(true);
    turn.release();
    await expectAlert(page, attempt(page), /Outcome unknown.*(network failed|offline)/);
    await context.setOffline(false);
    await send(page);
    await expectAnswered(page, demo, { forks: 2 });
  });
});
