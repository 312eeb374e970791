import { readApi, rewrite } from "./support/api.js";
import { agentRoute, button, connect, enterDemo, goTo, heading, link, routeQuery, select } from "./support/app.js";
import { expect, test } from "./support/fixtures.js";
import {
  RIGHT_RULE,
  WRONG_RULE,
  changesSent,
  dialog,
  editPrompt,
  openPrompt,
  promptBox,
  saveDraft,
} from "./support/prompt.js";

const DRAFT = "order-support/revisions/6/draft";
const savedPrompt = async (demo, path = DRAFT) =>
  (await readApi(demo, `agents/${path}`)).headData.definition.systemPrompt.template;
const nextSave = (page) => page.waitForRequest((request) => request.method() === "PUT");

test("the tab shows the deployed prompt and the history, and compares any two versions", async ({ page, demo }) => {
  await enterDemo(page, agentRoute("reliability"));
  await page.getByRole("link", { name: "What revision 5 changed" }).click();
  await expect(heading(page, "From revision 4 to revision 5")).toBeVisible();
  await expect(page.locator(".prompt-diff ins").first()).toContainText("full order history");
  await expect(page.getByRole("list", { name: "Other changes" })).toContainText("definition.prefetch");

  await expect(page.getByText(WRONG_RULE)).toHaveCount(0);
  for (const fold of await page.getByRole("button", { name: /\d+ unchanged/ }).all()) await fold.click();
  await expect(page.getByText(WRONG_RULE)).toBeVisible();

  await select(page, "Show").selectOption("draft");
  expect(routeQuery(page)).toEqual({ base: "4", head: "draft" });
  await expect(page.locator(".prompt-diff")).toContainText("without asking");

  await rewrite(page, /revisions\/[12]$/, (revision) => (revision.definition = null));
  await goTo(page, agentRoute("prompt?base=1&head=2"));
  await expect(page.getByText("Cannot be compared")).toBeVisible();
  await expect(page.getByText("the same")).toHaveCount(0);

  await link(page, "Prompt").click();
  await expect(heading(page, "The prompt of revision 6")).toBeVisible();
  await expect(page.getByRole("region", { name: "History" })).toContainText("Deploy failed");
  expect((await demo.log()).requests.filter(({ method }) => method !== "GET")).toEqual([]);
});

test("a save changes the edited words and no other byte, names its version, and is sent once", async ({
  page,
  demo,
}) => {
  const payload = (days) =>
    `{"later":{"id":9007199254740993},"definition":{"ratio":1.10,"tiny":0.000001,"gap":null,"systemPrompt":{"template":` +
    `"Hi {{name}},  \\r\\n\\tWithin ${days} days\\r\\nBye\\n"}}}`;
  await page.route(`**/${DRAFT}`, (route) =>
    route.request().method() === "GET"
      ? route.fulfill({ body: `{"version":3,"headData":${payload(14)}}` })
      : route.fallback(),
  );
  await openPrompt(page, "head=draft");
  await editPrompt(page, (text) => text.replace("14", "30"));
  await expect(page.getByText("Unsaved", { exact: true })).toBeVisible();
  const [save] = await Promise.all([nextSave(page), button(page, "Save draft").dblclick()]);
  expect([save.postData(), save.headers()["if-match"]]).toEqual([payload(30), "3"]);
  await expect.poll(() => changesSent(demo)).toEqual(["PUT revisions/6/draft"]);
});

test("a draft that the console saved meanwhile shows both texts, and is overwritten only by a click", async ({
  page,
  demo,
}) => {
  await openPrompt(page, "head=draft");
  const mine = await editPrompt(page);
  await demo.editDraft((prompt) => `${prompt}\nSign as Robin.`);
  await button(page, "Save draft").click();
  await expect(page.getByRole("alert")).toContainText("changed elsewhere");
  await expect(page.getByRole("group", { name: "Their text" })).toContainText("Sign as Robin.");
  await expect(promptBox(page)).toHaveValue(mine);

  await page.reload();
  await expect(page.getByRole("alert")).toContainText("changed elsewhere");
  expect(await savedPrompt(demo)).toContain("Sign as Robin.");
  await button(page, "Save mine over theirs").click();
  await expect(page.getByText("Saved as version 5")).toBeVisible();
  expect(await savedPrompt(demo)).toBe(mine);
});

test("a first draft starts from the deployed revision, and discarding it asks first", async ({ page, demo }) => {
  await openPrompt(page, "head=draft", { agent: "billing-help" });
  await expect(page.getByText("No draft yet")).toBeVisible();
  const deployed = await promptBox(page).inputValue();
  await editPrompt(page, (text) => `${text}\nBe brief.`);
  const [save] = await Promise.all([nextSave(page), promptBox(page).press("Control+s")]);
  expect(save.headers()["if-match"]).toBeUndefined();
  expect(save.postDataJSON()).not.toHaveProperty("agentRevision");
  await expect(page.getByText("Saved as version 1")).toBeVisible();

  await button(page, "Discard draft").click();
  await button(dialog(page), "Cancel").click();
  expect(await changesSent(demo)).toEqual(["PUT revisions/3/draft"]);

  await button(page, "Discard draft").click();
  await demo.editDraft(() => "Theirs", "billing-help");
  await button(dialog(page), "Discard draft").click();
  await expect(page.getByRole("alert")).toContainText("not discarded");
  await expect(promptBox(page)).toHaveValue("Theirs");

  await button(page, "Discard draft").click();
  await button(dialog(page), "Discard draft").click();
  await expect(promptBox(page)).toHaveValue(deployed);
  expect(await changesSent(demo)).toEqual(["PUT revisions/3/draft", "DELETE revisions/3/draft"]);
});

test("unsaved text survives navigation, a reload and an expired token, and Disconnect asks before clearing it", async ({
  page,
  demo,
  guard,
}) => {
  guard.expectFailedRequests("401");
  await openPrompt(page, "head=draft", { token: "demo-session-1" });
  const mine = await editPrompt(page);
  await link(page, "Runs").click();
  await page.goBack();
  await expect(promptBox(page)).toHaveValue(mine);
  await page.reload();
  await expect(promptBox(page)).toHaveValue(mine);

  await demo.expireToken("demo-session-1");
  await button(page, "Save draft").click();
  await expect(page.getByText("The draft was not saved")).toBeVisible();
  await page.reload();
  await connect(page);
  await button(dialog(page), "Keep and connect").click();
  await expect(promptBox(page)).toHaveValue(mine);
  expect(await savedPrompt(demo)).not.toContain(RIGHT_RULE);

  await goTo(page, "/demo/agents");
  await page.reload();
  await button(page, "Disconnect").click();
  await expect(dialog(page)).toContainText("unsaved text");
  await button(dialog(page), "Discard and disconnect").click();
  await expect(button(page, "Connect")).toBeVisible();
  expect(await page.evaluate(() => Object.keys(sessionStorage))).toEqual([]);
});

test("it says when conversations may use another prompt", async ({ page }) => {
  const warning = page.getByText("conversations may use another prompt");
  await rewrite(page, "**/draft:previewSystemBlocks", (preview) => {
    for (const block of preview.steps[0].blocks) block.text = "Something else.";
  });
  await openPrompt(page, "head=draft");
  await editPrompt(page);
  await expect(warning).toHaveCount(0);
  await saveDraft(page);
  await expect(warning).toContainText("preview");

  await rewrite(page, `**/${DRAFT}`, (draft) => (draft.headData.definition.dialogueProfile = {}));
  await page.reload();
  await expect(warning).toContainText("dialogue profile");
  await expect(link(page, "Open the console's editor")).toHaveAttribute(
    "href",
    /agents\/order-support\/editor\?workspace=demo$/,
  );
});

test.describe("an action that is off stays visible and says why", () => {
  test.use({ demoFlags: ["--extra-agents", "1"] });
  const obstacles = [
    {
      name: "a read-only token",
      token: "demo-read-only",
      reasons: [/drafts:write.*developer/, /revisions:write.*developer/, /revisions:deploy.*maintainer/],
    },
    { name: "no definition", agent: "store-001", reasons: [/no definition/] },
    { name: "authoring turned off", config: { authoring: false }, reasons: [/"authoring": false/] },
  ];
  for (const { name, config, reasons, ...who } of obstacles) {
    test(name, async ({ page, demo }) => {
      await rewrite(page, "**/config.json", (json) => Object.assign(json, config));
      await openPrompt(page, "head=draft", who);
      for (const reason of reasons) await expect(page.getByText(reason).first()).toBeVisible();
      await expect(promptBox(page)).not.toBeEditable();
      for (const action of ["Save draft", "Discard draft", "Publish", "Deploy"]) {
        await expect(button(page, action)).toBeDisabled();
        await button(page, action).click({ force: true });
      }
      await expect(dialog(page)).toHaveCount(0);
      expect(await changesSent(demo)).toEqual([]);
    });
  }
});
