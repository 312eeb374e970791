// Answers that the API may give besides the usual ones.

import { SERIES, readApi, rewrite } from "./support/api.js";
import { agentRoute, button, connect, enterDemo, figure, goTo, select } from "./support/app.js";
import { expect, test } from "./support/fixtures.js";

const RUN = /\/executionRecords\/[^/?]+$/;

async function failedRun(demo) {
  const { items } = await readApi(demo, "agents/order-support/executionRecords?status=FAILED&pageSize=100");
  return items.find((run) => run.destinations);
}

test("a series' durations can be strings", async ({ page }) => {
  await rewrite(page, SERIES, ({ points }) => points.forEach((point) => (point.avgDurationMs = "1250.5")));
  await enterDemo(page, agentRoute("reliability"));
  await expect(figure(page, "Average duration").first()).toHaveText("1.25 s");
});

test("a 403 names a scope only where the server says that one is lacking", async ({ page, guard }) => {
  guard.expectFailedRequests(SERIES);
  let json = { detail: "Not a member" };
  await page.route(SERIES, (route) => route.fulfill({ status: 403, json }));
  await enterDemo(page, agentRoute("reliability"));
  const alert = page.getByRole("alert").filter({ hasText: "Could not load the charts" });
  await expect(alert).toContainText("Not a member");
  await expect(alert).not.toContainText("scope");

  json = { error: "insufficient_scope" };
  await button(alert, "Try again").click();
  await expect(alert).toContainText("needs the executions:read scope");
});

test("the revisions come from the history after a 404", async ({ page, guard }) => {
  guard.expectFailedRequests(/\/revisions\?/);
  await page.route(/\/revisions\?/, (route) => route.fulfill({ status: 404 }));
  await page.route(/\/history\?/, (route) =>
    route.fulfill({ json: { items: [{ agentRevision: 6, comment: "Old" }] } }),
  );
  await enterDemo(page, agentRoute("reliability"));
  await expect(select(page, "Revision").getByRole("option")).toHaveText(["All", "6: Old"]);
});

test("an unknown workspace is named as the cause", async ({ page, guard }) => {
  guard.expectFailedRequests("auth/health");
  await page.goto("/");
  await connect(page, { workspace: "dmeo" });
  await expect(page.getByRole("alert")).toContainText("There is no workspace “dmeo”");
});

test("a run says why it was rejected, what it waits for, and that its reply may be lost", async ({ page, demo }) => {
  const { items } = await readApi(demo, "agents/order-support/executionRecords?status=COMPLETED");
  const cases = [
    [
      { status: "REJECTED", rejectionReason: "BUDGET_EXCEEDED", rejectionDetail: "$5 is spent." },
      /budget.*\$5 is spent/,
    ],
    [{ status: "WAITING_FOR_ASYNC", waitingFor: { kind: "APPROVAL" } }, "waiting for: approval"],
    [{ deliveryStatus: "BOUNCED" }, /may not have got the reply.*bounced/],
  ];
  await rewrite(page, RUN, (run) => Object.assign(run, cases[items.findIndex(({ id }) => id === run.id)][0]));
  await enterDemo(page);
  for (const [index, [, said]] of cases.entries()) {
    await goTo(page, agentRoute(`runs/${items[index].id}`));
    await expect(page.getByText(said)).toBeVisible();
  }
});

test("a scheduled run is not given a customer's turn", async ({ page, demo }) => {
  await rewrite(page, RUN, (run) => (run.trigger = { kind: "SCHEDULER" }));
  await rewrite(page, /\/messages\?/, ({ items }) => items.forEach((row) => delete row.executionRecordId));
  await enterDemo(page, agentRoute(`runs/${(await failedRun(demo)).id}`));
  await button(page, "Open conversation").click();
  await expect(page.getByRole("alert")).toContainText("No customer turn started this run");
});

test("a test run is not given the customer's real turn", async ({ page, demo }) => {
  const run = await failedRun(demo);
  await rewrite(page, /\/executionRecords\?/, (list, { searchParams }) => {
    list.items = searchParams.get("origin") === "TEST" ? [run] : [];
  });
  await rewrite(page, /\/messages\?/, ({ items }) => items.forEach((row) => delete row.executionRecordId));
  await enterDemo(page, agentRoute(`runs/${run.id}`));
  await button(page, "Open conversation").click();
  await expect(page.getByRole("alert")).toContainText("No conversation was found for this run. It is a test run");
});
