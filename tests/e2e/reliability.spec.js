import { readFile } from "node:fs/promises";
import { DAY, HOUR, SERIES, daysAgo, holdRequests, readApi, requestsFor, rewrite } from "./support/api.js";
import {
  agentRoute,
  button,
  chooseWindow,
  enterDemo,
  expectLoaded,
  figure,
  filter,
  goTo,
  heading,
  nextPaint,
  popover,
  routeQuery,
  rowsOf,
  select,
  setFilter,
  windowButton,
} from "./support/app.js";
import { bucketPosition, canvas, countRedraws, expectDrawn, inkedPixels, plot } from "./support/charts.js";
import { jumpClock } from "./support/clock.js";
import { expect, test } from "./support/fixtures.js";

const reliability = (query, agent) => agentRoute(`reliability?${query}`, agent);
/** Twenty whole days, of which the fourth had no traffic. */
const twentyDays = () => `from=${daysAgo(20)}&to=${daysAgo(0)}`;
const total = (page, label = "Runs") => figure(page, label).first();
const buckets = (page) => rowsOf(page, "Buckets");
const column = (page, index) => buckets(page).locator(`td:nth-child(${index + 1})`);
const dayLabel = (at) => `${new Date(at).toLocaleDateString("en-GB", { dateStyle: "long", timeZone: "UTC" })}, UTC`;
const sum = (items, key) => items.reduce((all, item) => all + item[key], 0);

async function pointsInApi(demo, query, { agent = "order-support", revision = "*" } = {}) {
  return (await readApi(demo, `agents/${agent}/revisions/${revision}/reliabilityTimeseries?${query}`)).points;
}

const runsInApi = async (...asked) => sum(await pointsInApi(...asked), "executionCount").toLocaleString("en-US");

/** Answers every series with these points, given as `[start, runs]`. */
function servePoints(page, points) {
  return page.route(SERIES, (route) => {
    const asked = new URL(route.request().url()).searchParams;
    const durations = { avgDurationMs: 900, p50DurationMs: 800, p95DurationMs: 1500 };
    const point = ([start, runs]) => ({ bucketStartMs: Date.parse(start), executionCount: runs, ...durations });
    const window = { fromMs: Number(asked.get("from")), toMs: Number(asked.get("to")) };
    return route.fulfill({ json: { interval: asked.get("interval"), window, points: points.map(point) } });
  });
}

/** A bucket opens its causes, or its runs if none failed. */
const behindBucket = (page) => rowsOf(page, "Causes").or(rowsOf(page, "Runs")).first();

test("the export and the totals equal the API's series, with its gaps filled", async ({ page, demo }) => {
  const window = `from=${daysAgo(80)}&to=${daysAgo(1) + HOUR}`;
  await enterDemo(page, reliability(window));
  const points = await pointsInApi(demo, `interval=DAY&${window}`);

  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export CSV").click()]);
  expect(download.suggestedFilename()).toMatch(/^order-support-reliability-.*\.csv$/);
  const [header, ...lines] = (await readFile(await download.path(), "utf8")).trimEnd().split("\n");
  expect(header).toBe("bucket_start,executions,errors,error_rate,avg_ms,p50_ms,p95_ms,summarized,partial");

  const expected = Array.from({ length: 80 }, (_, index) => {
    const start = daysAgo(80 - index);
    const point = points.find(({ bucketStartMs }) => bucketStartMs === start);
    const percentiles = point?.summarized ? [null, null] : [point?.p50DurationMs, point?.p95DurationMs];
    const values = point
      ? [point.executionCount, point.errorCount, point.errorCount / point.executionCount, point.avgDurationMs]
      : [0, 0, null, null];
    return [
      new Date(start).toISOString().replace(".000", ""),
      ...[...values, ...percentiles].map((value) => (typeof value === "number" ? expect.closeTo(value, 6) : "")),
      String(Boolean(point?.summarized)),
      String(index === 79),
    ];
  });
  const parsed = (line) => line.split(",").map((cell) => (/^[\d.]+$/.test(cell) ? Number(cell) : cell));
  expect(lines.map(parsed)).toEqual(expected);
  expect(lines[80 - 17]).toContain(",0,0,,,,,");

  const runs = sum(points, "executionCount");
  const average = points.reduce((all, point) => all + point.avgDurationMs * point.executionCount, 0) / runs;
  await expect(total(page)).toHaveText(runs.toLocaleString("en-US"));
  await expect(total(page, "Errors")).toHaveText(String(sum(points, "errorCount")));
  await expect(total(page, "Error rate")).toHaveText(`${((sum(points, "errorCount") / runs) * 100).toFixed(2)}%`);
  await expect(total(page, "Average duration")).toHaveText(`${(average / 1000).toFixed(2)} s`);
  await expect(page.getByText(/^Fruxon has kept only the totals/)).toBeVisible();
  await expect(page.getByText("Only part of this day is counted")).toBeVisible();
});

test("an empty bucket is a gap, never a dive to zero", async ({ page }) => {
  await servePoints(page, [
    ["2026-05-02T13:00Z", 2],
    ["2026-05-02T11:00Z", 5],
  ]);
  await enterDemo(page, reliability("from=2026-05-02T10:00Z&to=2026-05-02T15:00Z"));

  await expect(column(page, 1)).toHaveText(["0", "5", "0", "2", "0"]);
  await expect(column(page, 5)).toHaveText(["–", "900 ms", "–", "900 ms", "–"]);
  await expectDrawn(page);
  const inked = (slot) => inkedPixels(page, "Duration", { series: 0, from: slot / 5, to: (slot + 1) / 5 });
  expect((await Promise.all([0, 1, 2, 3, 4].map(inked))).map(Boolean)).toEqual([false, true, false, true, false]);

  await servePoints(page, []);
  await button(page, "Earlier").click();
  await expect(page.getByText("No runs in this window")).toBeVisible();
  await expect(total(page, "Error rate")).toHaveText("–");
});

test("the controls are kept in the URL, and a link sets them", async ({ page, demo }) => {
  await enterDemo(page, reliability(""));
  await chooseWindow(page, "Last 7 days");
  await expect(heading(page, "Duration per hour, UTC")).toBeVisible();
  await chooseWindow(page, "Last 90 days");
  await setFilter(page, "Interval", "Week");
  await select(page, "Revision").selectOption("5");
  await setFilter(page, "Origin", "Test");
  const chosen = { range: "90d", interval: "WEEK", revision: "5", origin: "TEST" };
  expect(routeQuery(page)).toEqual(chosen);
  await expect
    .poll(() => requestsFor(demo, "/revisions/5/reliabilityTimeseries?interval=WEEK"))
    .toContainEqual(expect.stringContaining("origin=TEST"));

  await page.reload();
  await expect(select(page, "Revision")).toHaveValue("5");
  await page.goBack();
  await expect(await filter(page, "Origin")).toHaveValue("PRODUCTION");
  await expect(await filter(page, "Interval")).toHaveValue("WEEK");

  const date = (days) => new Date(daysAgo(days)).toISOString().slice(0, 10);
  await goTo(page, reliability(`interval=day&origin=production&revision=4&from=${date(20)}&to=${date(0)}`));
  await expect(windowButton(page)).toContainText(/\d{4}.* to .*UTC/);
  await expect(await filter(page, "Interval")).toHaveValue("DAY");
  await expect(total(page)).toHaveText(await runsInApi(demo, `interval=DAY&${twentyDays()}`, { revision: 4 }));

  await popover(page, "Window");
  await page.getByLabel("From", { exact: true }).fill(`${date(3)}T00:00`);
  await expect(buckets(page)).toHaveCount(3);
  expect(routeQuery(page)).toMatchObject({ from: String(daysAgo(3)), to: String(daysAgo(0)) });
});

test("one crosshair follows the mouse and the keys, and redraws no chart", async ({ page }) => {
  const redraws = await countRedraws(page);
  await enterDemo(page, reliability(twentyDays()));
  await expectDrawn(page);
  await expect(heading(page, "Deploy of revision 5")).toBeVisible();
  await expectLoaded(page);
  const [area, before] = [plot(page, "Error rate"), await redraws()];

  await area.hover({ position: await bucketPosition(area, 11, 20) });
  await expect(area).toContainText(dayLabel(daysAgo(9)));
  await expect(area).toContainText("Deploy of revision 5: Load the customer's full order history");
  const edges = await page.locator(".crosshair").evaluateAll((all) => all.map((one) => one.getBoundingClientRect().x));
  expect(edges).toEqual([edges[0], edges[0], edges[0]]);

  await area.hover({ position: await bucketPosition(area, 3, 20) });
  await expect(area).toContainText(`${dayLabel(daysAgo(17))}Runs0`);
  await expect(area).not.toContainText("Average");
  await page.mouse.move(0, 0);
  await expect(page.locator(".crosshair")).toHaveCount(0);

  for (const [key, days] of [
    ["End", 1],
    ["ArrowRight", 1],
    ["ArrowLeft", 2],
    ["Home", 20],
    ["Shift+ArrowRight", 10],
  ]) {
    await area.press(key);
    await expect(area).toContainText(dayLabel(daysAgo(days)));
  }
  await nextPaint(page);
  expect(await redraws()).toBe(before);

  await area.press("Enter");
  await expect(behindBucket(page)).toBeVisible();
  expect(routeQuery(page)).toMatchObject({ from: String(daysAgo(10)), to: String(daysAgo(9)) });
});

test("a chart's readout goes when the keyboard leaves it", async ({ page }) => {
  await enterDemo(page, reliability(twentyDays()));
  await plot(page).press("End");
  await expect(plot(page)).toContainText(dayLabel(daysAgo(1)));
  await page.keyboard.press("Shift+Tab");
  await expect(plot(page)).not.toContainText(dayLabel(daysAgo(1)));
});

test.describe("on a phone", () => {
  test.use({ hasTouch: true, isMobile: true, viewport: { width: 390, height: 844 }, deviceScaleFactor: 2 });

  test("the charts are sharp, a tap reads a bucket, and a second tap opens it", async ({ page }) => {
    const redraws = await countRedraws(page);
    await enterDemo(page, reliability(twentyDays()));
    await expectDrawn(page);
    const { width, height } = await canvas(page).boundingBox();
    await expect(canvas(page)).toHaveJSProperty("width", Math.round(width * 2));
    await expect(canvas(page)).toHaveJSProperty("height", Math.round(height * 2));

    const [area, before] = [plot(page), await redraws()];
    for (const index of [8, 10, 12]) {
      await area.tap({ position: await bucketPosition(area, index, 20) });
      await expect(area).toContainText(dayLabel(daysAgo(20 - index)));
      await expect(area.getByText("Tap again to open it")).toBeInViewport({ ratio: 1 });
    }
    expect(await redraws()).toBe(before);

    await area.tap({ position: await bucketPosition(area, 12, 20) });
    await expect(behindBucket(page)).toBeVisible();
    expect(routeQuery(page)).toMatchObject({ from: String(daysAgo(8)), to: String(daysAgo(7)) });
  });
});

test("a drag zooms, the interval follows, and Back undoes each step", async ({ page }) => {
  const expectWindow = (from, to) =>
    expect.poll(() => routeQuery(page)).toEqual({ from: String(daysAgo(from)), to: String(daysAgo(to)) });
  await enterDemo(page, reliability(twentyDays()));
  await expect(heading(page, "Duration per day, UTC")).toBeVisible();

  const area = plot(page);
  const [sourcePosition, targetPosition] = [await bucketPosition(area, 13, 20), await bucketPosition(area, 10, 20)];
  await area.dragTo(area, { sourcePosition, targetPosition });
  await expectWindow(10, 6);
  await expect(heading(page, "Duration per hour, UTC")).toBeVisible();

  await button(page, "Earlier").click();
  await expectWindow(12, 8);
  await button(page, "Zoom out").click();
  await expectWindow(14, 6);
  await button(page, "Later").click();
  await expectWindow(10, 2);

  for (let step = 0; step < 4; step++) await page.goBack();
  await expectWindow(20, 0);
  await expect(heading(page, "Duration per day, UTC")).toBeVisible();
});

test("zooming out from a preset still ends now, and a half-cleared date comes back", async ({ page }) => {
  await enterDemo(page, reliability("range=7d"));
  await button(page, "Zoom out").click();
  await expect.poll(() => routeQuery(page)).toEqual({ range: "14d" });
  await expect(windowButton(page)).toHaveText("Window: Last 14 days");
  await popover(page, "Filters");
  await expect(page.getByRole("checkbox", { name: "Auto-refresh" })).toBeChecked();

  await popover(page, "Window");
  const from = page.getByLabel("From", { exact: true });
  await from.press("Backspace");
  await expect(from).toHaveValue("");
  await from.blur();
  await expect(from).not.toHaveValue("");
  expect(routeQuery(page)).toEqual({ range: "14d" });
});

test("the legend switches a series, and the charts follow the theme and the window's size", async ({ page }) => {
  const p95 = () => inkedPixels(page, "Duration", { series: 3 });
  await enterDemo(page, reliability(twentyDays()));
  await expect.poll(p95).toBeGreaterThan(0);

  await button(page, "p95").click();
  await expect(button(page, "p95")).toHaveAttribute("aria-pressed", "false");
  await expect.poll(p95).toBe(0);
  await page.reload();
  await expectDrawn(page);
  expect(await p95()).toBe(0);
  await button(page, "p95").click();
  await expect.poll(p95).toBeGreaterThan(0);

  const colour = () => canvas(page).evaluate((element) => getComputedStyle(element).getPropertyValue("--series-0"));
  const light = await colour();
  await page.emulateMedia({ colorScheme: "dark" });
  await expect.poll(colour).not.toBe(light);
  await expectDrawn(page);
  await select(page, "Theme").selectOption("Light");
  await expect.poll(colour).toBe(light);
  await expectDrawn(page);

  await page.setViewportSize({ width: 800, height: 900 });
  const { width } = await canvas(page).boundingBox();
  expect(width).toBeLessThan(800);
  await expect(canvas(page)).toHaveJSProperty("width", Math.round(width));
  await expectDrawn(page);
});

test("the table pages through the same numbers, and each bucket leads to its runs", async ({ page }) => {
  await enterDemo(page, reliability(`from=${daysAgo(9)}&to=${daysAgo(6)}`));
  await page.getByRole("radio", { name: "Table" }).check();
  await expect(canvas(page)).toHaveCount(0);
  await expect(page.getByText("1 to 50 of 72")).toBeVisible();

  const counts = await column(page, 1).allTextContents();
  await button(page, "Next page").click();
  await expect(buckets(page)).toHaveCount(22);
  await expect(button(page, "Next page")).toBeDisabled();
  counts.push(...(await column(page, 1).allTextContents()));
  await expect(total(page)).toHaveText(String(counts.reduce((all, count) => all + Number(count), 0)));

  await buckets(page).last().getByRole("link").click();
  await expect.poll(() => routeQuery(page)).toMatchObject({ from: String(daysAgo(6) - HOUR), to: String(daysAgo(6)) });
  await page.goBack();
  await expect(page.getByRole("radio", { name: "Table" })).toBeChecked();
});

test("Tab from the last chart passes the unseen table, and the page stays still", async ({ page }) => {
  await enterDemo(page, reliability(`from=${daysAgo(9)}&to=${daysAgo(6)}`));
  await expect(heading(page, "Deploy of revision 5")).toBeVisible();
  await expectLoaded(page);
  const height = () => page.evaluate(() => document.documentElement.scrollHeight);
  const before = await height();
  await plot(page, "Duration").press("Tab");
  await expect(page.locator(":focus")).toHaveText("How these figures are counted");
  expect(await height()).toBe(before);
});

test("a comparison puts the previous period beside each total", async ({ page, demo }) => {
  await enterDemo(page, reliability(`from=${daysAgo(9)}&to=${daysAgo(6)}`));
  await popover(page, "Filters");
  await page.getByRole("checkbox", { name: "Compare with previous period" }).check();

  const before = await runsInApi(demo, `interval=HOUR&from=${daysAgo(12)}&to=${daysAgo(9)}`);
  await expect(figure(page, "Runs").last()).toContainText(`% from ${before}`);
  await expect(figure(page, "Error rate").last()).toHaveText(/^\+[\d.]+ pts from [\d.]+% \(higher\)$/);
  await expect(page.getByText("Faint lines: the previous period")).toBeVisible();
  expect(routeQuery(page).compare).toBe("true");
});

test("a view that cannot be shown is refused before any request, with a way out", async ({ page, demo }) => {
  await enterDemo(page, reliability("interval=HOUR&from=2001-01-01"));
  const alert = page.getByRole("alert");
  await expect(alert).toContainText("more than 100,000 bars");
  await expect(alert).toContainText("Pick a longer interval");

  await goTo(page, reliability("interval=MONTH"));
  await expect(alert).toContainText("It must be HOUR, DAY or WEEK");
  expect(await requestsFor(demo, "reliabilityTimeseries")).toEqual([]);

  await alert.getByRole("link", { name: "Reset the view" }).click();
  await expectDrawn(page);
  await expect(alert).toHaveCount(0);
});

test("old data stays, marked as old, while new data loads and when it fails", async ({ page, demo, guard }) => {
  guard.expectFailedRequests(SERIES);
  await enterDemo(page, reliability(twentyDays()));
  const old = await total(page).textContent();

  const { release } = await holdRequests(page, /interval=DAY/);
  await demo.addFault({ path: "revisions/5/reliabilityTimeseries", fault: "forbidden" });
  await expectLoaded(page);
  await select(page, "Revision").selectOption("5");
  await expect(page.getByText("Old data, refreshing")).toBeVisible();
  await expect(total(page)).toHaveText(old);
  await expect(button(page, "Export CSV")).toBeDisabled();

  release();
  const alert = page.getByRole("alert").filter({ hasText: "Could not load the charts" });
  await expect(alert).toContainText("HTTP 403");
  await expect(page.getByText(/^This is old data, loaded .*, for the earlier settings\.$/)).toBeVisible();
  await expect(total(page)).toHaveText(old);

  await demo.clearFaults();
  await button(alert, "Try again").click();
  await expect(total(page)).toHaveText(await runsInApi(demo, `interval=DAY&${twentyDays()}`, { revision: 5 }));
  await expect(page.getByText(/old data/i)).toHaveCount(0);
});

test("the latest request wins, and the one before is aborted", async ({ page, demo }) => {
  const { held, release } = await holdRequests(page, /order-support.*interval=DAY/);
  const aborted = [];
  page.on("requestfailed", (request) => aborted.push(request));
  await enterDemo(page, reliability(twentyDays()));
  await expect.poll(() => held.length).toBe(1);
  await select(page, "Revision").selectOption("5");
  await expect.poll(() => held.length).toBe(2);
  await expect.poll(() => aborted.includes(held[0])).toBe(true);

  await goTo(page, reliability(twentyDays(), "billing-help"));
  const runs = await runsInApi(demo, `interval=DAY&${twentyDays()}`, { agent: "billing-help" });
  await expect(total(page)).toHaveText(runs);
  await expect.poll(() => aborted.includes(held[1])).toBe(true);
  release();
  await nextPaint(page);
  await expect(total(page)).toHaveText(runs);
  await expect(heading(page, "Billing help")).toBeVisible();
});

test("a window that ends now refreshes each minute, but not in a hidden tab", async ({ page }) => {
  // Counted in the page, so that a request that was not made is known at once.
  await page.addInitScript(() => {
    const { fetch } = window;
    window.loads = 0;
    window.fetch = (request, ...rest) => {
      if (request.url?.includes("/*/reliabilityTimeseries")) window.loads += 1;
      return fetch(request, ...rest);
    };
  });
  const setHidden = (value) =>
    page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
    }, value);
  // Each answer has one run more, so the total tells how many have come.
  let answers = 0;
  await rewrite(page, /\*\/reliabilityTimeseries/, (series) => {
    const isForTheCharts = series.window.toMs - series.window.fromMs < 2 * DAY;
    series.points = [{ bucketStartMs: daysAgo(0), executionCount: isForTheCharts ? ++answers : 1 }];
  });
  async function expectNoRefresh() {
    const before = await page.evaluate(() => window.loads);
    await jumpClock(page, "05:00");
    await nextPaint(page);
    expect(await page.evaluate(() => window.loads)).toBe(before);
  }

  await page.clock.install();
  await enterDemo(page, reliability("range=24h", "wholesale-desk"));
  await expect(total(page)).toHaveText("1");
  await expectLoaded(page);
  await jumpClock(page, "01:05");
  await expect(total(page)).toHaveText("2");

  await setHidden(true);
  await expectNoRefresh();
  await setHidden(false);
  await expect(total(page)).toHaveText("3");

  await popover(page, "Filters");
  const automatic = page.getByRole("checkbox", { name: "Auto-refresh" });
  await automatic.uncheck();
  await expectNoRefresh();

  await goTo(page, reliability(`from=${daysAgo(2)}&to=${Date.now() - DAY}`, "wholesale-desk"));
  await expect(automatic).toHaveCount(0);
  await expect(page.getByText("Old data, refreshing")).toHaveCount(0);
  await expectNoRefresh();
});

test("the charts work without the deploys, the revisions and the agent's name", async ({ page, demo, guard }) => {
  const optional = /order-support(\/revisions(\?.*|\/deploys))?$/;
  guard.expectFailedRequests("status of 403");
  await page.route(optional, (route) => route.fulfill({ status: 403, json: {} }));
  await enterDemo(page, reliability(twentyDays()));

  await expect(total(page)).toHaveText(await runsInApi(demo, `interval=DAY&${twentyDays()}`));
  await expectDrawn(page);
  await expect(heading(page, "order-support")).toBeVisible();
  await expect(page.getByRole("alert")).toContainText("Could not load the deploys");

  await page.unroute(optional);
  await button(page.getByRole("alert"), "Try again").click();
  await expect(heading(page, "Deploy of revision 5")).toBeVisible();
});

test.describe("in New York", () => {
  test.use({ timezoneId: "America/New_York" });

  test("local time names the buckets that the server made", async ({ page }) => {
    const labels = ["1 Nov 2026, 01:00 EDT to 01:00 EST", "1 Nov 2026, 01:00 to 02:00 EST"];
    await servePoints(page, []);
    await enterDemo(page, reliability("from=2026-11-01T05:00Z&to=2026-11-01T07:00Z"));
    await expect(column(page, 0).first()).toContainText("UTC");

    await popover(page, "Window");
    await select(page, "Time zone").selectOption("local");
    await expect(column(page, 0)).toHaveText(labels);
    await expect(heading(page, "Duration per hour, EST")).toBeVisible();
    await page.reload();
    await expect(column(page, 0)).toHaveText(labels);
  });
});
