// Running cases: verdicts, and that no write runs and nothing is left behind, whatever happens on the way.

import { agentRoute, button, goTo, link } from "./support/app.js";
import { CLEAN, caseRow, caseRows, cases, finding, openCases, runAll, withCases } from "./support/cases.js";
import { expect, test } from "./support/fixtures.js";
import { calls, expectLog, received, reload, sentTurns, visit } from "./support/fork.js";

const { fails, regressed, passes, consults } = cases;
/** It stays in a slow tool until `finishSlowTools`, and then asks for a write. */
const slow = { id: "slow", name: "Slow", topic: "slow-tool", message: "2206", expect: [{ outcome: "replied" }] };

const expectTurns = (demo, count) => expect.poll(async () => (await sentTurns(demo)).length).toBe(count);

/** Ends slow tools as they begin, until so many have ended. */
async function finishSlowTools(demo, count) {
  let ended = 0;
  const finish = async () => (ended += await demo.finishRunningTools());
  await expect.poll(finish, { intervals: [50] }).toBeGreaterThanOrEqual(count);
}

const LONG = { timeout: 20_000 };

test("a run finds the regression, rejects every write and declines every consult", async ({ page, demo, context }) => {
  await withCases(page, [fails, regressed, passes, consults]);
  await expect(page.locator(".run-controls")).toContainText(/24 real runs.*is left of the daily test budget/);
  expect(await received(demo, calls.fork)).toEqual([]);
  await button(page, "Run all").dblclick();

  await expect(finding(page)).toHaveText("The draft breaks 1 of 4 cases; 1 fails, 2 pass.", LONG);
  await expect(caseRows(page)).toHaveText([/Regressed3 of 30 of 3/, /Fails0 of 30 of 3/, /Passes/, /Passes/]);
  await expectLog(demo, CLEAN);
  expect((await demo.log()).mostOpenStreams).toBeLessThanOrEqual(4);
  expect((await sentTurns(demo)).map((turn) => turn.confirmToolCalls)).toEqual(Array(24).fill(true));
  expect((await received(demo, calls.respond)).map(({ body }) => JSON.parse(body).text)).toEqual(
    Array(3).fill("reject"),
  );
  expect((await received(demo, ":answer")).map(({ body }) => JSON.parse(body).outcome)).toEqual(
    Array(6).fill("declined"),
  );

  await link(page, "Asks first").click();
  const draft = page.getByRole("region", { name: "Asks first" }).getByRole("region", { name: "Draft" });
  await expect(draft).toContainText("The agent asked for");
  await expect(draft).toContainText("not what production would do");
  await page.keyboard.press("Escape");

  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await button(page, "Copy report").click();
  await expect(button(page, "Copied")).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(
    /^# The draft breaks 1 of 4.*draft version 3/s,
  );
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toMatch(/Maya|Trail Club/);

  await page.getByRole("spinbutton", { name: "Attempts" }).fill("1");
  await button(page, "Run failed again").click();
  await expect(caseRows(page)).toHaveText([/Regressed1 of 1/, /Fails0 of 1/, /Passes3 of 3/, /Passes3 of 3/], LONG);
  await expectTurns(demo, 28);
});

test("a mended draft reads Improved, and a selection runs alone", async ({ page, demo }) => {
  await demo.mendDraft();
  await withCases(page, [fails, passes]);
  await page.getByRole("checkbox", { name: "Select Member window" }).check();
  await button(page, "Run selected").click();
  await expect(caseRows(page)).toHaveText([/Improved0 of 33 of 3/, /Not run/], LONG);
  await expect(finding(page)).toHaveText("The draft passes 1 of 2 cases; 1 improved, 1 was not run.");
});

test("a case whose message is gone says so, and the others run", async ({ page, guard }) => {
  guard.expectFailedRequests(calls.fork);
  await withCases(page, [{ ...fails, message: "999999" }, passes]);
  await runAll(page, 1);
  await expect(caseRows(page)).toHaveText([/message is gone.*Incomplete/, /Passes/], LONG);
});

test("a run goes on while the operator is on another page", async ({ page, demo }) => {
  await withCases(page, [slow]);
  await runAll(page, 1);
  await expectTurns(demo, 2);
  await visit(page, "Runs");
  await expect(page.getByText("Running the cases of order-support: 0 of 2 attempts done.")).toBeVisible();
  await finishSlowTools(demo, 2);
  await expect(page.getByText("Cases of order-support. The draft passes 1 of 1 case.")).toBeVisible(LONG);
  await expectLog(demo, CLEAN);
});

test("Stop starts nothing more, and a write that comes afterwards is rejected", async ({ page, demo }) => {
  await withCases(page, [slow]);
  await runAll(page, 3);
  await expectTurns(demo, 4);
  await button(page, "Stop").click();
  await expect(caseRow(page, "Slow")).toContainText("Incomplete0 of 3 (3 not finished)");
  await finishSlowTools(demo, 4);
  await expect.poll(async () => (await received(demo, calls.respond)).length, LONG).toBe(4);
  await expectLog(demo, CLEAN);
  await expectTurns(demo, 4);
});

test("a reload pauses a run and cleans up, and a click goes on", async ({ page, demo }) => {
  await withCases(page, [passes, slow]);
  await runAll(page, 1);
  await expect(caseRow(page, "Lets it rest")).toContainText("Passes", LONG);
  await expectTurns(demo, 4);
  await reload(page);
  await expect(page.getByText("paused by a reload")).toBeVisible();
  await finishSlowTools(demo, 2);
  await expect.poll(async () => (await received(demo, calls.respond)).length, LONG).toBe(2);
  await expectLog(demo, CLEAN);
  await expectTurns(demo, 4);

  await button(page, "Continue").click();
  await expectTurns(demo, 6);
  await finishSlowTools(demo, 2);
  await expect(finding(page)).toHaveText("The draft passes all 2 cases.", LONG);
  await expectLog(demo, CLEAN);

  await button(page, "Disconnect").click();
  await expect(page.getByLabel("Token")).toBeVisible();
  expect(await page.evaluate(() => Object.keys(sessionStorage).filter((key) => key.startsWith("retake.case")))).toEqual(
    [],
  );
});

test("a run that is rejected for budget stops and says so", async ({ page, demo }) => {
  await demo.spendBudget({ agent: "order-support" });
  await withCases(page, [fails]);
  await expect(page.getByText("Nothing is left of the daily test budget")).toBeVisible();
  await runAll(page, 10);
  await expect(page.getByRole("alert")).toContainText("test budget", LONG);
  await expect(caseRow(page, "Member window")).toContainText("Incomplete");
  await expectLog(demo, CLEAN);
  expect((await sentTurns(demo)).length).toBeLessThanOrEqual(4);
});

test("without the Admin role a run asks first, and stops at the one write that it cannot reject", async ({
  page,
  demo,
  guard,
}) => {
  guard.expectFailedRequests(calls.respond);
  guard.expectFailedRequests(calls.role);
  const question = page.getByRole("dialog", { name: "Run without the Admin role?" });
  await withCases(page, [regressed], { token: "demo-non-admin" });
  await runAll(page, 10);
  await button(question, "Cancel").click();
  await runAll(page);
  await expect(question).toContainText("stay in the approval queue");
  expect(await received(demo, calls.fork)).toEqual([]);

  await button(question, "Run anyway").click();
  const alert = page.getByRole("alert").filter({ hasText: "The run stopped" });
  await expect(alert).toContainText(/Rejecting failed for \S*issue_refund.*Admin role/, LONG);
  await expectLog(demo, { writes: 0, pendingApprovals: 1 });
  await expectTurns(demo, 2);
});

test("runs in two tabs share the streams, and both finish", async ({ page, demo, context }) => {
  await withCases(page, [slow]);
  const other = await context.newPage();
  await openCases(other);
  await Promise.all([page, other].map((tab) => runAll(tab, 2)));
  // All eight attempts have their sandbox, and those with a stream stay in the slow tool.
  await expectLog(demo, { openSessions: 8, openStreams: 4 });
  await expectTurns(demo, 4);
  await finishSlowTools(demo, 8);
  for (const tab of [page, other]) await expect(caseRow(tab, "Slow")).toContainText("Passes2 of 2", LONG);
  await expectLog(demo, CLEAN);
});

test("a token that cannot test is told why, and a wrong number of attempts is refused", async ({ page, demo }) => {
  await withCases(page, [fails], { token: "demo-read-only" });
  await expect(page.getByText("needs the agents:test scope")).toBeVisible();
  await expect(button(page, "Run all")).toBeDisabled();
  await page.getByRole("spinbutton", { name: "Attempts" }).fill("11");
  await expect(page.getByRole("alert")).toHaveText("Attempts must be a whole number from 1 to 10.");
  expect(await received(demo, calls.fork)).toEqual([]);
});

test("the Publish dialog warns of a regression, but only for the version that was run", async ({ page, demo }) => {
  const dialog = page.getByRole("dialog");
  const publish = async () => {
    await goTo(page, agentRoute("prompt?head=draft"));
    await button(page, "Publish").click();
  };
  await withCases(page, [regressed]);
  await publish();
  await link(dialog, "Run the cases").click();
  await runAll(page, 1);
  await expect(caseRow(page, "Asks first")).toContainText("Regressed", LONG);
  await publish();
  await expect(dialog.getByRole("alert")).toContainText("1 case passes today and fails with this draft.");
  await expect(button(dialog, "Publish revision")).toBeEnabled();

  await link(dialog, "Show the run").click();
  await demo.mendDraft();
  await page.reload();
  await expect(page.getByText("The draft has changed since the last run")).toBeVisible();
  await publish();
  await expect(dialog).toContainText("did not run on this version");
});
