// After a gap, the panel claims only what a frame or the run's record shows.

import { button, customerMessage, forkPanel } from "./support/app.js";
import { expect, test } from "./support/fixtures.js";
import {
  advanceUntil,
  attempt,
  calls,
  delay,
  discard,
  exactText,
  expectLog,
  expectReplies,
  expectState,
  heldWrites,
  openFork,
  received,
  reload,
  rows,
  send,
  sentTurns,
} from "./support/fork.js";

const HOUR = 3_600_000;
const consult = (page) => page.getByRole("group", { name: "Consult" });

/** Sends the turn that says "One moment" and then starts a slow tool. */
async function startSlowTurn(page) {
  await openFork(page, rows.slowTool);
  await send(page);
  await expect(attempt(page)).toContainText("Calling");
}

/** Cuts the stream, and keeps the next one back until `release`. */
async function openGap(page, demo) {
  const stream = await delay(page, calls.stream);
  await demo.dropStreams();
  await stream.arrived;
  return stream;
}

for (const [records, demoFlags] of Object.entries({ listed: [], hidden: ["--hide-fork-runs"] })) {
  test.describe(`with a fork's runs ${records}`, () => {
    test.use({ demoFlags });

    test("a first reply and a reload end nothing, and the later gates both show", async ({ page, demo }) => {
      await page.clock.install();
      await startSlowTurn(page);
      await reload(page);
      await expectState(attempt(page), "Running");
      await expect.poll(() => received(demo, calls.stream)).toHaveLength(2);
      await demo.finishSlowTool();
      await button(consult(page), "Decline").click();
      await expect(attempt(page)).toContainText("The agent is working");
      await page.clock.fastForward(15_000);
      await expectState(attempt(page), "Running");

      await demo.finishSlowTool();
      await button(heldWrites(page), "Approve").click();
      await expectReplies(page, 1);
      await expect(attempt(page)).toContainText(/One moment, Edda.*The zip cannot be repaired/s);
    });
  });
}

test.describe("with a fork's runs hidden", () => {
  test.use({ demoFlags: ["--hide-fork-runs"] });

  test("a turn that ended in the gap may still be running, and the operator can go on", async ({ page, demo }) => {
    await page.clock.install();
    await openFork(page, rows.blockedSend);
    const turn = await delay(page, calls.turn);
    await send(page);
    await turn.arrived;
    const stream = await openGap(page, demo);
    turn.release();
    await advanceUntil(page, exactText(attempt(page), "May still be running"));
    stream.release();

    await expect(attempt(page)).toContainText(/is a gift.*It may be a blocked send/s);
    await expectLog(demo, { openStreams: 1 });
    await send(page);
    await expectState(attempt(page, "Deployed 2"), "Replied");
  });
});

test("a consult that was asked in the gap is said to be beyond recovery", async ({ page, demo }) => {
  await page.clock.install();
  await startSlowTurn(page);
  await openGap(page, demo);
  await demo.finishSlowTool();
  await advanceUntil(page, attempt(page).getByText("may be waiting for an answer that cannot be recovered"));
});

test("an answer whose response is lost is unknown until the run moves on", async ({ page, demo, guard }) => {
  guard.expectFailedRequests(":answer");
  await demo.addFault({ path: ":answer", fault: "connection-reset", after: true });
  await openFork(page, rows.consult);
  await send(page);
  await button(consult(page), "Decline").click();
  await expectReplies(page, 1);
  await expectState(consult(page), "Declined");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("an expired sandbox says so, and Send makes a fresh fork with the same text", async ({ page, demo, guard }) => {
  guard.expectFailedRequests("status of 404");
  await openFork(page, rows.wrongAnswer);
  await demo.expireSandboxes();
  await send(page, { text: "My own words" });
  await expect(forkPanel(page).getByRole("alert")).toContainText("expired");
  await send(page);
  await expectReplies(page, 1);
  await expect(customerMessage(page)).toHaveValue("My own words");
  expect(await sentTurns(demo)).toMatchObject([{ text: "My own words" }]);
});

test("a date that jumps forward does not close a discarded fork's sandbox early", async ({ page, demo }) => {
  await startSlowTurn(page);
  await discard(page);
  await page.evaluate((jump) => ((now) => (Date.now = () => now() + jump))(Date.now), 3 * HOUR);
  await demo.finishSlowTool();
  await expect.poll(() => received(demo, ":answer")).toHaveLength(1);
  await expectLog(demo, { closedSessions: 0 });
  await demo.finishSlowTool();
  await expectLog(demo, { closedSessions: 1, pendingApprovals: 0, writes: 0 });
});

test("a date that jumps back does not keep the stream from reconnecting", async ({ page, demo }) => {
  await startSlowTurn(page);
  await demo.dropStreams();
  await page.evaluate((jump) => ((now) => (Date.now = () => now() - jump))(Date.now), 3 * HOUR);
  await expect.poll(() => received(demo, calls.stream)).toHaveLength(2);
});
