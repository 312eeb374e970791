import { agentRoute, button, enterDemo, forkPanel, goTo, link } from "./support/app.js";
import { cases, finding, runAll, withCases } from "./support/cases.js";
import { expect, test } from "./support/fixtures.js";
import { openFork, radio, rows, send, side } from "./support/fork.js";
import { asColleague, changesSent, dialog, editPrompt, promptBox, saveDraft } from "./support/prompt.js";

const turnsSent = async (demo) => (await demo.log()).requests.filter(({ path }) => path.endsWith("/turns")).length;

test("Send with unsaved text asks first, and sends nothing if the save meets a conflict", async ({
  page,
  demo,
}) => {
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
  await button(dialog(page), "Drop the text").click();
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

test("the replies stand beside the editor", async ({ page }) => {
  await openFork(page, rows.wrongAnswer);
  await button(forkPanel(page), "Edit prompt").click();
  await send(page);
  await expect(side(page, "Deployed")).toContainText("1 of 1 replied");
  const editor = await promptBox(forkPanel(page)).boundingBox();
  for (const part of [side(page, "Deployed"), button(page, "Add check"), button(page, "Send")])
    expect((await part.boundingBox()).x).toBeGreaterThan(editor.x + editor.width);
});

test("a draft that customers have had is not offered, and a draft of a colleague's revision is", async ({
  page,
  demo,
}) => {
  const publish = (template) =>
    asColleague(demo, "POST", "billing-help/revisions", JSON.stringify({ definition: { systemPrompt: { template } } }));
  const shipped = JSON.stringify({ definition: { systemPrompt: { template: "Shipped" } } });
  await asColleague(demo, "PUT", "billing-help/revisions/3/draft", shipped);
  await publish("Shipped");
  for (const revision of [4, 2]) await asColleague(demo, "POST", `billing-help/revisions/${revision}:deploy`, "{}");
  await publish("A colleague's");

  await enterDemo(page, agentRoute("topics/charged-twice", "billing-help"));
  await button(page, "Fork here").last().click();
  const panel = forkPanel(page);
  await expect(panel).toContainText("you have no draft of this agent in progress");
  await expect(radio(panel, "Draft")).toBeDisabled();
  await button(panel, "Edit prompt").click();
  await button(panel, "Start a draft from revision 5").click();
  await expect(promptBox(panel)).toHaveValue("A colleague's");
  await send(page, { side: "Draft" });
  await expect(side(page, "Draft")).toContainText("1 of 1 replied");
  expect((await changesSent(demo)).at(-1)).toBe("PUT revisions/5/draft");

  await button(panel, "On revision 3").click();
  await expect(panel).toContainText("Fruxon would run your other draft, on revision 5");
  await expect(radio(panel, "Draft")).toBeDisabled();
  await goTo(page, agentRoute("prompt", "billing-help"));
  await button(page, "Publish").click();
  await expect(dialog(page).locator(".prompt-diff")).toContainText("Shipped");
});

test("results of cases are marked once the console has saved the draft and the window has the focus", async ({
  page,
  demo,
}) => {
  await withCases(page, [cases.passes]);
  await runAll(page, 1);
  await expect(finding(page)).toContainText("passes");
  await demo.mendDraft();
  await page.evaluate(() => window.dispatchEvent(new Event("focus")));
  await expect(page.getByText("Its results are for an older text")).toBeVisible();
});
