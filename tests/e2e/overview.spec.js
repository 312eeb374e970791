import { SERIES, daysAgo, holdRequests, readApi, requestsFor, rewrite } from "./support/api.js";
import { button, enterDemo, expectLoaded, link, nextPaint, routeQuery, rowsOf } from "./support/app.js";
import { expect, test } from "./support/fixtures.js";

const names = (page) => rowsOf(page, "Agents").getByRole("link");
const agentRow = (page, name) => rowsOf(page, "Agents").filter({ has: link(page, name) });
const search = (page) => page.getByRole("searchbox", { name: "Search agents" });

test("each living agent shows its week, and the list can be searched and sorted", async ({ page, demo }) => {
  const byName = ["Billing help", "Gear advisor", "Order support", "Wholesale desk"];
  await enterDemo(page, "/demo/agents?sort=name");
  expect((await readApi(demo, "agents")).items.filter((agent) => agent.deletedAt)).toHaveLength(1);
  await expect(names(page)).toHaveText(byName);

  const week = `interval=DAY&from=${daysAgo(6)}&to=${Date.now()}`;
  const { points } = await readApi(demo, `agents/order-support/revisions/*/reliabilityTimeseries?${week}`);
  const runs = points.reduce((sum, point) => sum + point.executionCount, 0);
  const cells = agentRow(page, "Order support").getByRole("cell");
  await expect(cells.getByRole("img")).toHaveAccessibleName(/^Runs per day: (\d+; ){6}\d+$/);
  await expect(cells.nth(2)).toHaveText(runs.toLocaleString("en-US"));
  await expect(cells.nth(4)).toContainText("Lower");
  await expect(agentRow(page, "Wholesale desk")).toContainText("Too few runs");

  const byRuns = ["Order support", "Gear advisor", "Billing help", "Wholesale desk"];
  const runsHeader = page.getByRole("columnheader", { name: "Runs" });
  await button(page, "Runs").click();
  await expect(names(page)).toHaveText(byRuns);
  await expect(runsHeader).toHaveAttribute("aria-sort", "descending");
  await button(page, "Runs").click();
  await expect(names(page)).toHaveText(byRuns.toReversed());
  await expect(runsHeader).toHaveAttribute("aria-sort", "ascending");

  await search(page).fill("no such agent");
  await expect(page.getByText("No agents match")).toBeVisible();
  await search(page).fill(" SLEEPING bags ");
  await expect(names(page)).toHaveText(["Gear advisor"]);
  expect(routeQuery(page)).toEqual({ sort: "runs", reverse: "true", q: "SLEEPING bags" });

  await link(page, "Gear advisor").click();
  await expect(button(page, "Export CSV")).toBeVisible();
  await expect(page.getByRole("main")).toBeFocused();
  await expect(button(page, "Disconnect"), "the new page opens at its top").toBeInViewport();
  await page.goBack();
  await expect(search(page)).toHaveValue("SLEEPING bags");
  await expect(names(page)).toHaveText(["Gear advisor"]);
});

test("one failed row spoils nothing else, and can be tried again", async ({ page, demo, guard }) => {
  guard.expectFailedRequests("gear-advisor");
  await demo.addFault({ path: "gear-advisor/revisions", fault: "forbidden" });
  await enterDemo(page);
  const failed = agentRow(page, "Gear advisor");

  await expect(failed.getByRole("alert")).toContainText("HTTP 403");
  await expect(page.getByRole("img", { name: "Runs per day" })).toHaveCount(3);
  await button(page, "Runs").click();
  await expect(names(page).last()).toHaveText("Gear advisor");

  await demo.clearFaults();
  await button(failed, "Try again").click();
  await expect(failed.getByRole("img", { name: "Runs per day" })).toBeVisible();
  await expect(page.getByRole("alert")).toHaveCount(0);
  await expectLoaded(page);
});

test.describe("with 64 agents", () => {
  test.use({ demoFlags: ["--extra-agents", "60"] });

  test("those that need attention come first, each with its reason, and unread ones are counted", async ({ page }) => {
    await rewrite(page, /store-\d+\/.*reliabilityTimeseries/, (series) => {
      const day = (ago, errorCount) => ({ bucketStartMs: daysAgo(ago), executionCount: 200, errorCount });
      series.points = [day(10, 10), series.agentId === "store-060" ? day(1, 90) : day(1, 14)];
    });
    const { release } = await holdRequests(page, /store-0[56]\d\/.*reliabilityTimeseries/);
    await enterDemo(page);
    // Some 250 requests come first, and each passes through this journey.
    await expect(page.getByText("11 of 64 agents are not read yet.")).toBeVisible({ timeout: 40_000 });
    release();

    const rows = page.locator("tbody > tr");
    await expect(rows.first()).toContainText("90 of the last 200 runs failed");
    await expect(page.getByText("2 agents need attention.", { exact: true })).toBeVisible();
    await expect(rows.nth(1)).toContainText(/Gear advisor\s*The credential/);
    await expect(rows.nth(2)).toContainText(/Order support\s*Errors fell from/);
    await button(page, "Change").click();
    await expect(page.getByRole("checkbox", { name: "Attention first" })).not.toBeChecked();
    await expect(rows.nth(1), "a clear change is not buried under noise").toContainText("Order support");
  });
});

test.describe("with 30 agents", () => {
  test.use({ demoFlags: ["--extra-agents", "26"] });

  test("an API that keeps failing stops the reading, and Try again finishes it", async ({ page, guard }) => {
    guard.expectFailedRequests(SERIES);
    await page.route(SERIES, (route) => route.fulfill({ status: 400 }));
    await enterDemo(page);
    const stopped = page.getByRole("alert").filter({ hasText: "The reading of figures stopped" });
    await expect(stopped).toBeVisible();
    await expect(page.getByText(/other agents could not be read\./)).toBeVisible();
    await expect(page.getByText("No agent needs attention")).toHaveCount(0);

    await page.unroute(SERIES);
    await button(stopped, "Try again").click();
    await expect(page.getByText("1 agent needs attention.", { exact: true })).toBeVisible();
    await expect(page.getByRole("alert")).toHaveCount(0);
  });
});

test.describe("with 500 agents", () => {
  test.use({ demoFlags: ["--extra-agents", "496"] });

  test("by name, only rows in view load, four at a time", async ({ page, demo }) => {
    const { held, release } = await holdRequests(page, SERIES);
    await enterDemo(page, "/demo/agents?sort=name");
    // Among this many elements, finding a row by role and waiting for visibility are both slow.
    const rows = page.locator("tbody > tr");
    await expect(page.locator("table")).toHaveAttribute("aria-rowcount", "501");
    expect(await rows.count()).toBeLessThan(60);
    await expect.poll(() => held.length).toBe(4);
    await nextPaint(page);
    expect(held).toHaveLength(4);

    release();
    await expect(rows.nth(8).getByRole("img", { name: "Runs per day" })).toHaveCount(1);
    await page.keyboard.press("End");
    await expect(rows.last()).toHaveAttribute("aria-rowindex", "501");
    await rows.last().scrollIntoViewIfNeeded();
    await expect(rows.last().getByRole("img", { name: "Runs per day" })).toHaveCount(1);

    await search(page).fill("store-250");
    await expect(rows).toHaveCount(1);
    await expect(rows.getByRole("img", { name: "Runs per day" })).toHaveCount(1);
    expect((await requestsFor(demo, "reliabilityTimeseries")).length).toBeLessThan(60);
  });
});
