// Answers that the API may give besides the usual ones.

import { readApi, rewrite } from "./support/api.js";
import { agentRoute, connect, enterDemo, goTo, select } from "./support/app.js";
import { expect, test } from "./support/fixtures.js";

const RUN = /\/executionRecords\/[^/?]+$/;

test("the revisions come from the history after a 404", async ({ page, guard }) => {
  guard.expectFailedRequests(/\/revisions\?/);
  await page.route(/\/revisions\?/, (route) => route.fulfill({ status: 404 }));
  await page.route(/\/history\?/, (route) =>
    route.fulfill({ json: { items: [{ agentRevision: 6, comment: "Old" }] } }),
  );
  await enterDemo(page, agentRoute("reliability"));
  await expect(select(page, "Revision").getByRole("option")).toHaveText(["All revisions", "Revision 6: Old"]);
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
