// The backtest on the demo's draft, which has one wanted change and one unwanted.

import { agentRoute, button, chooseWindow, connect, forkPanel, goTo, link, windowButton } from "./support/app.js";
import { changes, startBacktest, turnsField } from "./support/backtest.js";
import { CLEAN, caseRows, finding, runAll } from "./support/cases.js";
import { expect, test } from "./support/fixtures.js";
import { calls, expectLog, received, reload, sentTurns } from "./support/fork.js";
import { dialog } from "./support/prompt.js";

test.use({ demoFlags: ["--frame-delay-ms=5"] });
const LONG = { timeout: 25_000 };
const controls = (page) => page.getByRole("region", { name: "Run a backtest" });
const ended = (page) => expect(button(page, "Copy report")).toBeVisible(LONG);
const anchors = async (demo) => (await received(demo, calls.fork)).map(({ body }) => body.match(/\d+(?=\s*})/)[0]);

async function openBacktest(page, { token, agent } = {}) {
  await page.goto(`/#${agentRoute("backtest", agent)}`);
  await connect(page, { token });
  await expect(turnsField(page)).toBeVisible();
}

test("it finds both changes, runs no write, and each becomes a case in one click", async ({ page, demo, context }) => {
  await openBacktest(page);
  await expect(windowButton(page)).toContainText("Last 7 days");
  await expect(controls(page)).toContainText(
    /likely take \d+ real runs, for \$.*At most it takes 360 runs.*is left of/,
  );
  await expect(controls(page)).toContainText(/Reads run for real.*sandbox conversation.*hand-off from a sandbox/);
  expect(await received(demo, calls.fork)).toEqual([]);
  await button(page, "Start backtest").dblclick();

  await expect(finding(page)).toHaveText(/^The draft acts differently in \d+ of \d+ turns: it /, LONG);
  await expect(changes(page)).toHaveCount(Number((await finding(page).textContent()).match(/\d+/)[0]));
  await expectLog(demo, CLEAN);
  expect((await sentTurns(demo)).every((turn) => turn.confirmToolCalls)).toBe(true);
  const [refund, handOff] = ["New write", "Lost hand-off"].map((kind) =>
    changes(page).filter({ hasText: kind }).first(),
  );
  await expect(handOff).toContainText("Skerra");
  await expect(refund.locator("td[data-label=Draft]")).toContainText(/4 of 4 attempts.*Issue refund.*amount/);

  await button(refund, "Intended").click();
  await button(refund, "Not intended").click();
  await expect(refund.getByRole("status")).toHaveText("Saved as a case: Does not call payments.issue_refund.");
  await button(handOff, "Intended").click();
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toMatch(/Skerra|LF-/);

  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await button(page, "Copy report").click();
  await expect(button(page, "Copied")).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(/^# The draft acts.*## Lost hand-off/s);

  await button(handOff, "Open as fork").click();
  await expect(forkPanel(page).getByRole("textbox", { name: "Customer message" })).toHaveValue(/Skerra/);
  await link(page, "Cases").click();
  await runAll(page, 1);
  await expect(caseRows(page)).toHaveText(
    [/Not intended: new write.*Regressed/, /Intended: lost hand-off.*Improved/],
    LONG,
  );
});

test("the next draft meets the same turns, and Publish and Deploy tell of that very text", async ({ page, demo }) => {
  await openBacktest(page);
  await chooseWindow(page, "Last 30 days");
  await startBacktest(page, 8);
  await ended(page);
  const first = await anchors(demo);

  await demo.editDraft((prompt) => prompt.replaceAll("without asking", "").replace("delivery options", "times"));
  await goTo(page, agentRoute("prompt"));
  await button(page, "Publish").click();
  await link(dialog(page), "Run a backtest").click();
  await expect(page.getByText(/The draft has changed since the last run/)).toBeVisible();
  await expect(windowButton(page)).toContainText("Last 30 days");
  await expect(controls(page)).toContainText("The next backtest replays the 8 turns drawn on");
  await startBacktest(page);
  await expect(finding(page)).toHaveText(/^No changed action was found in \d turns\.$/, LONG);
  await expect(page.locator(".backtest-finding")).toContainText(/It covers \d turns in.*can miss a change/);
  await expect(page.locator("main")).not.toContainText(/safe/i);
  expect(new Set((await anchors(demo)).slice(first.length))).toEqual(new Set(first));

  await goTo(page, agentRoute("prompt"));
  await button(page, "Publish").click();
  await expect(dialog(page)).toContainText("Backtest against revision 6: No changed action was found in");
  await button(dialog(page), "Publish revision").click();
  await expect(dialog(page)).toHaveCount(0);
  await goTo(page, agentRoute("prompt?deploy=7"));
  await expect(dialog(page)).toContainText(/Tested: 0 of \d backtested turns changed.*No changed action was found/);
});

test("it goes on while the operator is elsewhere, and Stop and a reload lose no turn", async ({ page, demo }) => {
  await openBacktest(page);
  await demo.spendBudget({ runsLeft: 12 });
  await startBacktest(page, 30);
  await link(page, "Runs").click();
  await expect(page.getByText(/Backtest of order-support. The run stopped: the test budget/)).toBeVisible(LONG);
  await link(page, "Show the run").click();
  await expect(page.locator(".backtest-finding")).toContainText(/It stopped before finishing \d+ further turns/);
  const result = await page.locator(".backtest-finding").textContent();
  await expectLog(demo, CLEAN);
  await reload(page);
  await expect(page.locator(".backtest-finding")).toHaveText(result);

  await demo.spendBudget({ runsLeft: 500 });
  await demo.addFault({ path: "/turns", fault: "slow" });
  await button(page, "Continue").click();
  await expect(page.getByRole("progressbar")).toBeVisible();
  await button(page, "Stop").click();
  await expect(page.getByText(/^The run was stopped. Attempts/)).toBeVisible();
  await demo.clearFaults();
  await button(page, "Continue").click(LONG);
  await ended(page);
  await expect(page.locator(".backtest-finding")).not.toContainText("stopped before");
  await expectLog(demo, CLEAN);
});

test("nothing starts with too many turns, without a draft, or before the question about the role", async ({
  page,
  demo,
  guard,
}) => {
  guard.expectFailedRequests("/reviewSettings");
  await openBacktest(page, { token: "demo-non-admin" });
  await turnsField(page).fill("501");
  await expect(page.getByRole("alert")).toHaveText("Turns must be a whole number from 1 to 500.");
  await expect(button(page, "Start backtest")).toBeDisabled();
  await startBacktest(page, 5);
  await button(page.getByRole("dialog", { name: "Run without the Admin role?" }), "Cancel").click();

  await goTo(page, agentRoute("backtest", "billing-help"));
  await expect(link(controls(page), "Edit the prompt")).toBeVisible();
  await expect(button(page, "Start backtest")).toBeDisabled();
  expect(await received(demo, calls.fork)).toEqual([]);
});
