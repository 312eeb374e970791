// What Publish and Deploy say of tests, and what the history says of a deploy.

import { button, forkPanel, heading, link } from "./support/app.js";
import { addCheck, cases, finding, runAll, withCases } from "./support/cases.js";
import { expect, test } from "./support/fixtures.js";
import { openFork, rows, send, side, visit } from "./support/fork.js";
import { asColleague, changesSent, dialog, openPrompt, watchPanel } from "./support/prompt.js";

const line = (page) => dialog(page).getByRole("checkbox", { name: /^Add the line/ });
const tick = (page) => dialog(page).getByRole("checkbox", { name: "Deploy it although a test regressed" });
const revision = (page, number) => page.locator(".revisions li").filter({ has: link(page, `Revision ${number}`) });

async function publishAfterARegression(page, { withTheLine }) {
  await withCases(page, [cases.regressed, cases.passes]);
  await runAll(page, 1);
  await expect(finding(page)).toHaveText("The draft breaks 1 of 2 cases; 1 passes.");
  await visit(page, "Prompt");
  await button(page, "Publish").click();
  await dialog(page).getByLabel("Comment").fill("Friendlier");
  await expect(line(page)).toHaveAccessibleName("Add the line “Tested: 1 of 2 cases pass, 1 regressed”");
  await line(page).setChecked(withTheLine);
  await button(dialog(page), "Publish revision").click();
  await expect(heading(page, "From revision 6 to revision 7")).toBeVisible();
}

test("a regression reaches a colleague in the comment, and needs a tick to deploy but none to roll back", async ({
  page,
  demo,
}) => {
  await publishAfterARegression(page, { withTheLine: true });
  await page.evaluate(() => [localStorage, sessionStorage].forEach((store) => store.clear()));
  await page.goto("about:blank");
  await openPrompt(page);
  await button(page, "Deploy").click();
  await expect(dialog(page)).toContainText("Its comment says: “Tested: 1 of 2 cases pass, 1 regressed”");
  await expect(dialog(page)).not.toContainText("In this browser");
  await button(dialog(page), "Deploy revision 7").click({ force: true });
  expect(await changesSent(demo)).toEqual(["POST revisions"]);
  await tick(page).check();
  await button(dialog(page), "Deploy revision 7").click();
  await expect(revision(page, 7)).toContainText("By demo@shop.example, with retake.");
  await expect(revision(page, 4)).toContainText("Reason: Long order histories made runs fail.");

  for (const target of [6, 7]) {
    await expect(watchPanel(page)).toContainText(`A rollback goes to revision ${target}.`);
    await button(watchPanel(page), "Roll back").click();
    await button(dialog(page), `Deploy revision ${target}`).click();
    await expect(page.getByRole("heading", { name: `Customers get revision ${target}.` })).toBeVisible();
  }
});

test("without the line, another tab of this browser still knows the regression after the draft has moved on", async ({
  page,
  context,
  demo,
}) => {
  await publishAfterARegression(page, { withTheLine: false });
  expect(JSON.parse(await asColleague(demo, "GET", "order-support/revisions/7")).comment).toBe("Friendlier");
  await demo.mendDraft();
  const other = await context.newPage();
  await openPrompt(other);
  await button(other, "Deploy").click();
  await expect(dialog(other)).toContainText("In this browser: 1 of 2 cases pass, 1 regressed.");
  await expect(tick(other)).not.toBeChecked();
  await expect(button(dialog(other), "Deploy revision 7")).toBeDisabled();
});

test("Publish shows a fork that failed its check, but not for a later text, and Deploy then knows no test", async ({
  page,
  demo,
}) => {
  await openFork(page, rows.wrongAnswer);
  await addCheck(forkPanel(page), "Reply contains", { Phrase: "60 days" });
  await send(page, { side: "Draft" });
  await expect(side(page, "Draft").locator(".check-count")).toHaveText("0 of 1");
  await visit(page, "Prompt");
  await button(page, "Publish").click();
  await expect(dialog(page).locator(".tested")).toHaveText(/^Fails .*the draft passes the checks in 0 of 1/);
  await expect(line(page)).toHaveAccessibleName("Add the line “Tested: 0 of 1 fork passes, 1 fails”");
  await button(dialog(page), "Cancel").click();

  await demo.mendDraft();
  await button(page, "Publish").click();
  await expect(dialog(page)).toContainText("Nothing was tested");
  await expect(line(page)).toHaveCount(0);
  await button(dialog(page), "Publish revision").click();
  await expect(heading(page, "From revision 6 to revision 7")).toBeVisible();
  await button(page, "Deploy").click();
  await expect(dialog(page)).toContainText("No test of revision 7 is known.");
  await expect(button(dialog(page), "Deploy revision 7")).toBeEnabled();
});
