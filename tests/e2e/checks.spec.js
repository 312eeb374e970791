// Checks in the fork panel, and the way from a fork to a case and back.

import { button, customerMessage, forkPanel, link, message, select } from "./support/app.js";
import { accessibilityFaults } from "./support/axe.js";
import { addCheck, caseRow, cases, casesFile, chooseFile, finding, openCases, runAll } from "./support/cases.js";
import { expect, test } from "./support/fixtures.js";
import { calls, chooseDiff, exactText, openFork, received, rows, send, side, visit } from "./support/fork.js";

const count = (page, name) => side(page, name).locator(".check-count");

test("a check that is added later gives the finished attempts verdicts, counts and a report", async ({
  page,
  demo,
  context,
}) => {
  await demo.mendDraft();
  await openFork(page, rows.wrongAnswer);
  await send(page, { side: "Both", each: 2 });
  await expect(forkPanel(page).getByText("2 of 2 replied")).toHaveCount(2);
  await expect(forkPanel(page).locator(".badge.ok")).toHaveCount(0);

  await chooseDiff(page, "No diff");
  await exactText(side(page, "Draft"), "60 days").first().selectText();
  await button(forkPanel(page), "Add check").click();
  await expect(page.getByRole("textbox", { name: "Phrase" })).toHaveValue("60 days");
  await page.keyboard.press("Enter");
  await expect(count(page, "Deployed")).toHaveText("0 of 2");
  await expect(count(page, "Draft")).toHaveText("2 of 2");
  await expect(exactText(side(page, "Deployed"), "Fail").first()).toBeVisible();
  await expect(side(page, "Deployed")).toContainText("The reply does not have it.");

  await button(forkPanel(page), "Add check").click();
  await select(page, "Check").selectOption({ label: "Tool is not called" });
  await page
    .getByRole("group", { name: "Tools that were seen" })
    .getByRole("button", { name: /get_return_policy/ })
    .click();
  await button(page, "Add").click();
  await page.reload();
  await expect(count(page, "Draft")).toHaveText("0 of 2");

  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await button(forkPanel(page), "Copy report").click();
  await expect(button(page, "Copied")).toBeVisible();
  const report = await page.evaluate(() => navigator.clipboard.readText());
  expect(report).toMatch(/^# Checks passed: Deployed 0 of 2, Draft 0 of 2\..*## Checks.*Reply contains “60 days”/s);
});

test("the judge runs only on a click, once for each different reply", async ({ page, demo }) => {
  await openFork(page, rows.wrongAnswer);
  await button(forkPanel(page), "Add check").click();
  await select(page, "Check").selectOption({ label: "Judge's score" });
  await expect(select(page, "Metric")).toHaveValue("helpfulness");
  await button(page, "Add").click();
  await send(page, { side: "Deployed", each: 5 });
  await expect(count(page, "Deployed")).toHaveText("0 of 5 (5 unknown)");
  expect(await received(demo, ":judge")).toEqual([]);

  await button(page, "Ask the judge").dblclick();
  await expect(count(page, "Deployed")).toHaveText("0 of 5");
  await expect(side(page, "Deployed")).toContainText("It scored 0.3.");
  expect(await received(demo, ":judge")).toHaveLength(4);
});

test("a fork is saved as a case, which marks its row and opens as a fork again", async ({ page, demo }) => {
  const stored = () =>
    page.evaluate(() => Object.entries(localStorage).filter(([key]) => key.startsWith("retake.case/")));
  const dialog = page.getByRole("dialog");
  await openFork(page, rows.refund);
  await addCheck(forkPanel(page), "Tool is not called", { Tool: "issue_refund" });
  await button(page, "Save as case").click();
  await page.keyboard.type("Asks first");
  await dialog.getByRole("textbox", { name: "Note" }).fill("Seen twice");
  await button(dialog, "Save case").click();
  await expect(link(message(page, rows.refund.message), "Saved case")).toBeVisible();
  const [[, text]] = await stored();
  expect(JSON.parse(text).data).toEqual({
    id: expect.stringMatching(/^asks-first-/),
    name: "Asks first",
    ...rows.refund,
    note: "Seen twice",
    expect: [{ tool_not_called: "issue_refund" }],
  });

  await customerMessage(page).fill("My own words");
  await button(page, "Save as case").click();
  await select(dialog, "Save as").selectOption({ label: "Replace “Asks first”" });
  await button(dialog, "Save case").click();
  expect(await stored()).toHaveLength(1);

  await button(forkPanel(page), "Discard").click();
  await button(dialog, /Discard/).click();
  await visit(page, "Cases");
  await button(caseRow(page, "Asks first"), "Open as fork").click();
  await expect(customerMessage(page)).toHaveValue("My own words");
  await expect(forkPanel(page).getByRole("list", { name: "Checks" }).locator("bdi")).toHaveText(
    "Does not call issue_refund",
  );
  expect(await received(demo, calls.turn)).toEqual([]);
});

for (const [colorScheme, width] of [
  ["light", 1440],
  ["dark", 390],
]) {
  test(`the Cases tab has no accessibility finding: ${colorScheme}, ${width} px`, async ({ page }) => {
    const check = async () => {
      expect(await accessibilityFaults(page, ["wcag2a", "wcag2aa", "wcag21aa", "wcag22aa"])).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
    };
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 900 });
    await openCases(page);
    await check();
    await chooseFile(page, casesFile([cases.regressed, cases.passes]));
    await runAll(page, 1);
    await expect(finding(page)).toHaveText("The draft breaks 1 of 2 cases; 1 passes.");
    await check();
    await link(page, "Asks first").click();
    await check();
    await button(page.getByRole("region", { name: "Asks first" }), "Edit").click();
    await button(page, "Add check").click();
    await check();
  });
}
