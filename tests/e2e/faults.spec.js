// Each fault, in a read, the fork call, the stream and the turn, ends in its cause and a way on that works.

import { button, customerMessage, forkPanel, nextPaint } from "./support/app.js";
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

/**
 * `tries` is how often a read or a stream is asked for. `unanswered` leaves a turn's fate open.
 * A fault `inBody` comes after a 200, which is all that a turn or a stream needs to begin.
 */
const faults = [
  { fault: "unauthorized", cause: /token was not accepted.*401/, tries: 1 },
  { fault: "forbidden", cause: /needs the agents:(read|test) scope.*403/, tries: 1 },
  { fault: "rate-limited", cause: /rate limit.*429.*Wait a moment/, tries: 3 },
  { fault: "rate-limited-retry-after", cause: /rate limit.*429.*Wait 1 s/, tries: 3 },
  { fault: "server-error", cause: /server error.*500/, tries: 3 },
  { fault: "bad-gateway-html", cause: /gateway.*502/, tries: 3, unanswered: true },
  { fault: "connection-reset", cause: /could not be reached/, tries: 3, unanswered: true },
  { fault: "no-answer", cause: /timed out.*20 seconds/, tries: 1, unanswered: true },
  { fault: "cut-body", cause: /cut short/, tries: 3, inBody: true },
  { fault: "wrong-types", cause: /unexpected format/, tries: 1, inBody: true },
  { fault: "oversized", cause: /larger than the limit of 32 MB/, frameCause: /limit of 8 MB/, tries: 1, inBody: true },
];

test.beforeEach(({ page }) => page.clock.install());

/** Waits for the one alert in `scope`, past the app's retries and time limits. */
async function expectAlert(page, scope, cause, fault) {
  const alert = scope.getByRole("alert");
  // Reading 32 MB takes real time, which a hurried clock would turn into a timeout.
  if (fault !== "oversized") await advanceUntil(page, alert);
  await expect(alert).toContainText(cause);
  await expect(alert).not.toContainText("<html>");
  return alert;
}

async function mend(page, demo, fault) {
  await demo.clearFaults();
  if (fault !== "unauthorized") return;
  await page.getByLabel("Token").fill("demo-session-new");
  await button(page, "Connect").click();
  await expect(page.getByLabel("Token")).toHaveCount(0);
}

/** The typed text got its reply, and the fork was made once. */
async function expectAnswered(page, demo, { turns = 1, forks = 1 } = {}) {
  await expectReplies(page, 1);
  await expect(customerMessage(page)).toHaveValue(TYPED);
  expect(await sentTurns(demo)).toMatchObject(Array(turns).fill({ text: TYPED, confirmToolCalls: true }));
  expect(await received(demo, calls.fork)).toHaveLength(forks);
}

for (const { fault, cause, frameCause = cause, tries, unanswered, inBody } of faults) {
  test.describe(fault, () => {
    test("in a read", async ({ page, demo, guard }) => {
      guard.expectFailedRequests(MESSAGES);
      await demo.addFault({ path: MESSAGES, fault });
      await openConversation(page, row);
      await expect(page.getByRole("heading", { name: /^Return a jacket/ })).toBeVisible();
      const alert = await expectAlert(page, page, cause, fault);
      await page.clock.fastForward("01:00");
      expect(await received(demo, MESSAGES)).toHaveLength(tries);

      await mend(page, demo, fault);
      // A new token repeats the failed reads by itself.
      if (fault !== "unauthorized") await button(alert, "Try again").click();
      await expect(forkButton(page, row)).toBeVisible();
      await expect(alert).toHaveCount(0);
    });

    test("in the fork call", async ({ page, demo, guard }) => {
      guard.expectFailedRequests(calls.fork);
      await demo.addFault({ path: calls.fork, fault });
      await openConversation(page, row);
      await forkButton(page, row).click();
      const alert = await expectAlert(page, forkPanel(page), cause, fault);
      await page.clock.fastForward("01:00");
      await mend(page, demo, fault);
      expect(await received(demo, calls.fork)).toHaveLength(1);

      await button(alert, "Try again").click();
      await send(page, { text: TYPED });
      await expectAnswered(page, demo, { forks: 2 });
    });

    test("in the stream", async ({ page, demo, guard }) => {
      guard.expectFailedRequests(calls.stream);
      await openFork(page, row);
      await demo.addFault({ path: calls.stream, fault });
      // A turn leaves once the revision is read and the stream is open, so the stream has to come second.
      const stream = await delay(page, calls.stream);
      const revisionRead = page.waitForEvent("requestfinished", (request) => request.url().endsWith("/order-support"));
      await send(page, { text: TYPED });
      await revisionRead;
      await nextPaint(page);
      stream.release();
      if (inBody) {
        // The turn has left by then, so its reply is read from the record.
        await expect(attempt(page)).toContainText(frameCause);
        await advanceUntil(page, exactText(attempt(page), "Replied"));
      } else {
        const alert = await expectAlert(page, attempt(page), cause, fault);
        expect(await received(demo, calls.stream)).toHaveLength(tries);
        expect(await sentTurns(demo)).toEqual([]);
        await mend(page, demo, fault);
        await button(alert, "Try again").click();
      }
      await expectAnswered(page, demo);
    });

    test("in the turn", async ({ page, demo, guard }) => {
      guard.expectFailedRequests(calls.turn);
      await openFork(page, row);
      await demo.addFault({ path: calls.turn, fault, after: inBody });
      await send(page, { text: TYPED });
      // A turn that was accepted runs, whatever the body of that answer.
      if (inBody) return expectAnswered(page, demo);

      await expect.poll(() => sentTurns(demo)).toHaveLength(1);
      const alert = await expectAlert(page, attempt(page), cause, fault);
      await mend(page, demo, fault);
      if (unanswered) {
        await expect(alert).toContainText("Outcome unknown");
        await button(alert, "Check again").click();
        await send(page);
      } else {
        await button(alert, "Try again").click();
      }
      await expectAnswered(page, demo, { turns: 2, forks: unanswered ? 2 : 1 });
    });
  });
}

test("a turn that is accepted and never runs ends as unknown, and a fresh fork works", async ({ page, demo }) => {
  await openFork(page, row);
  await demo.addFault({ path: calls.turn, fault: "wrong-types", times: 1 });
  const accepted = page.waitForResponse((response) => response.url().endsWith(calls.turn));
  await send(page, { text: TYPED });
  await accepted;
  await advanceUntil(page, button(attempt(page), "Check again"), 10_000);
  await expect(attempt(page).getByRole("alert")).toContainText("Outcome unknown");
  await send(page);
  await expectAnswered(page, demo, { turns: 2, forks: 2 });
});

test("a read that fails twice succeeds on its third try, with no alert", async ({ page, demo, guard }) => {
  guard.expectFailedRequests(MESSAGES);
  await demo.addFault({ path: MESSAGES, fault: "server-error", times: 2 });
  await openConversation(page, row);
  await advanceUntil(page, forkButton(page, row), 500);
  await expect(page.getByRole("alert")).toHaveCount(0);
  expect(await received(demo, MESSAGES)).toHaveLength(3);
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
    await page.getByRole("article").getByText("Tool calls").first().click();
    const alert = await expectAlert(page, page.getByRole("article"), /offline/);
    await context.setOffline(false);
    await expect(
      page
        .getByRole("article")
        .getByRole("group")
        .getByText(/orders\.get_order/)
        .first(),
    ).toBeVisible();
    await expect(alert).toHaveCount(0);
    await expect(customerMessage(page)).toHaveValue(TYPED);
  });

  test("in the fork call", async ({ page, context, demo }) => {
    await openConversation(page, row);
    await expect(forkButton(page, row)).toBeVisible();
    await context.setOffline(true);
    await forkButton(page, row).click();
    const alert = await expectAlert(page, forkPanel(page), /offline/);
    await context.setOffline(false);
    await button(alert, "Try again").click();
    await send(page, { text: TYPED });
    await expectAnswered(page, demo);
  });

  test("in the stream", async ({ page, context, demo }) => {
    await openFork(page, row);
    await context.setOffline(true);
    await send(page, { text: TYPED });
    const alert = await expectAlert(page, attempt(page), /offline/);
    await context.setOffline(false);
    await button(alert, "Try again").click();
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
