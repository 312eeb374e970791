import { HOUR, daysAgo, readApi, requestsFor, rewrite } from "./support/api.js";
import {
  activity,
  agentRoute,
  button,
  enterDemo,
  figure,
  filter,
  forkAt,
  goTo,
  heading,
  link,
  message,
  popover,
  routeQuery,
  rowsOf,
  select,
  setFilter,
} from "./support/app.js";
import { bucketPosition, plot } from "./support/charts.js";
import { expect, test } from "./support/fixtures.js";

const runs = (page) => rowsOf(page, "Runs");
const cells = (page, name) => runs(page).locator(`td[data-label="${name}"]`);
const deploy = (page, title) => page.locator(".deploy").filter({ has: heading(page, title) });
const distinct = async (locator) => [...new Set(await locator.allTextContents())];

async function runThatWrote(demo, topic, id) {
  const { items } = await readApi(demo, `agents/order-support/topics/${topic}/messages`);
  return items.find((row) => row.id === String(id)).executionRecordId;
}

test("a spike leads to its deploy, its failed runs, a customer's turn, and a fork", async ({ page }) => {
  await enterDemo(page, agentRoute(`reliability?from=${daysAgo(25)}&to=${daysAgo(0)}`));
  await expect(deploy(page, "Deploy of revision 5")).toContainText("Higher");
  await expect(deploy(page, "Deploy of revision 5")).toContainText("Load the customer's full order history");
  await expect(deploy(page, "Rollback to revision 4")).toContainText("Lower");
  await expect(deploy(page, "Failed deploy of revision 3")).toContainText("Never went live");
  await page.getByRole("region", { name: "What changed" }).locator("summary").click();
  await expect(page.getByText("does not prove that the deploy was the cause")).toBeVisible();
  const area = plot(page);
  for (const marker of ["Rev 5", "Back to 4", "Rev 3 failed"]) await expect(area).toContainText(marker);

  const errors = Number(await rowsOf(page, "Buckets").nth(17).getByRole("cell").nth(2).textContent());
  await area.click({ position: await bucketPosition(area, 17, 25) });
  await link(page, "All runs of this window").click();
  await expect(cells(page, "Status").nth(errors - 1)).toHaveText("Failed");
  if (errors >= 25) await button(page, "Load more").click();
  await expect(cells(page, "Status").nth(errors)).not.toHaveText("Failed");
  await expect(cells(page, "Status").filter({ hasText: "Failed" })).toHaveCount(errors);
  expect(await distinct(cells(page, "Revision"))).toEqual(["5"]);

  await (await popover(page, "Filters")).getByRole("checkbox", { name: "Only with a customer" }).check();
  await page.keyboard.press("Escape");
  await expect(button(runs(page).first(), "Open conversation")).toBeVisible();
  await expect(cells(page, "Customer").first()).not.toContainText("Customer ");
  const subject = await runs(page).getByRole("link").first().textContent();
  await runs(page).getByRole("link").first().click();

  await expect(heading(page, subject)).toBeVisible();
  await expect(figure(page, "Revision").first()).toHaveText("5");
  await expect(figure(page, "Duration")).toHaveText(/^[\d.]+ (ms|s)$/);
  await expect(figure(page, "Cost")).toHaveText(/^\$\d+\.\d+$/);
  const error = await page.getByText("Why it failed").locator("+ pre").textContent();
  const run = page.url().split("/").at(-1);
  expect(await link(page, "Open in the Fruxon console").getAttribute("href")).toContain(`id=${run}&workspace=demo`);

  await button(page, "Open conversation").click();
  await expect.poll(() => routeQuery(page).run).toBe(run);
  const { message: id } = routeQuery(page);
  await expect(message(page, id)).toBeInViewport();
  await expect(message(page, id)).toContainText(subject);
  await expect(message(page, id)).toContainText("matched by time");

  const panel = await forkAt(page, id);
  await expect(panel).toContainText("The run failed and left no reply.");
  await expect(panel).toContainText(error);
});

test("each side of a deploy links to the runs that it counted", async ({ page }) => {
  await enterDemo(page, agentRoute("reliability"));
  const after = deploy(page, "Rollback to revision 4").getByRole("link", { name: /^\d/ }).last();
  const failed = parseInt(await after.textContent());
  await after.click();

  const window = { from: String(daysAgo(6) + 16 * HOUR), to: String(daysAgo(2) + 10 * HOUR) };
  await expect.poll(() => routeQuery(page)).toMatchObject({ ...window, revision: "4" });
  await expect(page.getByText(new RegExp(`^${failed} runs? failed`))).toBeVisible();
});

test("a bucket holds its first and last millisecond, and not the next bucket's first", async ({ page, guard }) => {
  guard.expectFailedRequests("/trace");
  const start = daysAgo(8) + 10 * HOUR;
  const failures = { Next: start + HOUR, Last: start + HOUR - 1, First: start, Earlier: start - 1 };
  await rewrite(page, /executionRecords\?/, (answer, { searchParams }) => {
    // The API's `startTime` and `endTime` are both inclusive.
    answer.items = Object.entries(failures)
      .filter(([, at]) => at >= Number(searchParams.get("startTime")) && at <= Number(searchParams.get("endTime")))
      .map(([id, startTime]) => ({ id, startTime, status: "FAILED" }));
    answer.nextPageToken = null;
  });
  await enterDemo(page, agentRoute(`reliability?revision=5&from=${start}&to=${start + 3 * HOUR}`));
  await plot(page).press("Home");
  await plot(page).press("Enter");
  await expect(page.getByText(/^2 runs failed/)).toBeVisible();
  await link(page, "All runs of this window").click();

  await expect(runs(page).getByRole("link")).toHaveText(["Last", "First"]);
  await expect(select(page, "Revision")).toHaveValue("5");
});

test("runs can be narrowed to slow ones, and a summarized bucket says why it has none", async ({ page }) => {
  const tenSecondsOrMore = /^\d{2,}\.\d s$/;
  await enterDemo(page, agentRoute("runs?status=completed"));
  await expect(await filter(page, "Status")).toHaveValue("COMPLETED");
  await setFilter(page, "Duration", "10 s or more");
  await expect(cells(page, "Duration").first()).toHaveText(tenSecondsOrMore);
  await expect(cells(page, "Duration").filter({ hasNotText: tenSecondsOrMore })).toHaveCount(0);
  expect(await distinct(cells(page, "Status"))).toEqual(["Completed"]);

  await goTo(page, agentRoute(`reliability?interval=DAY&from=${daysAgo(75)}&to=${daysAgo(70)}`));
  await plot(page).click();
  await expect(page.getByText("These runs are old")).toBeVisible();
  await expect(page.getByText("No runs match")).toBeVisible();
});

test("a reply shows its tool calls in place, and its run leads back to it", async ({ page }) => {
  const id = "9007199254740996";
  await enterDemo(page, agentRoute("topics/damaged-refund"));
  await expect(activity(page, id)).toContainText("9007199254741997");

  await link(message(page, id), "Open this run").click();
  const refund = page.getByRole("listitem").filter({ hasText: "9007199254741997" }).last();
  await expect(refund).toContainText(/refund.*\d (ms|s).*Arguments.*Result/s);
  await expect(page.getByText("Tomas Berglund")).toBeVisible();
  await expect(page.getByRole("region", { name: "What was said" })).toContainText(/Customer.+Agent.+refund/s);

  await button(page, "Open conversation").click();
  await expect(page).toHaveURL(`/#${agentRoute(`topics/damaged-refund?message=${id}`)}`);
  await expect(message(page, id)).toBeInViewport();
  await expect(page.getByText("matched by time")).toHaveCount(0);
});

test("a run says so when it has no customer, no row to be found, or no trace", async ({ page, demo, guard }) => {
  guard.expectFailedRequests("/trace", "/participants/");
  const { items } = await readApi(demo, "agents/order-support/executionRecords?pageSize=100");
  await enterDemo(page, agentRoute(`runs/${items.find((run) => !run.destinations).id}`));
  await expect(page.getByText("This run has no customer, so it has no conversation.")).toBeVisible();
  await expect(button(page, "Open conversation")).toHaveCount(0);

  await page.route(/\/messages\?/, (route) => route.fulfill({ json: { items: [] } }));
  await page.route(/\/trace$/, (route) => route.fulfill({ status: 404, json: {} }));
  await demo.addFault({ path: "/participants/", fault: "forbidden" });
  await goTo(page, agentRoute(`runs/${await runThatWrote(demo, "wrong-return-window", 1004)}`));
  await expect(page.getByText("This run's trace is gone")).toBeVisible();
  await expect.poll(() => requestsFor(demo, "/participants/")).not.toEqual([]);
  await expect(page.getByText(/^Customer \w{8}…$/)).toBeVisible();

  await button(page, "Open conversation").click();
  await expect(page.getByRole("alert")).toContainText("No conversation was found for this run");
});

test("changing one end of the runs' range keeps the other", async ({ page }) => {
  await enterDemo(page, agentRoute("runs?range=7d"));
  await popover(page, "Window");
  const [from, to] = ["From", "To"].map((label) => page.getByLabel(label, { exact: true }));
  await to.fill(new Date(daysAgo(2)).toISOString().slice(0, 16));
  await to.blur();
  await expect.poll(() => routeQuery(page)).toEqual({ from: expect.any(String), to: String(daysAgo(2)) });
  await expect(from).not.toHaveValue("");
});
