import { DAY, holdRequests, readApi, requestsFor, rewrite } from "./support/api.js";
import { activity, agentRoute, button, enterDemo, link, message, routeQuery, rowsOf } from "./support/app.js";
import { TRACE } from "./support/failures.js";
import { expect, test } from "./support/fixtures.js";

const conversations = (page) => rowsOf(page, "Conversations");
const search = (page, name) => page.getByRole("searchbox", { name, exact: true });

/** Serves these conversations, latest first, as the API does: the search cut at 50, and the list paged and filtered. */
function serveTopics(page, topics) {
  return page.route(/\/topics(:search)?\?/, (route) => {
    const asked = new URL(route.request().url()).searchParams;
    if (asked.has("query")) {
      return route.fulfill({
        json: { items: topics.filter(({ goal }) => goal.includes(asked.get("query"))).slice(0, 50) },
      });
    }
    const listed = topics.filter(({ state }) => !asked.has("state") || state === asked.get("state"));
    const end = Number(asked.get("pageToken")) + 100;
    return route.fulfill({
      json: { items: listed.slice(end - 100, end), nextPageToken: end < listed.length ? `${end}` : null },
    });
  });
}

const topics = (count, fields) =>
  Array.from({ length: count }, (_, n) => ({ id: `t${n}`, lastActivityAt: Date.now() - n * 1000, ...fields(n) }));

test("a customer's name leads to their conversations, though they only wrote in", async ({ page, demo }) => {
  const { participantId } = await readApi(demo, "agents/order-support/topics/wrong-return-window");
  const { items } = await readApi(demo, `agents/order-support/topics?pageSize=100&participantId=${participantId}`);
  await enterDemo(page, agentRoute("topics"));
  await search(page, "Search conversations").fill(" maya  okon");
  const offer = link(page.getByRole("region", { name: "Customers" }), "Maya Okonkwo");
  await expect(offer).toBeVisible();
  await expect(page.getByText("No conversations match")).toHaveCount(0);

  await offer.click();
  await expect(page.getByText("Conversations of Maya Okonkwo")).toBeVisible();
  await expect(conversations(page)).toHaveCount(items.length);
  await expect(search(page, "Search conversations")).toHaveValue("");
  expect(routeQuery(page)).toEqual({ customer: participantId });
  await button(page, "Show all customers").click();
  await expect(conversations(page).nth(items.length)).toBeVisible();
});

test("a conversation is found behind its own sandboxes, and a cut answer offers the rest", async ({ page }) => {
  await serveTopics(
    page,
    topics(2_101, (n) => ({ goal: n < 60 || n === 2_100 ? "A refund" : "A tent", isSandbox: n < 60 })),
  );
  await enterDemo(page, agentRoute("topics?q=refund"));
  await expect(page.getByText("after a look at the latest 2,000. Older ones may match too.")).toBeVisible();
  await expect(page.getByText("No conversations match")).toHaveCount(0);
  await button(page, "Search further").click();
  await expect(page.getByText("1 conversation found.")).toBeVisible();
  await expect(link(conversations(page), "A refund")).toHaveAttribute("href", /t2100$/);
});

test("a phrase leads to its turn, within a window of 31 days that the page names", async ({ page, demo }) => {
  await enterDemo(page, agentRoute("runs?range=90d"));
  const slowSearch = await holdRequests(page, /query=tags/);
  await search(page, "Search runs").fill("tags are still on");
  await expect(page.getByText("Searching…")).toBeVisible();
  slowSearch.release();
  await expect(page.getByText(/^Searched \d+ \w+ \d{4}, .* to .*31 days at most/)).toBeVisible();
  await expect(rowsOf(page, "Runs")).toHaveCount(1);
  const asked = new URLSearchParams((await requestsFor(demo, "query=tags")).at(-1).split("?")[1]);
  expect(asked.get("endTime") - asked.get("startTime")).toBe(31 * DAY - 1);

  await button(page, "Open conversation").click();
  await expect(message(page, 1004)).toBeInViewport();
  await page.goBack();
  await link(page, "Search the 31 days before").click();
  await expect(page.getByText("No runs match")).toBeVisible();
  expect(routeQuery(page)).toMatchObject({ q: "tags are still on", to: asked.get("startTime") });
});

test("a reply names the tools that it read with, and marks a failed one", async ({ page }) => {
  await enterDemo(page, agentRoute("topics/tool-error"));
  await expect(activity(page, 2302)).toContainText("Track international parcel (failed)");
});

test("a turn whose run failed says so, and leads to the error", async ({ page }) => {
  await enterDemo(page, agentRoute("topics/failing"));
  await link(activity(page, 1803), "Open the run").click();
  await expect(page.getByText("Why it failed")).toBeVisible();
});

test.describe("in a long conversation", () => {
  test.use({ demoFlags: ["--long-topic", "2000"] });

  test("only the traces of rows in view are read", async ({ page, guard }) => {
    guard.expectFailedRequests("/executionRecords/run-");
    await rewrite(page, /\/messages\?/, ({ items }) =>
      items.forEach((row) => (row.executionRecordId = `run-${row.id}`)),
    );
    const read = [];
    await page.route(TRACE, (route) => {
      read.push(
        route
          .request()
          .url()
          .match(/run-(\d+)/)[1],
      );
      return route.fulfill({ json: { trace: { traces: [{ type: "TOOL", displayName: "look_up" }] } } });
    });
    await enterDemo(page, agentRoute("topics/long", "billing-help"));
    await expect(activity(page, 50_002_000)).toContainText("Look up");
    expect(read.length).toBeLessThan(8);
    for (const id of read) await expect(page.locator(`[data-row="${id}"]`)).toBeVisible();
  });
});
