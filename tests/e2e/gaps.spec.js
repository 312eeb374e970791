// The page's side of a gap: its alert, and its clock. tests/logic/workflows/gaps.rs has the rules.

import { customerMessage, forkPanel } from "./support/app.js";
import { expect, test } from "./support/fixtures.js";
import { attempt, calls, expectReplies, openFork, received, rows, send, sentTurns } from "./support/fork.js";

const HOUR = 3_600_000;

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

test("a date that jumps back does not keep the stream from reconnecting", async ({ page, demo }) => {
  await openFork(page, rows.slowTool);
  await send(page);
  await expect(attempt(page)).toContainText("Calling");
  await demo.dropStreams();
  await page.evaluate((jump) => ((now) => (Date.now = () => now() - jump))(Date.now), 3 * HOUR);
  await expect.poll(() => received(demo, calls.stream)).toHaveLength(2);
});
