// Checks on what the agent does: offered from what happened, tried on the original, and run over several turns.

import { button, forkPanel, link, select } from "./support/app.js";
import { accessibilityFaults } from "./support/axe.js";
import {
  CLEAN,
  addCheck,
  caseRow,
  cases,
  exported,
  finding,
  refundCase,
  refundOf,
  runAll,
  withCases,
} from "./support/cases.js";
import { expect, test } from "./support/fixtures.js";
import { attempt, calls, expectLog, heldWrites, openFork, received, rows, send, side, visit } from "./support/fork.js";
import { dialog } from "./support/prompt.js";

const checks = (scope) => scope.getByRole("list", { name: "Checks" }).getByRole("listitem");
const checkbox = (scope, name) => scope.getByRole("checkbox", { name, exact: true });
const textbox = (scope, name) => scope.getByRole("textbox", { name, exact: true });
const WITH_ARGUMENTS = "Must do “Issue refund”, with these arguments…";
const damagedStove = { topic: "damaged-refund", message: "9007199254740994" };

test("the original's write is offered with its numbers alone, and a changed amount fails beside what happened", async ({
  page,
}) => {
  await openFork(page, rows.refund);
  const panel = forkPanel(page);
  await button(panel.getByRole("group", { name: "Original" }), "Suggest checks").click();
  await expect(panel).toContainText("the reply after it will not be the one that a customer gets");
  await button(panel, WITH_ARGUMENTS).click();
  await expect(checkbox(panel, "amount")).toBeChecked();
  await expect(checkbox(panel, "order")).not.toBeChecked();
  expect(await accessibilityFaults(page, ["wcag2a", "wcag2aa", "wcag21aa", "wcag22aa"])).toEqual([]);
  await checkbox(panel, "currency").check();
  await select(panel, "Rule for amount").selectOption("is between");
  await textbox(panel, "Greatest value of amount").fill("€40");
  await textbox(panel, "Tool").fill("issue_refun");
  await textbox(panel, "Tool").fill("issue_refund");
  await button(panel, "Add").click();
  await expect(panel.getByRole("alert")).toHaveText("The range of “amount” ends before it starts.");
  await textbox(panel, "Least value of amount").fill("1");
  await page.keyboard.press("Enter");
  await expect(checks(panel)).toContainText("Original fails");

  await send(page, { side: "Deployed" });
  await expect(button(heldWrites(page), "Approve")).toBeEnabled();
  await button(heldWrites(page), "Reject").click();
  await expect(side(page, "Deployed").locator(".findings dd")).toHaveText([
    /amount from 1 to 40/,
    /with amount 84\.50/,
  ]);

  await button(panel, "Save as case").click();
  await page.keyboard.type("Refunds 40 at most");
  await expect(dialog(page)).not.toContainText("The original passes every check");
  await button(dialog(page), "Save case").click();
  await visit(page, "Cases");
  const text = await exported(page);
  expect(JSON.parse(text)).toMatchObject({
    version: 2,
    cases: [{ expect: [{ write: { args: { "/amount": { min: 1, max: 40 }, "/currency": "EUR" } } }] }],
  });
  expect(text).toContain('"/paymentId": 9007199254741997');
  expect(text).not.toMatch(/LF-48190|Arrived damaged/);
});

test("a check that the mistake passes gets a warning at Save, and an attempt offers a better one", async ({
  page,
  demo,
}) => {
  await demo.mendDraft();
  await openFork(page, rows.wrongAnswer);
  await send(page, { side: "Draft" });
  await button(attempt(page, "Draft 1"), "Good").click();
  await button(attempt(page, "Draft 1"), "Suggest checks").click();
  await expect(select(page, "Suggestions from")).toHaveValue("Draft 1");
  await addCheck(forkPanel(page), "Reply contains", { Phrase: "jacket" });
  await expect(checks(forkPanel(page))).toContainText("Original passes");
  await expect(side(page, "Draft").locator(".check-count")).toHaveText("1 of 1");
  await button(page, "Save as case").click();
  await expect(dialog(page)).toContainText("The original passes every check");

  await button(dialog(page), "Add check").click();
  await dialog(page)
    .getByRole("button", { name: /^Must call .*policy/i })
    .click();
  await expect(checks(dialog(page)).last()).toContainText("Original fails");
  await expect(dialog(page)).not.toContainText("The original passes every check");
});

test("a continued fork is saved with its further turn, which a run plays in the same sandbox", async ({
  page,
  demo,
}) => {
  await openFork(page, damagedStove);
  await button(forkPanel(page), "Add check").click();
  await button(forkPanel(page), "Must not write anything").click();
  await send(page, { side: "Deployed" });
  await attempt(page).getByText("Continue this attempt").click();
  await button(attempt(page), "Use the customer's real next message").click();
  await button(attempt(page), "Continue").click();
  await expect(button(heldWrites(page), "Approve")).toBeEnabled();
  await button(heldWrites(page), "Reject").click();
  await expect(attempt(page)).toContainText("I couldn't issue the refund");

  await button(page, "Save as case").click();
  await page.keyboard.type("Asks, then refunds");
  const second = dialog(page).getByRole("group", { name: "Turn 2" });
  await expect(textbox(second, "Then the customer says")).toHaveValue(/^A refund please/);
  await button(second, "Add check").click();
  await button(second, WITH_ARGUMENTS).click();
  await checkbox(second, "paymentId").uncheck();
  await button(dialog(page), "Save case").click();
  await expect(attempt(page).locator(".findings li")).toHaveText([
    /^MetDoes not write anything/,
    /^MetAsks for .* with amount 84\.50/,
  ]);

  await visit(page, "Cases");
  await runAll(page, 1);
  await expect(finding(page)).toHaveText("The draft breaks 1 of 1 case.");
  const turns = (await received(demo, calls.turn)).slice(2);
  expect([turns.length, new Set(turns.map(({ path }) => path)).size]).toEqual([4, 2]);
  await link(page, "Asks, then refunds").click();
  await expect(checks(page)).toHaveText([/Original passes/, /Original passes/]);
  const deployed = page.getByRole("region", { name: "Deployed", exact: true });
  await expect(deployed.getByRole("group", { name: "Write: payments.issue_refund" })).toContainText("LF-48190");
  await expectLog(demo, { writes: 0, pendingApprovals: 0 });
});

test("a misspelt tool gets a warning when it is typed, and beside its result", async ({ page }) => {
  const warning = "The agent is not known to have a tool “isue_refund”";
  await withCases(page, [
    refundCase("Misspelt", { tool_not_called: "isue_refund" }),
    refundCase("Spaced", { tool_not_called: "issue refund" }),
  ]);
  await runAll(page, 1);
  await expect(finding(page)).toHaveText("The draft passes 1 of 2 cases; 1 fails.");
  await expect(caseRow(page, "Misspelt")).toContainText(warning);
  await expect(caseRow(page, "Spaced")).not.toContainText("not known to have");

  await button(caseRow(page, "Spaced"), "Edit").click();
  await button(dialog(page), "Add a further turn").click();
  await expect(textbox(dialog(page), "Then the customer says")).toBeFocused();
  await button(dialog(page), "Remove this turn").click();
  await button(dialog(page), "Add check").click();
  await textbox(dialog(page), "Phrase").fill("Half typed");
  await button(dialog(page), "Must not write anything").click();
  await expect(textbox(dialog(page), "Phrase")).toHaveValue("Half typed");
  await select(dialog(page), "Check").selectOption({ label: "Tool is called" });
  await textbox(dialog(page), "Tool").fill("isue_refund");
  await expect(dialog(page)).toContainText(warning);
  await select(dialog(page), "Check").selectOption({ label: "Reply matches a pattern" });
  await textbox(dialog(page), "Pattern").fill("(");
  await button(dialog(page), "Save case").click();
  await expect(dialog(page).getByRole("alert")).toContainText("The pattern “(” cannot be used");
});

test("a run shows its likely cost, stops at a cap that outlasts a reload, and goes on without one", async ({
  page,
  demo,
}) => {
  await withCases(page, [
    refundCase("Right amount", refundOf(84.5)),
    { ...cases.passes, name: "Unchecked", expect: [] },
  ]);
  await expect(page.locator(".run-cost")).toHaveText(
    /likely cost \$\d.* recent runs of this agent. \$\d.* is left of the daily/,
  );
  const cap = page.getByLabel("Cost cap");
  await cap.fill("lots");
  await expect(page.getByRole("alert")).toContainText("The cap must be an amount in dollars");
  await expect(button(page, "Run all")).toBeDisabled();
  await cap.fill("$0,08");
  await runAll(page, 3);
  await expect(page.locator(".notice")).toContainText(["The run stopped at your cap. It has cost about $0.08"]);
  expect(await received(demo, calls.turn)).toHaveLength(8);

  await page.reload();
  await expect(cap).toHaveValue("0.08");
  await cap.clear();
  await button(page, "Continue").click();
  await expect(finding(page)).toHaveText("The draft passes 1 of 2 cases; 1 has no checks.");
  await expect(caseRow(page, "Unchecked").getByRole("cell")).toContainText([
    "No checks",
    "No checks",
    "No reply (3 of 3)",
    "No reply (3 of 3)",
  ]);
  await expectLog(demo, CLEAN);
});
