// Nothing that was typed or saved goes without a question or an Undo.

import { agentRoute, button, connect, enterDemo, forkPanel, goTo } from "./support/app.js";
import { caseRow, caseRows, cases, casesFile, chooseFile, openCases, withCases } from "./support/cases.js";
import { expect, test } from "./support/fixtures.js";
import { attempt, confirm, discard, holdRefund, listForks, openFork, reload, rows, send } from "./support/fork.js";
import { dialog, editPrompt, openPrompt, promptBox } from "./support/prompt.js";

const field = (scope, name) => scope.getByRole("textbox", { name, exact: true });

test("Save case takes a check that is typed, and Escape asks before it drops one", async ({ page, context }) => {
  await withCases(page, [cases.passes]);
  await button(page, "Edit").click();
  await button(dialog(page), "Add check").click();
  await field(page, "Phrase").fill("sorry");

  const keyboard = await context.newCDPSession(page);
  await keyboard.send("Input.imeSetComposition", { text: "に", selectionStart: 1, selectionEnd: 1 });
  await page.keyboard.press("Escape");
  await expect(field(page, "Phrase"), "Escape only ends a composition").toBeVisible();
  await keyboard.send("Input.insertText", { text: "" });
  await field(page, "Phrase").fill("sorry");

  await field(page, "Name").press("Escape");
  await button(page.getByRole("dialog", { name: "Drop what you typed?" }), "Cancel").click();
  await button(page, "Save case").click();
  await expect(caseRow(page, "Lets it rest")).toContainText("Reply contains “sorry”");
});

test("Undo brings deleted cases back after a reload", async ({ page }) => {
  await withCases(page, [cases.passes, cases.fails]);
  await page.getByRole("checkbox", { name: "Select all" }).check();
  await button(page, "Delete selected").click();
  await page.reload();
  await button(page, "Undo").click();
  await expect(caseRows(page)).toHaveCount(2);
  await expect(button(page, "Undo")).toHaveCount(0);
});

test("two tabs that edit one case keep both edits, and the second is asked about the same part", async ({ page, context }) => {
  await withCases(page, [cases.passes]);
  const other = await context.newPage();
  await openCases(other);
  for (const tab of [page, other]) await button(tab, "Edit").click();
  await field(other, "Name").fill("Theirs");
  await field(other, "Note").fill("Their note");
  await button(other, "Save case").click();
  await expect(page.locator("tbody")).toContainText("Theirs");

  await field(page, "Name").fill("Mine");
  await button(page, "Save case").click();
  await expect(dialog(page).getByRole("alert")).toContainText("Another tab has changed this case's name too");
  await button(page, "Save case").click();
  await button(caseRow(page, "Mine"), "Edit").click();
  await expect(field(page, "Note")).toHaveValue("Their note");
});

test("two imports at once do not pass the limit", async ({ page, context }) => {
  const many = (prefix) => casesFile(Array.from({ length: 600 }, (_, n) => ({ ...cases.passes, id: prefix + n })));
  const other = await context.newPage();
  await Promise.all([openCases(page), openCases(other)]);
  await Promise.all([chooseFile(page, many("a")), chooseFile(other, many("b"))]);
  const outcomes = () => Promise.all([page, other].map((tab) => tab.locator(".import-notices").textContent()));
  await expect.poll(async () => (await outcomes()).sort().join()).toMatch(/^Added 600 .*limit is 1,000/);
});

test("a Publish comment survives a look at another page", async ({ page }) => {
  await openPrompt(page);
  await button(page, "Publish").click();
  await field(page, "Comment").fill("Members get 60 days");
  await goTo(page, agentRoute("cases"));
  await expect(button(page, "Export cases")).toBeVisible();
  await page.goBack();
  await button(page, "Publish").click();
  await expect(field(page, "Comment")).toHaveValue("Members get 60 days");
});

test("Ctrl+S saves on a Russian layout, and a paste past the limit is refused", async ({ page }) => {
  await openPrompt(page, "head=draft");
  const text = await editPrompt(page);
  await promptBox(page).dispatchEvent("keydown", { key: "ы", code: "KeyS", ctrlKey: true });
  await expect(page.getByText(/^Saved as version \d+$/)).toBeVisible();

  await page.keyboard.insertText("A rule.\n".repeat(250_000));
  await expect(page.getByRole("alert")).toContainText("the limit is 1,000,000");
  await expect(promptBox(page)).toHaveValue(text);
});

test("an approved write keeps its arguments, and Discard then asks first", async ({ page }) => {
  const write = await holdRefund(page);
  await button(write, "Approve").click();
  await expect(write).toContainText("Approved");
  await expect(write).toContainText("9007199254741997");
  await expect(await listForks(page)).toContainText(/[A-Z]\w+ [A-Z]\w+ · order-support/);
  await button(dialog(page), "Close").click();
  await discard(page);
  await expect(dialog(page)).toContainText("Real writes may have run in it");
});

test("the customer's real next message replaces typed text only after a question", async ({ page }) => {
  await openFork(page, { topic: "wrong-return-window", message: "1002" });
  await send(page);
  await attempt(page).getByText("Continue this attempt").click();
  await field(forkPanel(page), "Next message").fill("My own words");
  await button(page, "Use the customer's real next message").click();
  await confirm(page, "Cancel");
  await expect(field(forkPanel(page), "Next message")).toHaveValue("My own words");
});

test("Discard and connect discards nothing for a wrong token", async ({ page, demo, guard }) => {
  guard.expectFailedRequests("/v1/");
  await openFork(page, rows.wrongAnswer, "demo-session-1");
  await demo.expireToken("demo-session-1");
  await reload(page);
  await connect(page, { token: "wrong" });
  await confirm(page, "Discard and connect");
  await expect(page.getByRole("alert")).toContainText("HTTP 401");
  await connect(page);
  await confirm(page, "Keep and connect");
  await expect(await listForks(page)).toHaveCount(1);
});

test("a tool that failed in an attempt shows on its card", async ({ page }) => {
  await enterDemo(page);
  await goTo(page, agentRoute("topics/tool-error?message=2302"));
  await button(page.locator('[data-message-id="2302"]'), "Fork here").click();
  await send(page);
  await expect(attempt(page)).toContainText(/The tool \S+ failed\./);
  await expect(attempt(page)).not.toContainText("as in the original");
});
