// What the cache and the history give: Back finds its place, and Try again mends the whole page.

import { requestsFor, rewrite } from "./support/api.js";
import {
  agentRoute,
  button,
  chooseWindow,
  connect,
  enterDemo,
  expectLoaded,
  goTo,
  heading,
  link,
  message,
  nextPaint,
  routeQuery,
  rowsOf,
} from "./support/app.js";
import { expect, test } from "./support/fixtures.js";

const scrollY = (page) => page.evaluate(() => Math.round(window.scrollY));

/** Scrolls, and gives the link of the table's row that then lies in the middle of the window, with its place. */
async function scrollTo(page, position) {
  await page.evaluate((top) => window.scrollTo(0, top), position);
  for (let frames = 0; frames < 3; frames++) await nextPaint(page);
  const href = await page.evaluate(() => document.elementFromPoint(200, 450).closest("tr").querySelector("a").hash);
  const target = page.locator(`td a[href="${href}"]`);
  return { target, top: (await target.boundingBox()).y };
}

const expectAt = ({ target, top }) =>
  expect.poll(async () => Math.abs((await target.boundingBox()).y - top)).toBeLessThanOrEqual(2);

for (const [list, path, reads, noun] of [
  ["Runs", "runs", "executionRecords?origin=PRODUCTION&pageSize", "runs"],
  ["Conversations", "topics", "topics?", "conversations"],
]) {
  test(`Back returns to the loaded ${noun} and their place, and asks for none again`, async ({ page, demo }) => {
    await enterDemo(page, agentRoute(path));
    for (const loaded of [100, 200]) {
      await expect(page.getByText(new RegExp(`^${loaded} ${noun}`))).toBeVisible();
      await button(page, "Load more").click();
    }
    await expect(page.getByRole("table", { name: list })).toHaveAttribute("aria-rowcount", "301");
    const place = await scrollTo(page, 9_000);
    const asked = await requestsFor(demo, reads);
    expect(asked).toHaveLength(3);

    await place.target.click();
    await expect(page.getByRole("table", { name: list })).toHaveCount(0);
    await page.goBack();
    await expectAt(place);
    await expect(page.getByText(new RegExp(`^300 ${noun}`))).toHaveCount(1);
    expect(await requestsFor(demo, reads)).toEqual(asked);

    await page.goForward();
    await page.getByRole("navigation", { name: "Agent" }).getByRole("link", { name: list }).click();
    await expect(rowsOf(page, list), "a new visit reads the list afresh").toHaveCount(100);
    expect(await scrollY(page)).toBe(0);
  });
}

test.describe("with 300 agents", () => {
  test.use({ demoFlags: ["--extra-agents", "296"] });

  test("Back to a sorted overview asks for nothing", async ({ page, demo }) => {
    await enterDemo(page, "/demo/agents?sort=rate");
    // These are 1,200 requests, which take a busy machine longer than the usual wait.
    const agentsRead = async () => (await requestsFor(demo, "reliabilityTimeseries")).length;
    await expect.poll(agentsRead, { timeout: 40_000 }).toBeGreaterThan(299);
    await expect(page.getByText("not read yet")).toHaveCount(0);
    await expectLoaded(page);
    const place = await scrollTo(page, 6_000);
    await place.target.click();
    await expect(button(page, "Export CSV")).toBeVisible();
    await expectLoaded(page);
    const asked = await requestsFor(demo, "/v1");

    await page.goBack();
    await expectAt(place);
    await expect(page.locator("tr", { has: place.target }).getByRole("img")).toBeVisible();
    expect(await requestsFor(demo, "/v1")).toEqual(asked);
  });
});

test("a table's page is in the link, comes back with Back, and is reset by a new window", async ({ page, demo }) => {
  await enterDemo(page, agentRoute("reliability?range=7d&view=table"));
  await button(page, "Next page").click();
  expect(routeQuery(page)).toEqual({ range: "7d", view: "table", page: "2" });
  await expectLoaded(page);
  const place = await scrollTo(page, 900);
  const asked = await requestsFor(demo, "reliabilityTimeseries");

  await place.target.click();
  await expect(page).toHaveTitle(/^Runs/);
  await page.goBack();
  await expectAt(place);
  await expect(page.getByText(/^51 to 100 of/)).toBeVisible();
  await expect(page.getByRole("region", { name: "What changed" })).toContainText("failed");
  expect(await requestsFor(demo, "reliabilityTimeseries")).toEqual(asked);

  await chooseWindow(page, "Last 90 days");
  await expect(page.getByText(/^1 to 50 of/)).toBeVisible();
  expect(routeQuery(page).page).toBeUndefined();
});

test("the tabs carry the window, the revision and the origin along", async ({ page }) => {
  const carried = { range: "24h", revision: "6", origin: "PRODUCTION" };
  const tab = (name) => link(page.getByRole("navigation", { name: "Agent" }), name);
  await enterDemo(page, agentRoute(`reliability?${new URLSearchParams(carried)}&interval=HOUR`));
  await tab("Runs").click();
  expect(routeQuery(page)).toEqual(carried);
  await rowsOf(page, "Runs").getByRole("link").first().click();
  await tab("Conversations").click();
  await tab("Reliability").click();
  expect(routeQuery(page)).toEqual(carried);
});

test("one Try again brings back a conversation's messages, title, customer and episodes", async ({
  page,
  demo,
  guard,
}) => {
  guard.expectFailedRequests("/topics/handover");
  await demo.addFault({ path: "/topics/handover", fault: "forbidden" });
  await enterDemo(page, agentRoute("topics/handover"));
  await expect(page.getByRole("alert")).toContainText("Could not load the messages");
  await expect.poll(() => requestsFor(demo, "/topics/handover")).toHaveLength(3);

  await demo.clearFaults();
  await button(page, "Try again").click();
  await expect(heading(page, "Exchange boots that were sent in the wrong size twice")).toBeVisible();
  await expect(page.locator(".episode").first()).toContainText(/messages above\. \w/);
  await expect(page.locator(".transcript-head .on-sight")).toHaveText(/^(?!Customer )\w/);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a message that came after the page opened is found by its link, or by Refresh", async ({ page }) => {
  const later = [];
  await rewrite(page, /wrong-return-window\/messages/, (json) => json.items.unshift(...later));
  const arrive = (id) => later.unshift({ id, role: "user", author: "PARTICIPANT", content: `Row ${id}` });
  await enterDemo(page, agentRoute("topics/wrong-return-window"));
  await expect(message(page, 1004)).toBeVisible();

  arrive("1098");
  await goTo(page, agentRoute("topics/wrong-return-window?message=1098"));
  await expect(message(page, 1098)).toBeInViewport();
  await expect(page.getByRole("alert")).toHaveCount(0);

  arrive("1099");
  await button(page, "Refresh").click();
  await expect(message(page, 1099)).toContainText("Row 1099");
});

test("another token never sees what the last one read", async ({ page }) => {
  await enterDemo(page, agentRoute("topics"));
  await expect(rowsOf(page, "Conversations").first()).toBeVisible();
  await expect(page.getByText("Maya Okonkwo").first()).toBeVisible();
  await button(page, "Disconnect").click();
  await connect(page, { token: "demo-no-names" });
  await expect(rowsOf(page, "Conversations").first()).toBeVisible();
  await expect(page.getByText("Maya Okonkwo")).toHaveCount(0);
});

test("a trace of 20,000 steps keeps few of them in the page, and reaches its last", async ({ page }) => {
  await rewrite(page, /\/trace$/, (json) => {
    const steps = Array.from({ length: 20_000 }, (_, index) => ({ displayName: `Step ${index}`, type: "LLM_STEP" }));
    json.trace.traces = [{ displayName: "Flow", type: "FLOW_STEP", steps }];
  });
  await enterDemo(page, agentRoute("runs?status=COMPLETED"));
  await rowsOf(page, "Runs").getByRole("link").first().click();
  await expect(page.getByText("Step 0", { exact: true })).toBeVisible();
  expect(await page.getByRole("listitem").count()).toBeLessThan(130);
  await expect(async () => {
    await page.evaluate(() => window.scrollTo(0, document.body.scrollHeight));
    await expect(page.getByText("Step 19999")).toBeInViewport({ timeout: 500 });
  }).toPass();
});

test("what a later release stored is left alone, and the reader is told", async ({ page }) => {
  const later = '{"version":99,"data":{"theme":"sepia"}}';
  await page.addInitScript((text) => localStorage.setItem("retake.preferences", text), later);
  await enterDemo(page);
  await expect(page.getByText("A later release of Retake saved data in this browser")).toBeVisible();
  await page.getByLabel("Theme").selectOption("Dark");
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  expect(await page.evaluate(() => localStorage.getItem("retake.preferences"))).toBe(later);
});
