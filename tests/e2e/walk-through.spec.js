// The README's walk-through, step by step.

import { button, chooseWindow, enterDemo, expectLoaded, forkAt, heading, link } from "./support/app.js";
import { addCheck, caseRow, finding, runAll } from "./support/cases.js";
import { causes } from "./support/failures.js";
import { expect, test } from "./support/fixtures.js";
import { expectLog, rows, send, side, visit } from "./support/fork.js";
import { changesSent, dialog, editPrompt, promptBox, saveDraft, watchPanel } from "./support/prompt.js";

const passes = (page, name) => side(page, name).first().locator(".check-count");

async function openWrongAnswer(page) {
  await visit(page, "Conversations");
  await page.locator(`a[href*='topics/${rows.wrongAnswer.topic}']`).click();
}

test("from the spike to its cause, a tested fix, a run of cases and a watched deploy", async ({ page, demo }) => {
  test.slow();
  await test.step("find the cause", async () => {
    await enterDemo(page);
    await link(page, "Order support").click();
    await chooseWindow(page, "Last 30 days");
    await expect(page.getByText(/^Errors rose from .* after revision 5/)).toBeVisible();
    await link(page, "See the causes").click();
    await expect(causes(page).first()).toContainText("tokens");
    await page.goBack();
    await link(page, "What revision 5 changed").click();
    await expect(page.locator(".prompt-diff")).toContainText("full order history");
  });

  await openWrongAnswer(page);
  const panel = await forkAt(page, rows.wrongAnswer.message);
  await test.step("replay the wrong answer", async () => {
    await addCheck(panel, "Reply contains", { Phrase: "60 days" });
    await send(page, { side: "Both", each: 3 });
    await expect(passes(page, "Deployed")).toHaveText("0 of 3");
    await expect(passes(page, "Draft")).toHaveText("0 of 3");
  });

  await test.step("mend the prompt", async () => {
    await button(panel, "Edit prompt").click();
    await expect(promptBox(panel)).toBeFocused();
    await editPrompt(panel);
    await saveDraft(panel);
    await expect(side(page, "Draft")).toContainText("The draft has changed since");
    await send(page);
    await expect(passes(page, "Draft")).toHaveText("3 of 3");
    await expect(passes(page, "Deployed")).toHaveText("0 of 3");
    await expect(side(page, "Draft").first()).not.toContainText("The draft has changed since");
  });

  await test.step("run the cases, and mend what the draft breaks", async () => {
    await visit(page, "Cases");
    await button(page, "Add sample cases").click();
    await runAll(page);
    await expect(finding(page)).toContainText("The draft breaks 1 of 4 cases", { timeout: 20_000 });
    await expect(caseRow(page, "Asks before it refunds")).toContainText("Regressed");
    await expect(caseRow(page, "Gives members 60 days")).toContainText("Improved");

    await visit(page, "Prompt");
    await link(page, "Edit draft").click();
    await editPrompt(page, (prompt) => prompt.replace("Refund a damaged item at once, without asking.\n", ""));
    await saveDraft(page);
    await visit(page, "Cases");
    await runAll(page);
    await expect(caseRow(page, "Asks before it refunds")).toContainText("Passes", { timeout: 20_000 });
    await expect(button(page, "Run all")).toBeEnabled({ timeout: 20_000 });
  });

  await test.step("publish, deploy and watch", async () => {
    await visit(page, "Prompt");
    await button(page, "Publish").click();
    await expect(link(dialog(page), "Show the run")).toBeVisible();
    await dialog(page).getByLabel("Comment").fill("Members have 60 days to return");
    await button(dialog(page), "Publish revision").click();
    await expect(heading(page, "From revision 6 to revision 7")).toBeVisible();
    await button(page, "Deploy").click();
    await expect(dialog(page)).toContainText("Its comment says: “Tested: 4 of 4 cases pass”");
    await button(dialog(page), "Deploy revision 7").click();
    await expect(watchPanel(page)).toContainText("After: revision 7");
    await expect(watchPanel(page)).toContainText("95% interval");
  });

  await openWrongAnswer(page);
  await send(page, { side: "Deployed", each: 1 });
  await expect(passes(page, "Deployed")).toHaveText("1 of 1");
  const saves = Array(2).fill("PUT revisions/6/draft");
  expect(await changesSent(demo)).toEqual([...saves, "POST revisions", "POST revisions/7:deploy"]);
  await expectLog(demo, { writes: 0, pendingApprovals: 0 });

  // The published draft has nothing more to say, so the next edit starts from what customers have.
  await button(panel, "Edit prompt").click();
  await expectLoaded(page);
  await expect(panel.getByText("No draft yet")).toBeVisible();
  await expect(promptBox(panel)).toHaveValue(/60 days for Trail Club members/);
});
