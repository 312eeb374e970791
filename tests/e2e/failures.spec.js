import { readFile } from "node:fs/promises";
import { daysAgo, holdRequests, readApi, requestsFor, rewrite } from "./support/api.js";
import {
  agentRoute,
  button,
  connect,
  customerMessage,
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
import { bucketPosition, plot } from "./support/charts.js";
import {
  RUN_LIST,
  SPIKE,
  TRACE,
  causes,
  customers,
  expectRead,
  inventRuns,
  listRuns,
  numbers,
  spikeRoute,
  spikeRuns,
  sum,
} from "./support/failures.js";
import { expect, test } from "./support/fixtures.js";

const customerIds = (runs) => new Set(runs.flatMap((run) => run.destinations ?? []).map((to) => to.participantId));
const causeRuns = (page) => rowsOf(page, "Runs with this cause");

test("the finding leads in one click to the spike's two causes and its customers", async ({ page, demo }) => {
  const runs = await spikeRuns(demo);
  await enterDemo(page, agentRoute("reliability"));
  await expect(
    page.getByText(/^Errors rose from [\d.]+% to [\d.]+% after revision 5 was deployed on \d+ \w+, and fell after its/),
  ).toBeVisible();
  await link(page, "See the causes").click();

  await expectRead(page, runs.length);
  await expect(causes(page)).toHaveText([/The prompt has [\d,]+ tokens/, /did not answer within 30000 ms/]);
  expect(sum(await numbers(causes(page), "Runs"))).toBe(runs.length);
  await expect(page.getByText(`${runs.length} runs failed, and ${customerIds(runs).size} customers were affected.`)).toBeVisible();
  await expect(customers(page)).toHaveCount(customerIds(runs).size);
  await expect(page.getByText("New in revision"), "one revision alone cannot show that").toHaveCount(0);
});

test("four clicks lead from a spike to a fork at a turn that failed for the top cause", async ({ page, demo }) => {
  await enterDemo(page, agentRoute(`reliability?from=${daysAgo(25)}&to=${daysAgo(0)}`));
  await plot(page).click({ position: await bucketPosition(plot(page), 17, 25) });
  const failed = await listRuns(demo, `status=FAILED&startTime=${daysAgo(8)}&endTime=${daysAgo(7) - 1}`);
  await expectRead(page, failed.length);
  const [start] = (await causes(page).first().getByRole("button").textContent()).match(/^\D+/);

  await causes(page).first().click();
  await expect(heading(page, "Runs with this cause")).toBeFocused();
  await button(causeRuns(page).first(), "Open conversation").click();
  await expect.poll(() => routeQuery(page).message).toBeDefined();
  await button(message(page, routeQuery(page).message), "Fork here").click();

  await expect(customerMessage(page)).not.toHaveValue("");
  expect(
    JSON.stringify(await readApi(demo, `agents/order-support/executionRecords/${routeQuery(page).run}/trace`)),
  ).toContain(start);
});

test("a zoom and a row of What changed lead to their own failures", async ({ page }) => {
  await enterDemo(page, agentRoute(`reliability?from=${SPIKE.from}&to=${SPIKE.to}`));
  await link(page, "See the causes").click();
  await expect(causes(page).first()).toBeVisible();
  expect(Number(routeQuery(page).from)).toBeGreaterThanOrEqual(SPIKE.from);
  expect(Number(routeQuery(page).to)).toBeLessThanOrEqual(SPIKE.to);

  await page.goBack();
  const deploy = page.locator(".deploy").filter({ has: heading(page, "Deploy of revision 5") });
  await deploy.getByRole("link", { name: /runs failed$/ }).last().click();
  await expect(causes(page)).toHaveCount(2);
  expect(routeQuery(page).revision).toBe("5");
});

test("a cause is called new once the runs before its revision are known to lack it", async ({ page, demo }) => {
  const [from, to] = [daysAgo(13), daysAgo(7)];
  await enterDemo(page, agentRoute(`failures?from=${from}&to=${to}`));
  await expectRead(page, (await listRuns(demo, `status=FAILED&startTime=${from}&endTime=${to - 1}`)).length);
  await expect(causes(page).first()).toContainText("New in revision 5");
  await expect(causes(page).last()).not.toContainText("New in");
});

test("a cause opens by keyboard, and Back returns to it without reading anything twice", async ({ page, demo }) => {
  const runs = await spikeRuns(demo);
  await enterDemo(page, spikeRoute());
  await expectRead(page, runs.length);
  await causes(page).nth(1).getByRole("button").press("Enter");
  await expect(heading(page, "Runs with this cause")).toBeFocused();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Why it failed").locator("+ pre")).toContainText("did not answer");

  const asked = (await requestsFor(demo, "executionRecords")).length;
  await page.goBack();
  await expectRead(page, runs.length);
  await expect(causes(page).nth(1).getByRole("button")).toHaveAttribute("aria-current", "true");
  await expectLoaded(page);
  expect(await requestsFor(demo, "executionRecords")).toHaveLength(asked);
});

test("the switch shows tool errors inside completed runs", async ({ page, demo }) => {
  const [from, to] = [daysAgo(5), daysAgo(0)];
  const runs = await listRuns(demo, `status=COMPLETED&withToolErrors=true&startTime=${from}&endTime=${to - 1}`);
  await enterDemo(page, agentRoute(`failures?from=${from}&to=${to}`));
  await page.getByRole("radio", { name: "Tool errors" }).check();
  await expect(page.getByText(`${runs.length} runs had a tool error`)).toBeVisible();
  await expectRead(page, runs.length);
  await expect(causes(page).first()).toContainText(/Tool: \w+\.\w+/);
  expect(sum(await numbers(causes(page), "Runs"))).toBe(runs.length);
  expect(routeQuery(page).kind).toBe("tools");
});

test("the export keeps a name as text, and a name leads to that customer's conversations", async ({ page, demo }) => {
  const ids = customerIds(await spikeRuns(demo));
  await rewrite(page, /\/participants\/[^/]+$/, (customer) => (customer.displayName = `=${customer.displayName}`));
  await enterDemo(page, spikeRoute());
  const downloading = page.waitForEvent("download");
  await button(page, "Export CSV").click();
  const [header, ...lines] = (await readFile(await (await downloading).path(), "utf8")).trim().split("\n");
  expect(header).toBe("customer_id,name,runs,last_hit,conversations");
  expect(new Set(lines.map((line) => line.split(",")[0]))).toEqual(ids);
  for (const line of lines) expect(line).toMatch(/^[^,]+,"?'=.+,\d+,[\dT:-]+Z,http.*topics\?customer=/);

  await customers(page).first().getByRole("link").click();
  await expect(rowsOf(page, "Conversations").first()).toBeVisible();
  expect(routeQuery(page)).toEqual({ customer: lines[0].split(",")[0] });
});

test("a token that cannot read names still gets counts", async ({ page, demo }) => {
  const ids = customerIds(await spikeRuns(demo));
  await page.goto(`/#${spikeRoute()}`);
  await connect(page, { token: "demo-no-names" });
  await expect(customers(page)).toHaveCount(ids.size);
  await expect(page.getByText("Names need the participants:read scope")).toBeVisible();
  expect(await requestsFor(demo, "participants/")).toEqual([]);
});

test("a token that cannot read traces is told so, and asks for none", async ({ page, demo }) => {
  await rewrite(page, /auth\/health/, (health) => (health.scopes = ["agents:read", "executions:read"]));
  await enterDemo(page, spikeRoute());
  await expect(page.getByText("lacks the traces:read scope")).toBeVisible();
  await expect(customers(page).first()).toBeVisible();
  expect(await requestsFor(demo, "/trace")).toEqual([]);
});

test("the incident note has the deploy, the causes, the customers and a pinned link", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await enterDemo(page, agentRoute("failures?range=10d&revision=5"));
  await expect(causeRuns(page).first()).toBeVisible();
  const [top] = await numbers(causes(page), "Runs");
  await expect(async () => {
    await page.getByRole("button", { name: /^(Copy incident note|Copied)$/ }).click();
    const note = await page.evaluate(() => navigator.clipboard.readText());
    expect(note).toMatch(/- Deploy of revision 5: .*\n {2}- Before: [\d.]+% .*\n {2}- After: [\d.]+% /);
    expect(note).toMatch(new RegExp(`\\| The prompt has .* \\| ${top} \\| \\d+ \\|`));
    expect(note).toMatch(/### Customers\n\n- (?!Customer )/);
    expect(note).toMatch(/<http:.*\/failures\?from=\d+&to=\d+&revision=5>/);
  }).toPass();
});

test("of 3,000 runs an even 200 are read, four at a time; Read all goes on until Stop or leaving", async ({ page }) => {
  const traces = await inventRuns(page, 3_000);
  const first = await holdRequests(page, TRACE);
  await enterDemo(page, spikeRoute());
  await expect.poll(() => first.held.length).toBe(4);
  await expect(page.getByRole("progressbar", { name: "Traces read" })).toBeVisible();
  expect(first.held).toHaveLength(4);
  first.release();
  await expectRead(page, 200, 3_000);
  await expect(page.getByText("and 2,800 not read")).toBeVisible();
  expect(await numbers(causes(page), "Runs")).toEqual([200]);
  const parts = traces.toSorted((a, b) => a - b).map((run) => Math.floor(run / 15));
  expect(parts, "one from each 15 runs").toEqual([...Array(200).keys()]);

  const { held } = await holdRequests(page, TRACE);
  const aborted = () => held.filter((request) => request.failure()).length;
  await button(page, "Read all").click();
  await expect.poll(() => held.length).toBe(4);
  await button(page, "Stop").click();
  await expect.poll(aborted).toBe(4);
  await button(page, "Read all").press("Enter");
  await expect.poll(() => held.length).toBe(8);
  await goTo(page, "/demo/agents");
  await expect.poll(aborted).toBe(8);
  await page.goBack();
  await expectRead(page, 200, 3_000);
  await nextPaint(page);
  expect(held).toHaveLength(8);
});

test("Read all reads the rest, and each trace once", async ({ page }) => {
  const traces = await inventRuns(page, 230);
  await enterDemo(page, spikeRoute());
  await expectRead(page, 200, 230);
  await button(page, "Read all").click();
  await expectRead(page, 230);
  expect([traces.length, new Set(traces).size]).toEqual([230, 230]);
});

test("a list that is not whole says so", async ({ page }) => {
  await rewrite(page, RUN_LIST, (list) => Object.assign(list, { nextPageToken: "same", totalCount: 10_150 }));
  await holdRequests(page, TRACE);
  await enterDemo(page, spikeRoute());
  await expect(page.getByText(/Only the latest \d+ of 10,150 runs are counted/)).toBeVisible();
});

test("an export waits out a rate limit, and lacks no name", async ({ page, guard }) => {
  guard.expectFailedRequests("/participants/");
  let limited = true;
  await page.route(/\/participants\/[^/]+$/, (route) =>
    limited ? route.fulfill({ status: 429, headers: { "retry-after": "1" } }) : route.fallback(),
  );
  await enterDemo(page, spikeRoute());
  const downloading = page.waitForEvent("download");
  await button(page, "Export CSV").click();
  await expect(page.getByText("rate limit slows the export")).toBeVisible();
  limited = false;
  const [, ...lines] = (await readFile(await (await downloading).path(), "utf8")).trim().split("\n");
  expect(lines.length).toBeGreaterThan(1);
  expect(lines.filter((line) => line.split(",")[1] === "")).toEqual([]);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a rate limit slows the reading, and loses no trace", async ({ page, guard }) => {
  guard.expectFailedRequests("/trace");
  let limited = true;
  await inventRuns(page, 12, () => (limited ? { status: 429, headers: { "retry-after": "1" } } : "No answer"));
  await enterDemo(page, spikeRoute());
  await expect(page.getByText("rate limit slows the reading")).toBeVisible();
  const { held, release } = await holdRequests(page, TRACE);
  await expect.poll(() => held.length).toBe(1);
  await nextPaint(page);
  expect(held).toHaveLength(1);
  limited = false;
  release();
  await expectRead(page, 12);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("traces with no cause have rows of their own, and one that fails can be tried again", async ({ page, guard }) => {
  guard.expectFailedRequests("/trace");
  const answers = [{ status: 404 }, { status: 403 }, "", { status: 400 }, "<b>Too long</b>", "<b>Too long</b>"];
  await inventRuns(page, answers.length, (n) => answers[n]);
  await enterDemo(page, spikeRoute());
  await expect(page.getByRole("alert")).toContainText("Some traces could not be read");
  await expect(causes(page)).toHaveText([/<b>Too long<\/b>/, /not found/, /was refused/, /no error text/]);
  await expect(page.getByText("5 failed runs in 4 rows, and 1 not read.")).toBeVisible();
  await expect(page.getByText(/The chart counts \d+ errors, and 6 failed runs can be listed/)).toBeVisible();
  await expect(page.getByText("0 customers, and 6 runs with no customer")).toBeVisible();
  await expect(link(page, "Look at the days around them")).toHaveAttribute("href", new RegExp(`from=${daysAgo(12)}&`));

  answers[3] = "<b>Too long</b>";
  await button(page, "Try again").click();
  await expectRead(page, 6);
  expect(await numbers(causes(page), "Runs")).toEqual([3, 1, 1, 1]);
});

test("the page has its loading, failed, empty and refused states", async ({ page, demo, guard }) => {
  guard.expectFailedRequests(RUN_LIST);
  const { release } = await holdRequests(page, RUN_LIST);
  await demo.addFault({ path: "executionRecords", fault: "forbidden", times: 1 });
  await enterDemo(page, agentRoute(`failures?from=${daysAgo(17)}&to=${daysAgo(16)}`));
  await expect(page.getByRole("status", { name: "Loading" })).toBeVisible();
  release();
  await expect(page.getByRole("alert")).toContainText("scope");
  await button(page, "Try again").click();
  await expect(page.getByText("No failed runs to list")).toBeVisible();
  await goTo(page, agentRoute("failures?kind=models"));
  await expect(page.getByRole("alert")).toContainText("runs or tools");
});

test("Reliability says when nothing changed, when there are too few runs, and what is broken", async ({
  page,
  demo,
}) => {
  await enterDemo(page, agentRoute(`reliability?from=${daysAgo(16)}&to=${daysAgo(10)}`));
  await expect(page.getByText(/^Errors did not clearly change within this window: /)).toBeVisible();
  await expect(page.getByText("Mend it in the Fruxon console")).toHaveCount(0);
  await goTo(page, agentRoute("reliability", "wholesale-desk"));
  await expect(page.getByText(/^There are too few runs to tell a change/)).toBeVisible();

  await demo.setHealth({ agent: "gear-advisor", of: "model", health: "INVALID_API_KEY" });
  await demo.spendBudget({ agent: "gear-advisor" });
  await goTo(page, agentRoute("reliability", "gear-advisor"));
  await expect(page.getByText(/^The model key .* is not accepted\./)).toBeVisible();
  await expect(page.getByText(/^The credential “Catalogue” needs a new sign-in\./)).toBeVisible();
  await expect(page.getByText("The daily test budget is spent")).toBeVisible();
});
