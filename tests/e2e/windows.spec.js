// One label means one window, and every figure belongs to the window that is named.

import { readFile } from "node:fs/promises";
import { DAY, HOUR, daysAgo, rewrite } from "./support/api.js";
import {
  agentRoute,
  button,
  enterDemo,
  figure,
  goTo,
  heading,
  link,
  popover,
  routeQuery,
  rowsOf,
  windowButton,
} from "./support/app.js";
import { bucketPosition, plot } from "./support/charts.js";
import { expect, test } from "./support/fixtures.js";

const reliability = (query) => agentRoute(`reliability?${query}`);
const total = (page, label = "Runs") => figure(page, label).first();
const field = (page, label) => page.getByLabel(label, { exact: true });

test("an overview's row opens the window that it showed", async ({ page }) => {
  await enterDemo(page);
  const row = rowsOf(page, "Agents").filter({ has: link(page, "Order support") });
  const [runs, rate] = ["Runs", "Error rate"].map((name) => row.locator(`td[data-label="${name}"]`));
  await expect(rate).toContainText("%");
  await expect(page.getByText("Last 7 days")).toHaveCount(0);
  const shown = [await runs.textContent(), await rate.textContent()];

  await link(page, "Order support").click();
  await expect(total(page)).toHaveText(shown[0]);
  await expect(total(page, "Error rate")).toHaveText(shown[1]);
});

test("a copied link pins the window of a preset", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await enterDemo(page, reliability("range=7d&revision=4"));
  const runs = await total(page).textContent();
  await button(page, "Copy link").click();
  await expect(button(page, "Copied")).toBeVisible();

  await page.goto(await page.evaluate(() => navigator.clipboard.readText()));
  const { from, to, ...rest } = routeQuery(page);
  expect([to - from, rest]).toEqual([7 * DAY, { revision: "4" }]);
  await expect(windowButton(page)).toContainText(/\d{4}.* to .*UTC/);
  await expect(total(page)).toHaveText(runs);
});

test("a short year is taken, and a date that cannot be is kept and explained", async ({ page }) => {
  await enterDemo(page);
  for (const screen of ["reliability", "runs"]) {
    await goTo(page, agentRoute(`${screen}?from=2025-06-01&to=2026-02-01`));
    await popover(page, "Window");
    const from = field(page, "From");
    await expect(from).toHaveValue("2025-06-01T00:00");
    await from.pressSequentially("120125");
    await from.press("Enter");
    await expect.poll(() => routeQuery(page).from).toBe(String(Date.parse("2025-12-01")));
    await expect(from).toHaveValue("2025-12-01T00:00");

    await from.fill("0202-12-01T00:00");
    await from.press("Enter");
    await expect(page.getByRole("alert")).toContainText("“From” was not changed: its year must be");
    await expect(from).toHaveAttribute("aria-invalid", "true");
    expect(routeQuery(page).from).toBe(String(Date.parse("2025-12-01")));
  }
});

test("a date with no time waits for its time", async ({ page }) => {
  await enterDemo(page, agentRoute("runs"));
  await popover(page, "Window");
  const from = field(page, "From");
  await from.pressSequentially("12012025");
  await from.press("Enter");
  await expect(page.getByRole("alert")).toContainText("“From” was not changed: it needs a whole date and a time");

  await page.keyboard.type("0930A");
  await page.keyboard.press("Enter");
  await expect.poll(() => routeQuery(page).from).toBe(String(Date.parse("2025-12-01T09:30Z")));
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a browser whose clock is fast exports no hour that has not come", async ({ page }) => {
  await page.clock.install({ time: Date.now() + 3 * HOUR });
  await enterDemo(page, reliability("range=24h&revision=6&origin=TEST"));
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export CSV").click()]);
  expect(download.suggestedFilename()).toContain("-revision-6-test-");

  const lines = (await readFile(await download.path(), "utf8")).trimEnd().split("\n").slice(1);
  expect(lines.length).toBeGreaterThanOrEqual(24);
  expect(Date.parse(lines.at(-1).split(",")[0])).toBeLessThanOrEqual(Date.now());
});

test("a list that is not whole shows what was read, and gives no all-clear", async ({ page }) => {
  const items = [{ id: "wholesale-desk", displayName: "Wholesale desk" }];
  await page.route(/\/agents\?/, (route) => route.fulfill({ json: { items, nextPageToken: "same", totalCount: 4 } }));
  await enterDemo(page);
  await expect(page.getByText(/^Only the first 1 agents are known/)).toBeVisible();
  await expect(link(page, "Wholesale desk")).toBeVisible();
  await expect(page.getByText("among the agents that could be listed")).toBeVisible();
});

test.describe("on a chart", () => {
  const twentyDays = () => ({ from: String(daysAgo(20)), to: String(daysAgo(0)) });
  test.beforeEach(async ({ page }) => {
    await enterDemo(page, reliability(new URLSearchParams(twentyDays())));
    await expect(heading(page, "Deploy of revision 5")).toBeVisible();
  });

  test("Escape cancels a drag", async ({ page }) => {
    const area = plot(page);
    await area.hover({ position: await bucketPosition(area, 4, 20) });
    await page.mouse.down();
    await area.hover({ position: await bucketPosition(area, 8, 20) });
    await page.keyboard.press("Escape");
    await page.mouse.up();
    await area.hover({ position: await bucketPosition(area, 9, 20) });
    await expect(area).toContainText("Runs");
    expect(routeQuery(page)).toEqual(twentyDays());
  });

  test("every part of a deploy's flag opens the deploy's bucket", async ({ page }) => {
    await page.setViewportSize({ width: 700, height: 900 });
    const flag = plot(page).getByText("Rev 5");
    await flag.click({ position: { x: 1, y: 4 } });
    await expect.poll(() => routeQuery(page)).toMatchObject({ from: String(daysAgo(9)), to: String(daysAgo(8)) });
  });
});

test("a quiet hour's one failed run does not set the rate's axis, and the key says so", async ({ page }) => {
  await rewrite(page, /\*\/reliabilityTimeseries/, (series) => {
    const point = (hour, executionCount) => ({
      bucketStartMs: daysAgo(1) + hour * HOUR,
      executionCount,
      errorCount: 1,
    });
    series.points = [point(1, 1), point(12, 100)];
  });
  await enterDemo(page, reliability(`from=${daysAgo(1)}&to=${daysAgo(0)}`));
  await expect(page.getByText("An arrowhead marks a rate that is off the scale, and comes from only a few runs")).toBeVisible();
  await expect(page.getByText("With fewer than 30 runs")).toBeVisible();
});
