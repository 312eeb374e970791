import { agentRoute, button, enterDemo, expectLoaded, forkAt, forkPanel, goTo, heading, link, rowsOf } from "./support/app.js";
import { expect, test } from "./support/fixtures.js";
import { openFork, radio, rows, send } from "./support/fork.js";
import { changesSent, dialog, editPrompt, promptBox, saveDraft, watchPanel } from "./support/prompt.js";

const side = (page, name) => forkPanel(page).getByRole("group", { name: `${name} attempts` });
const turnsSent = async (demo) => (await demo.log()).requests.filter(({ path }) => path.endsWith("/turns")).length;

test("the walk-through: from the spike to its cause, a fork, an edit, a test, a publish, a deploy and the watch", async ({ page, demo }) => {
  await enterDemo(page);
  await link(page, "Order support").click();
  await expect(page.locator(".deploy").filter({ hasText: "Deploy of revision 5" })).toContainText("Higher");
  await link(page, "Failures").click();
  await expect(rowsOf(page, "Causes").first()).toBeVisible();
  await link(page, "Reliability").click();
  await link(page, "What revision 5 changed").click();
  await expect(page.locator(".prompt-diff")).toContainText("full order history");

  await link(page, "Conversations").click();
  await page.locator("a[href*='topics/wrong-return-window']").click();
  const panel = await forkAt(page, rows.wrongAnswer.message);
  await send(page, { side: "Both" });
  await expect(side(page, "Draft")).toContainText("1 of 1 replied");
  await expect(side(page, "Draft")).not.toContainText("60 days");

  await button(panel, "Edit prompt").click();
  await expect(promptBox(panel)).toBeFocused();
  await editPrompt(panel);
  await saveDraft(panel);
  await expect(side(page, "Draft")).toContainText("The draft has changed since");
  await send(page);
  await expect(side(page, "Draft").first()).toContainText("60 days");
  await expect(side(page, "Draft").first()).toContainText("1 of 1 replied");
  await expect(side(page, "Draft").first()).not.toContainText("The draft has changed since");

  await link(panel, "Go on to publish it").click();
  await button(page, "Publish").click();
  await expect(heading(dialog(page), "Tested on version 4")).toBeVisible();
  await expect(dialog(page)).toContainText("1 of 1 replied");
  await dialog(page).getByLabel("Comment").fill("Members have 60 days to return");
  await button(dialog(page), "Publish revision").click();
  await expect(heading(page, "From revision 6 to revision 7")).toBeVisible();
  await button(page, "Deploy").click();
  await button(dialog(page), "Deploy revision 7").click();
  await expect(watchPanel(page)).toContainText("After: revision 7");
  await expect(watchPanel(page)).toContainText("95% interval");

  await goTo(page, agentRoute(`topics/${rows.wrongAnswer.topic}`));
  await send(page, { side: "Deployed" });
  await expect(side(page, "Deployed").first()).toContainText("60 days");
  expect(await changesSent(demo)).toEqual(["PUT revisions/6/draft", "POST revisions", "POST revisions/7:deploy"]);

  // The published draft has nothing more to say, so the next edit starts from what customers have.
  await button(panel, "Edit prompt").click();
  await expectLoaded(page);
  await expect(panel.getByText("No draft yet")).toBeVisible();
  await expect(promptBox(panel)).toHaveValue(/60 days for Trail Club members/);
});

test("Send with unsaved text asks first, and sends nothing if the save meets a conflict", async ({ page, demo, guard }) => {
  guard.expectFailedRequests("409");
  await openFork(page, rows.wrongAnswer);
  await button(forkPanel(page), "Edit prompt").click();
  const mine = await editPrompt(forkPanel(page));
  await page.reload();
  await expect(promptBox(forkPanel(page))).toHaveValue(mine);
  await send(page, { side: "Draft" });
  await expect(dialog(page)).toContainText("unsaved text");
  await page.keyboard.press("Escape");

  await demo.editDraft((prompt) => `${prompt}\nSign as Robin.`);
  await send(page);
  await button(dialog(page), "Save and send").click();
  await button(forkPanel(page), "Drop mine and use theirs").click();
  expect(await turnsSent(demo)).toBe(0);

  await editPrompt(forkPanel(page));
  await send(page);
  await button(dialog(page), "Save and send").dblclick();
  await expect(side(page, "Draft")).toContainText("60 days");
  expect(await turnsSent(demo)).toBe(1);
});

test("a first save turns Draft and Both on in the open fork, and a discard turns them off", async ({ page }) => {
  await enterDemo(page, agentRoute("topics/charged-twice", "billing-help"));
  await button(page, "Fork here").last().click();
  const panel = forkPanel(page);
  await button(panel, "Edit prompt").click();
  await expect(radio(panel, "Both")).toBeDisabled();
  await editPrompt(panel, (text) => `${text}\nBe brief.`);
  await saveDraft(panel);
  await send(page, { side: "Draft" });
  await expect(side(page, "Draft")).toContainText("1 of 1 replied");

  await button(panel, "Discard draft").click();
  await button(dialog(page), "Discard draft").click();
  await expect(radio(panel, "Both")).toBeDisabled();

  // The new draft is version 1 again, and must not inherit the old one's test.
  await editPrompt(panel, (text) => `${text}\nBe thorough.`);
  await saveDraft(panel);
  await expect(radio(panel, "Both")).toBeEnabled();
  await expect(side(page, "Draft")).toContainText("The draft has changed since");
  await link(page, "Prompt").click();
  await button(page, "Publish").click();
  await expect(dialog(page)).toContainText("Nothing was tested on version 1");
});
