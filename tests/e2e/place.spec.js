// The reader keeps their rows, their place and their focus.

import { readApi, requestsFor, rewrite } from "./support/api.js";
import {
  agentRoute,
  button,
  connect,
  enterDemo,
  forkAt,
  forkPanel,
  goTo,
  link,
  message,
  nextPaint,
  routeQuery,
  rowsOf,
} from "./support/app.js";
import { expect, test } from "./support/fixtures.js";
import { visit } from "./support/fork.js";

const find = (page) => page.getByRole("searchbox", { name: "Find in conversation" });
const topOf = async (locator) => Math.round((await locator.boundingBox()).y);

test.describe("in a long conversation", () => {
  test.use({ demoFlags: ["--long-topic", "600"] });

  test("Back finds the rows, the place and the search, with no new request", async ({ page, demo }) => {
    await enterDemo(page, agentRoute("topics/long?message=50000150", "billing-help"));
    await expect(message(page, 50_000_150)).toBeInViewport();
    await find(page).fill("Message 300:");
    const row = message(page, 50_000_300);
    await expect(row.locator("mark")).toBeInViewport();
    await page.locator(".scroller").evaluate((scroller) => scroller.scrollBy(0, 90));
    await page.waitForLoadState("networkidle");
    const [top, requests] = [await topOf(row), await requestsFor(demo, "/messages")];

    await visit(page, "Cases");
    await page.goBack();
    await expect(find(page)).toHaveValue("Message 300:");
    await expect(page.getByText("1 of 1", { exact: true })).toBeVisible();
    await expect.poll(async () => Math.abs((await topOf(row)) - top)).toBeLessThan(3);
    expect(await requestsFor(demo, "/messages")).toEqual(requests);
  });
});

test("Load more focuses the first new row, Back the row that was opened, and a new token keeps them all", async ({
  page,
  demo,
  guard,
}) => {
  guard.expectFailedRequests("/v1/");
  await page.goto(`/#${agentRoute("runs")}`);
  await connect(page, { token: "demo-session-1" });
  await button(page, "Load more").click();
  const firstNew = rowsOf(page, "Runs").nth(100).getByRole("link").first();
  await expect(firstNew).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { name: "Trace" })).toBeVisible();
  await page.goBack();
  await expect(firstNew).toBeFocused();

  await demo.expireToken("demo-session-1");
  await button(rowsOf(page, "Runs"), "Open conversation").last().click();
  await page.getByLabel("Token").fill("demo");
  await button(page, "Connect").click();
  await expect(page.getByLabel("Token")).toHaveCount(0);
  await page.waitForLoadState("networkidle");
  await expect(rowsOf(page, "Runs")).toHaveCount(200);
});

test("Next page starts at the table's top, and Copy link keeps the page", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await enterDemo(page, agentRoute("reliability?range=7d&view=table&page=2"));
  await button(page, "Next page").click();
  const first = rowsOf(page, "Buckets").first().getByRole("link");
  await expect(first).toBeFocused();
  await expect(first).toBeInViewport();
  await button(page, "Copy link").click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain("page=3");
});

test("on a phone, the forked row is in view again after the sheet, although the page had to scroll to it", async ({
  page,
}) => {
  await page.setViewportSize({ width: 390, height: 600 });
  await enterDemo(page, agentRoute("topics/damaged-refund?message=9007199254740996"));
  const forkHere = button(message(page, "9007199254740996"), "Fork here");
  await expect(page.getByRole("group", { name: "Write: Issue refund" })).toBeVisible();
  for (const close of [() => button(page, "Hide the panel").click(), () => page.goBack()]) {
    await forkAt(page, "9007199254740996");
    await expect.poll(() => routeQuery(page)).toHaveProperty("sheet");
    await close();
    await expect.poll(() => routeQuery(page)).not.toHaveProperty("sheet");
    await nextPaint(page);
    await nextPaint(page);
    await expect(forkHere).toBeInViewport();
  }
});

test("on a phone, Back closes the fork's sheet and stays in the conversation", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await enterDemo(page, agentRoute("topics"));
  await goTo(page, agentRoute("topics/wrong-return-window?message=1004"));
  await forkAt(page, 1004);
  await page.goBack();
  await expect(forkPanel(page)).toHaveCount(0);
  await expect(message(page, 1004)).toBeInViewport();

  await forkAt(page, 1004);
  await button(page, "Hide the panel").click();
  await expect.poll(() => routeQuery(page)).toEqual({ message: "1004" });
  await page.goBack();
  await expect(rowsOf(page, "Conversations").first()).toBeVisible();
});

test("Find stops at each match of a tall message, and odd rows are shown for what they are", async ({ page }) => {
  const tall = ["zebra", "zebra", "zebra"].join(`\n\n${"A line.\n\n".repeat(60)}`);
  await rewrite(page, /\/messages/, ({ items }) => {
    Object.assign(items[0], { content: tall, author: "AGENT", role: "assistant" });
    Object.assign(items[1], { content: "", author: "AGENT", role: "assistant" });
    Object.assign(items[2], { content: "{}", author: "AGENT", role: "tool" });
  });
  await enterDemo(page, agentRoute("topics/wrong-return-window"));
  await expect(page.getByText("Empty message")).toHaveCount(1);
  await expect(page.getByRole("article", { name: "Tool note message" })).toHaveCount(1);
  await expect(button(page.getByRole("article", { name: "Tool note message" }), "Fork here")).toHaveCount(0);

  await find(page).fill("zebra");
  for (const stop of [1, 2, 3]) {
    await expect(page.getByText(`${stop} of 3`, { exact: true })).toBeVisible();
    await expect(page.locator("mark").nth(3 - stop)).toBeInViewport();
    await find(page).press("Enter");
  }
});

test("the turn that opened an escalation is shown above it, and can be forked", async ({ page, demo }) => {
  const { items } = await readApi(demo, "agents/order-support/topics/wrong-return-window/messages");
  const messages = items.filter(({ id }) => ["1003", "1004"].includes(id));
  const openingTurn = { topicId: "wrong-return-window", messages };
  await rewrite(page, /topics\/silent$/, (topic) => void (topic.origin = { kind: "ESCALATION" }));
  await page.route(/silent\/origin$/, (route) => route.fulfill({ json: { reason: "No policy.", openingTurn } }));
  await enterDemo(page, agentRoute("topics/silent?message=1004"));
  await expect(page.getByText(/^The turn above opened this conversation.*No policy\.$/)).toBeVisible();
  await forkAt(page, 1004);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a search of runs opens a run by its id, and offers to drop the filters that hide a match", async ({
  page,
  demo,
}) => {
  const [run] = (await readApi(demo, "agents/order-support/executionRecords?pageSize=1")).items;
  const search = page.getByRole("searchbox", { name: "Search runs" });
  await enterDemo(page, agentRoute("runs?revision=5&range=1h"));
  await search.fill(`#${run.subject}`);
  await expect(page.getByText("The list is filtered by window and revision.")).toBeVisible();
  await link(page, "Search without these filters").click();
  await expect(rowsOf(page, "Runs").first()).toContainText(run.subject);

  await search.fill(run.id);
  await expect(page.getByRole("heading", { name: "Trace" })).toBeVisible();
  await page.goBack();
  await expect(link(page, "Open the run")).toBeVisible();
});
