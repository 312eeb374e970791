import { readApi, rewrite } from "./support/api.js";
import { agentRoute, button, enterDemo, expectLoaded, goTo, heading, link } from "./support/app.js";
import { accessibilityFaults } from "./support/axe.js";
import { expect, test } from "./support/fixtures.js";
import { delay } from "./support/fork.js";
import { asColleague, changesSent, dialog, editPrompt, openPrompt, saveDraft, watchPanel } from "./support/prompt.js";

const deployed = async (demo) => (await readApi(demo, "agents/order-support")).currentRevision;
const publishButton = (page) => button(dialog(page), "Publish revision");
const deployButton = (page, revision) => button(dialog(page), `Deploy revision ${revision}`);

async function openPublish(page, options) {
  await openPrompt(page, "head=draft", options);
  await button(page, "Publish").click();
  await expect(publishButton(page)).toBeEnabled();
}

test("Publish sends what its dialog showed, once, and deploys nothing", async ({ page, demo }) => {
  await openPublish(page);
  await expect(dialog(page)).toContainText("Nothing was tested on version 3");
  await expect(dialog(page)).toContainText("without asking");
  await demo.editDraft(() => "Saved in the console after the dialog opened");
  await dialog(page).getByLabel("Comment").fill("Warmer tone");
  await publishButton(page).focus();
  for (let repeat = 0; repeat < 5; repeat++) await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");

  await expect(page.getByRole("heading", { name: /Revision 7 is published and not deployed/ })).toBeVisible();
  const published = await asColleague(demo, "GET", "order-support/revisions/7");
  for (const part of ["Warmer tone", "without asking", "9007199254740993", "1.10"]) expect(published).toContain(part);
  expect([await changesSent(demo), await deployed(demo)]).toEqual([["POST revisions"], 6]);
});

test("Publish warns of an older base, and shows what would be undone and the other changes", async ({ page }) => {
  await openPublish(page, { agent: "gear-advisor" });
  await expect(dialog(page)).toContainText("older than the deployed revision 2");
  await expect(heading(dialog(page), "What would be undone: revision 1 to 2")).toBeVisible();
  await expect(dialog(page).getByRole("list", { name: "Other changes" }).last()).toContainText("model");
});

test("unsaved text is not published, and validation errors are shown by field", async ({ page, guard }) => {
  guard.expectFailedRequests("400");
  await openPrompt(page, "head=draft");
  await editPrompt(page, () => "Hello {{name");
  await expect(button(page, "Publish")).toBeDisabled();
  await saveDraft(page);
  await button(page, "Publish").click();
  await dialog(page).getByLabel("Comment").fill("x".repeat(501));
  await publishButton(page).click();
  const fields = dialog(page).getByRole("alert").getByRole("listitem").locator("code");
  await expect
    .poll(async () => (await fields.allTextContents()).sort())
    .toEqual(["comment", "definition.systemPrompt.template"]);
  await expect(dialog(page).getByLabel("Comment")).toHaveValue("x".repeat(501));
});

test("a lost answer to Publish or Deploy is settled by reading, and nothing is repeated", async ({
  page,
  demo,
  guard,
}) => {
  guard.expectFailedRequests("/revisions");
  await openPublish(page);
  await demo.addFault({ method: "POST", path: "/revisions", fault: "rate-limited", after: true });
  await publishButton(page).click();
  await expect(heading(page, "From revision 6 to revision 7")).toBeVisible();
  await button(page, "Deploy").click();
  await deployButton(page, 7).click();
  await expect(page.getByRole("heading", { name: /^Customers get revision 7/ })).toBeVisible();
  await expect(dialog(page)).toHaveCount(0);
  expect(await changesSent(demo)).toEqual(["POST revisions", "POST revisions/7:deploy"]);
});

test("an unknown outcome stays on the page through another dialog and a reload, and waits for a click", async ({
  page,
  demo,
  guard,
}) => {
  guard.expectFailedRequests(":deploy");
  await openPrompt(page, "deploy=4");
  await demo.addFault({ method: "POST", path: ":deploy", fault: "connection-reset" });
  await deployButton(page, 4).click();
  await expect(dialog(page).getByRole("alert")).toContainText("not known");
  await button(dialog(page), "Check again").click();
  await expect(dialog(page).getByRole("alert")).toContainText("not shown as deployed so far");

  await goTo(page, agentRoute("prompt?deploy=5"));
  await expect(deployButton(page, 5)).toBeEnabled();
  await button(dialog(page), "Cancel").click();
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("Revision 4 is not shown as deployed so far");
  expect([await changesSent(demo), await deployed(demo)]).toEqual([["POST revisions/4:deploy"], 6]);
});

test("a deploy names a connector that failed and offers the way back, and no link deploys a missing revision", async ({
  page,
  demo,
  guard,
}) => {
  guard.expectFailedRequests("/revisions/99");
  await openPrompt(page, "deploy=99");
  await expect(dialog(page).getByRole("alert")).toContainText("There is no revision 99");
  await expect(deployButton(page, 99)).toBeDisabled();

  await demo.breakConnector("whatsapp");
  await goTo(page, agentRoute("prompt?deploy=4"));
  const sent = page.waitForRequest(/:deploy$/);
  await deployButton(page, 4).click();
  expect((await sent).headers()["x-fruxon-actor"]).toBe("retake");
  await expect(dialog(page)).toHaveCount(0);
  await expect(page.getByRole("alert")).toContainText("The connector “whatsapp” failed to start.");
  await expect(page.getByRole("region", { name: "History" })).toContainText("“whatsapp” failed");
  await expect(button(page, "Go back to revision 6")).toBeEnabled();
  await button(watchPanel(page), "Roll back").click();
  await expect(deployButton(page, 6)).toBeEnabled();
  expect(await changesSent(demo)).toEqual(["POST revisions/4:deploy"]);
});

test("a deploy to another origin does not name its actor, since that origin may refuse the header", async ({
  page,
  demo,
}) => {
  const apiBase = demo.url.replace("http://127.0.0.1", "https://localhost");
  await rewrite(page, "**/config.json", (json) => Object.assign(json, { apiBase }));
  await page.route(`${apiBase}/**`, async (route) => {
    const response = await route.fetch({ url: route.request().url().replace(apiBase, demo.url) });
    await route.fulfill({ response, headers: { ...response.headers(), "access-control-allow-origin": "*" } });
  });
  await openPrompt(page, "deploy=4");
  const sent = page.waitForRequest(/:deploy$/);
  await deployButton(page, 4).click();
  expect((await sent).headers()).not.toHaveProperty("x-fruxon-actor");
  await expect(page.getByRole("heading", { name: /^Customers get revision 4/ })).toBeVisible();
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

test("the Deploy dialog names everything, keeps the focus off its button, and yields to a colleague's deploy", async ({
  page,
  demo,
}) => {
  await openPrompt(page);
  await button(page, "Roll back").focus();
  for (let repeat = 0; repeat < 5; repeat++) await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  await expect(deployButton(page, 4)).toBeEnabled();
  await expect(button(dialog(page), "Cancel")).toBeFocused();
  for (const part of ["demo", "Order support", "Revision 6", "Revision 4", "at once", "The prompt differs"])
    await expect(dialog(page)).toContainText(part);

  await asColleague(demo, "POST", "order-support/revisions/5:deploy", "{}");
  await deployButton(page, 4).click();
  await expect(dialog(page).getByRole("alert")).toContainText("Nothing was sent");
  await expect(dialog(page)).toContainText("full order history");
  expect(await changesSent(demo)).toEqual(["POST revisions/5:deploy"]);
  await deployButton(page, 4).dblclick();
  await expect(dialog(page)).toHaveCount(0);
  expect(await changesSent(demo)).toEqual(["POST revisions/5:deploy", "POST revisions/4:deploy"]);
});

test("a deploy that is refused after its dialog was closed says so on the page", async ({ page, guard }) => {
  guard.expectFailedRequests(":deploy");
  await openPrompt(page, "deploy=3");
  const request = await delay(page, ":deploy");
  await deployButton(page, 3).click();
  await request.arrived;
  await button(dialog(page), "Close").click();
  await expect(page.getByText("Deploying…")).toBeVisible();
  request.release();
  await expect(page.getByRole("alert")).toContainText("Nothing was deployed");
  await button(page, "Dismiss").click();
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("opening Publish again cannot send a second time while the first is on its way", async ({ page, demo }) => {
  await openPublish(page);
  const request = await delay(page, "/revisions");
  await publishButton(page).click();
  await request.arrived;
  await page.keyboard.press("Escape");
  await button(page, "Publish").click();
  await expect(dialog(page).locator(".prompt-diff")).toBeVisible();
  await expect(publishButton(page)).toBeDisabled();
  request.release();
  await expect(heading(page, "From revision 6 to revision 7")).toBeVisible();
  await button(page, "Publish").click();
  await expect(dialog(page)).toContainText("Revision 7 already equals this draft.");
  expect(await changesSent(demo)).toEqual(["POST revisions"]);
});

test("an earlier Publish that ends does not close the dialog of a newer text", async ({ page, demo }) => {
  await openPublish(page);
  const request = await delay(page, "/revisions");
  await publishButton(page).click();
  await request.arrived;
  await page.keyboard.press("Escape");
  await demo.mendDraft();
  await button(page, "Publish").click();
  await expect(dialog(page).locator(".prompt-diff")).toContainText("Trail Club");
  await dialog(page).getByLabel("Comment").fill("The newer text");
  request.release();
  await expect(publishButton(page)).toBeEnabled();
  await expect(dialog(page).getByLabel("Comment")).toHaveValue("The newer text");
});

test("a deploy that reads Higher offers Roll back only while it is not rolled back", async ({ page, demo }) => {
  const deploy = page.locator(".deploy").filter({ hasText: "Deploy of revision 5" });
  await enterDemo(page, agentRoute("reliability"));
  await expect(deploy).toContainText("This deploy was rolled back.");
  await expect(button(deploy, "Roll back")).toHaveCount(0);

  await page.route(/revisions\/deploys$/, async (route) => {
    const deploys = await (await route.fetch()).json();
    await route.fulfill({ json: deploys.filter((one) => one.targetRevision > one.previousRevision) });
  });
  await page.reload();
  await button(deploy, "Roll back").click();
  await expect(heading(dialog(page), "Roll back to revision 4?")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(button(page, "Roll back")).toBeVisible();
  expect(await changesSent(demo)).toEqual([]);
});

test("with a token that cannot deploy, a link to the Deploy dialog shows the diff and cannot deploy", async ({
  page,
  demo,
}) => {
  await openPrompt(page, "deploy=4", { token: "demo-developer" });
  await expect(dialog(page)).toContainText("The prompt differs");
  await expect(dialog(page)).toContainText(/revisions:deploy.*maintainer/);
  await deployButton(page, 4).click({ force: true });
  await button(dialog(page), "Cancel").click();
  await expect(button(page, "Roll back")).toBeDisabled();
  expect(await changesSent(demo)).toEqual([]);
});

test.describe("the watch", () => {
  test.use({ demoFlags: ["--runs-after-deploy", "0"] });

  test("counts up to a verdict, and never rolls back by itself", async ({ page, demo }) => {
    await openPrompt(page, "deploy=5");
    await expect(dialog(page)).toContainText("Revision 5 was rolled back");
    await deployButton(page, 5).click();
    await expect(watchPanel(page)).toContainText("Too few runs: 0 of 30");
    await demo.addRuns({ runs: 12, failed: 6 });
    await expect(watchPanel(page)).toContainText("Too few runs: 12 of 30");
    await demo.addRuns({ runs: 28, failed: 14 });
    await expect(watchPanel(page)).toContainText("Higher");
    await expect(link(watchPanel(page), "20 of 40 failed")).toBeVisible();
    await expect(button(watchPanel(page), "Roll back")).toBeEnabled();
    expect(await changesSent(demo)).toEqual(["POST revisions/5:deploy"]);
  });
});

for (const [colorScheme, width] of [
  ["light", 1440],
  ["dark", 390],
]) {
  test(`the screen, a conflict and the dialogs are accessible and fit, ${colorScheme} at ${width} px`, async ({
    page,
    demo,
  }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 900 });
    async function check(landmark) {
      await expect(landmark).toBeVisible();
      await expectLoaded(page);
      expect(await accessibilityFaults(page)).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
    }
    await openPrompt(page, "base=4&head=5");
    await check(page.getByRole("list", { name: "Other changes" }));
    for (const action of ["Deploy", "Publish"]) {
      await button(page, action).click();
      await check(dialog(page).locator(".prompt-diff"));
      await page.keyboard.press("Escape");
      await expect(button(page, action)).toBeFocused();
    }
    await link(page, "Edit draft").click();
    await editPrompt(page);
    await demo.editDraft((prompt) => `${prompt}\nSign as Robin.`);
    await button(page, "Save draft").click();
    await check(page.getByRole("alert"));
  });
}
