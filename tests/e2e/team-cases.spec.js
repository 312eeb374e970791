// The team's cases file, which `casesUrl` names.

import { button } from "./support/app.js";
import { caseRow, caseRows, cases, openCases, withCases } from "./support/cases.js";
import { expect, test } from "./support/fixtures.js";
import { dialog } from "./support/prompt.js";

test.use({ demoFlags: ["--team-cases"] });

const FILE = "**/cases/order-support.json";

test("a colleague with no cases sees the team's, and takes them in one click that sends no token", async ({ page }) => {
  const asked = page.waitForRequest(FILE);
  await openCases(page);
  expect(await (await asked).allHeaders()).not.toHaveProperty("authorization");
  await expect(page.getByRole("list", { name: "The team's cases" })).toContainText("Asks before it refunds");
  await button(page, "Get the team's cases").click();
  await expect(caseRows(page)).toHaveCount(4);
  await expect(page.getByText("The cases in this browser are the same as the team's file.")).toBeVisible();
});

test("differences are named, a changed case is asked about, and none is removed", async ({ page }) => {
  await withCases(page, [cases.consults, { ...cases.passes, id: "stays-silent" }]);
  await expect(
    page.getByText(/has 3 cases that this browser lacks. 1 case here differs .* 1 case here is not in/),
  ).toBeVisible();
  await button(page, "Get the team's cases").click();
  await button(dialog(page), "Keep mine").click();
  await expect(caseRows(page)).toHaveCount(5);
  await expect(caseRow(page, "Lets it rest")).toBeVisible();
});

test("a broken file is named with its cause, and an agent without a file has no error", async ({ page, guard }) => {
  await page.route(FILE, (route) => route.fulfill({ body: '{"format": "retake-cases",' }), { times: 1 });
  await openCases(page);
  await expect(page.getByRole("alert")).toContainText(/not valid JSON.* cases\/order-support.json/);
  await button(page, "Try again").click();
  await expect(button(page, "Get the team's cases")).toBeVisible();

  guard.expectFailedRequests("/cases/billing-help.json");
  await page.evaluate(() => sessionStorage.clear());
  await page.goto("about:blank");
  await withCases(page, [cases.passes], { agent: "billing-help" });
  await expect(page.getByText("The team has no file for this agent")).toBeVisible();
  await expect(page.getByRole("alert")).toHaveCount(0);
});
