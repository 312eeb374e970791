// Keeping cases: the list, the file, and browser storage.

import { agentRoute, button, connect, link } from "./support/app.js";
import {
  addCheck,
  caseRow,
  caseRows,
  cases,
  casesFile,
  chooseFile,
  exported,
  openCases,
  withCases,
} from "./support/cases.js";
import { expect, test } from "./support/fixtures.js";

const { fails, regressed, passes } = cases;
const storedCases = (page) =>
  page.evaluate(() => Object.keys(localStorage).filter((key) => key.startsWith("retake.case/")));

test("the empty tab teaches the feature, and offers the demo's samples", async ({ page }) => {
  await openCases(page);
  await expect(page.getByText("A case is one real turn")).toBeVisible();
  await button(page, "Add sample cases").click();
  await expect(caseRow(page, "Asks before it refunds")).toContainText("Not run");
});

test("a file comes back from an export as it went in, however it was saved", async ({ page }) => {
  await openCases(page);
  const text = JSON.stringify(JSON.parse(casesFile([regressed, fails])), null, 2) + "\n";
  await chooseFile(page, "\ufeff" + text.replace('"9007199254740994"', "9007199254740994").replaceAll("\n", "\r\n"));
  await expect(page.getByText("Added 2 cases, changed 0.")).toBeVisible();
  await expect(page.getByText("never exported")).toBeVisible();
  expect(await exported(page)).toBe(text);

  await chooseFile(page, text);
  await expect(page.getByText("Added 0 cases, changed 0. 2 were here already.")).toBeVisible();
  await page.reload();
  await expect(caseRows(page)).toHaveCount(2);
  await expect(page.getByText("Last exported")).toBeVisible();
});

test("an import asks before it replaces a case that differs", async ({ page }) => {
  await withCases(page, [fails]);
  const file = casesFile([{ ...fails, name: "Theirs" }, passes]);
  const answer = async (choice) => {
    await chooseFile(page, file);
    await expect(page.getByRole("dialog")).toContainText("Member window: name");
    await button(page.getByRole("dialog"), choice).click();
  };
  await answer("Cancel");
  await expect(caseRows(page)).toHaveText([/Member window/]);
  await answer("Keep mine");
  await expect(caseRows(page)).toHaveText([/Lets it rest/, /Member window/]);
  await answer("Replace");
  await expect(caseRows(page)).toHaveText([/Lets it rest/, /Theirs/]);
  await expect(page.getByText("Added 0 cases, changed 1.")).toBeVisible();
});

test("a file that cannot be taken names the cause, and changes nothing", async ({ page }) => {
  await withCases(page, [fails]);
  const many = Array.from({ length: 1_000 }, (_, index) => ({ ...passes, id: `case-${index}` }));
  for (const [text, cause] of [
    [casesFile([passes], "billing-help"), "for the agent “billing-help”"],
    [casesFile([passes]).replace('"version":1', '"version":3'), "version 3"],
    [casesFile([passes, { ...regressed, expect: [{ rhymes: "yes" }] }]), "“rhymes” is unknown"],
    [casesFile([passes]).slice(0, -5), "not valid JSON"],
    [casesFile(many), "the limit is 1,000"],
    [casesFile([passes]) + " ".repeat(21_000_000), "limit of 20 MB"],
  ]) {
    await chooseFile(page, text);
    await expect(page.getByRole("alert")).toContainText(cause);
  }
  expect(await storedCases(page)).toEqual(["retake.case/demo/order-support/window/"]);
});

test("a case is renamed, edited, deleted and brought back", async ({ page }) => {
  await withCases(page, [fails, passes]);
  await button(caseRow(page, "Member window"), "Edit").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("textbox", { name: "Name" }).fill(" ");
  await button(dialog, "Save case").click();
  await expect(dialog.getByRole("alert")).toHaveText("A case needs a name.");
  await dialog.getByRole("textbox", { name: "Name" }).fill("<b>Sixty</b>");
  await button(dialog, "Remove check: Reply contains “60 Days”").click();
  await addCheck(dialog, "Reply lacks", { Phrase: "30 days" });
  await button(dialog, "Save case").click();
  await expect(caseRow(page, "<b>Sixty</b>")).toContainText("Reply lacks “30 days”");

  await button(caseRow(page, "Sixty"), "Delete").click();
  await expect(button(page, "Undo")).toBeFocused();
  expect(await storedCases(page)).toHaveLength(1);
  await button(page, "Undo").click();
  await page.reload();
  await link(page, "<b>Sixty</b>").click();
  await expect(page.getByRole("region", { name: "<b>Sixty</b>" })).toContainText("Reply lacks “30 days”");
});

test("two tabs each save a case, and both are kept", async ({ page, context }) => {
  const other = await context.newPage();
  await openCases(other);
  await withCases(page, [fails]);
  await chooseFile(other, casesFile([passes]));
  for (const tab of [page, other]) await expect(caseRows(tab)).toHaveCount(2);
});

test("full storage is said at once, and the export still has the case", async ({ page }) => {
  await withCases(page, [fails]);
  await page.evaluate(() => {
    for (let size = 1 << 22, count = 0; size >= 1; count++) {
      try {
        localStorage.setItem(`filler-${count}`, "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  await chooseFile(page, casesFile([passes]));
  await expect(page.getByRole("alert")).toContainText("storage is full or blocked");
  expect(JSON.parse(await exported(page)).cases).toEqual([passes, fails]);
});

test("a case from a later release is named, and neither overwritten nor removed", async ({ page }) => {
  const [key, later] = ["retake.case/demo/order-support/window/", '{"version":99,"data":{}}'];
  await page.addInitScript(([key, later]) => localStorage.setItem(key, later), [key, later]);
  await withCases(page, [fails]);
  await expect(page.getByText("a later release of Retake")).toBeVisible();
  await button(caseRow(page, "Member window"), "Delete").click();
  expect(await page.evaluate((key) => localStorage.getItem(key), key)).toBe(later);
});

test("cases survive Disconnect, which says so and offers to delete them", async ({ page }) => {
  await withCases(page, [fails, passes]);
  await button(page, "Disconnect").click();
  await expect(page.getByText("2 saved cases")).toBeVisible();
  await connect(page);
  await page.goto(`/#${agentRoute("cases")}`);
  await expect(caseRows(page)).toHaveCount(2);

  await button(page, "Disconnect").click();
  await button(page, "Delete saved cases").click();
  await button(page.getByRole("dialog"), "Delete").click();
  await expect(page.getByText("2 saved cases")).toHaveCount(0);
  expect(await storedCases(page)).toEqual([]);
});
