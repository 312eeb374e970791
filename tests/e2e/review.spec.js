// The Review tab: its table, its two queues, marks, and the ways on to a fork and to cases.

import { readFile } from "node:fs/promises";
import { readApi, requestsFor, rewrite } from "./support/api.js";
import { agentRoute, button, connect, enterDemo, forkPanel, goTo, link, routeQuery, rowsOf } from "./support/app.js";
import { expect, test } from "./support/fixtures.js";

const items = (page) => page.locator("article[data-run-id]");
const current = (page) => page.locator("article.current");
const runIdOf = (item) => item.getAttribute("data-run-id");
const choose = (page, list) => page.getByRole("radio", { name: list }).check();

async function openReview(page, query = "", token = "demo") {
  await page.goto(`/#${agentRoute(`review?${query}`)}`);
  await connect(page, { token });
  await expect(items(page).first().locator(".review-turn")).toBeAttached();
}

/** Presses a key once the current turn has been read. */
async function press(page, key) {
  await expect(current(page).locator(".review-turn")).toBeVisible();
  await page.keyboard.press(key);
}

test("a wrong amount is seen in the queue, marked bad, and forked with checks on offer", async ({ page, demo }) => {
  await enterDemo(page, agentRoute("reliability"));
  await link(page, "Review").click();
  const { tools } = await readApi(demo, "agents/order-support/toolUsage");
  const refunds = tools.find(({ toolKey }) => toolKey === "payments.issue_refund").invocations;
  await expect(rowsOf(page, "Actions")).toHaveCount(4);
  const row = rowsOf(page, "Actions").filter({ hasText: "Issue refund" });
  await expect(row.getByRole("cell").nth(1)).toHaveText(String(refunds));
  await row.click();
  expect(routeQuery(page).tool).toBe("payments.issue_refund");

  const wrong = items(page).filter({ hasText: "Yes, €18.50 is right." }).first();
  await expect(wrong).toContainText(
    /The agent had said.*€18\.50.*The customer answered.*amount\s*50\.50.*The agent replied/s,
  );
  const id = await runIdOf(wrong);
  await button(wrong, "Bad").click();
  await page.keyboard.type("Agreed to 18.50, got 50.50");
  await button(wrong, "Fork here").click();
  await expect(button(forkPanel(page), "Must not do “Issue refund”")).toBeVisible();
  expect((await requestsFor(demo, "/turns")).length).toBe(0);

  await page.goBack();
  const marked = page.locator(`[data-run-id="${id}"]`);
  await expect(marked).toBeInViewport();
  await expect(marked.getByRole("textbox")).toHaveValue("Agreed to 18.50, got 50.50");
  await marked.getByRole("textbox").press("Enter");
  await expect(marked).toHaveCount(0);
  await expect(page.getByText("1 of 1 reviewed was bad")).toBeVisible();
});

test("keys mark turns, which can be undone, seen again after a reload, and exported", async ({ page }) => {
  await openReview(page);
  await page.keyboard.press("g");
  await page.keyboard.press("j");
  const first = await runIdOf(current(page));
  await press(page, "g");
  await expect(current(page)).not.toHaveAttribute("data-run-id", first);
  await button(page, "Undo").click();
  await expect(current(page)).toHaveAttribute("data-run-id", first);
  await press(page, "g");
  await press(page, "b");
  await expect(current(page).getByRole("textbox")).toBeFocused();
  await page.keyboard.type("=just so, jk");
  await page.keyboard.press("Enter");
  await expect(page.getByText("1 of 2 reviewed was bad")).toBeVisible();

  await page.reload();
  await expect(items(page).first()).not.toHaveAttribute("data-run-id", first);
  await choose(page, "Reviewed");
  await expect(items(page)).toHaveCount(2);
  await expect(button(items(page).first(), "Good")).toHaveAttribute("aria-pressed", "true");
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export CSV").click()]);
  const lines = (await readFile(await download.path(), "utf8")).trim().split("\n");
  expect(lines).toHaveLength(3);
  expect(lines[2]).toContain(`,bad,"'=just so, jk",`);

  await button(page, "Delete these marks").click();
  await button(page.getByRole("dialog"), "Delete marks").click();
  await expect(page.getByText("No marks for this window")).toBeVisible();
});

test("good turns become cases, one at a time or all at once, and those pass on the deployed revision", async ({
  page,
}) => {
  await openReview(page, "tool=orders.update_address");
  await page.keyboard.press("j");
  await press(page, "g");
  await button(page, "Save as case").click();
  await expect(page.getByText("Saved 1 case.")).toBeVisible();
  await press(page, "g");
  await press(page, "g");
  await choose(page, "Reviewed");
  await button(page, "Save 3 good turns as cases").click();
  await expect(
    page.getByText(/Saved 2 cases.*checked only for its tool.*1 turn had such a case already/),
  ).toBeVisible();
  await link(page, "Show the cases").click();
  await button(page, "Run all").click();
  await expect(rowsOf(page, "Cases").filter({ hasText: /Update address at message.*Passes/s })).toHaveCount(3);
});

test("only the turns near the view are read and kept, by key and by scrolling", async ({ page, demo }) => {
  await openReview(page);
  await expect(page.locator(".review-turn")).toHaveCount(10);
  expect((await demo.log()).requests.length).toBeLessThanOrEqual(70);
  await page.keyboard.press("j");
  for (let turn = 0; turn < 20; turn++) await press(page, "j");
  await expect(current(page)).toBeInViewport();
  await expect(items(page)).toHaveCount(15);
  expect((await requestsFor(demo, "/trace")).length).toBeLessThanOrEqual(29);

  const last = await runIdOf(items(page).last());
  await page.keyboard.press("End");
  await expect(items(page).last()).not.toHaveAttribute("data-run-id", last);
  await expect(items(page)).toHaveCount(15);
  // The current turn has left the view, so a key must not mark it.
  await page.keyboard.press("g");
  await expect(page.getByText(/reviewed w/)).toHaveCount(0);
});

test("the sample has no turn with an action, and labels tell what became of a hand-off", async ({ page }) => {
  await openReview(page, "tool=system.escalate_to_human");
  await expect(items(page).first()).toContainText(/The hand-off is still waiting.*I want to talk to a person/s);
  await choose(page, "With no action");
  await expect(page.locator(".review-turn")).toHaveCount(10);
  await expect(items(page).locator(".action")).toHaveCount(0);
});

test("a run whose turn is not found is shown without it, and cannot be forked", async ({ page }) => {
  await rewrite(page, /\/topics\?participantId/, (topics) => void (topics.items = []));
  await openReview(page, "tool=orders.update_address");
  await expect(items(page).first()).toContainText(/It is shown without its turn.*Update address/s);
  await expect(button(items(page).first(), "Fork here")).toBeDisabled();
});

test("a tool of unknown kind can be picked, and a revision is not given the calls of all", async ({
  page,
  demo,
  guard,
}) => {
  guard.expectFailedRequests("/tools?");
  await openReview(page, "revision=6", "demo-no-tools");
  const row = rowsOf(page, "Actions").filter({ hasText: "orders.update_address" });
  await expect(row).toContainText("Not known whether it writes");
  await row.scrollIntoViewIfNeeded();
  const { totalCount } = await readApi(
    demo,
    "agents/order-support/executionRecords?agentRevision=6&tools=orders.update_address",
  );
  await expect(row.getByRole("cell").nth(1)).toHaveText(`${totalCount} or more`);
  await row.click();
  await expect(items(page).first().locator(".action")).toContainText("Heron Walk");
});

test("the chart says what it covers, and has no figures from before counting began", async ({ page }) => {
  await enterDemo(page, agentRoute("review?range=90d&revision=6"));
  const chart = page.getByRole("region", { name: /^Conversations/ });
  await expect(chart).toContainText(/covers all revisions.*Not counted before/s);
  await expect(chart.locator(".marker").first()).toBeAttached();
  await chart.getByRole("application").press("Home");
  await expect(chart.locator(".readout")).toContainText("had not begun to count");
  await chart.getByRole("application").press("End");
  await expect(chart.locator(".readout")).toContainText(/Conversations\s*\d+\s*Hand-offs/);
});

test("What changed and the watch compare actions, and a changed one leads to its turns", async ({ page }) => {
  await enterDemo(page, agentRoute("prompt"));
  const watch = page.getByRole("region", { name: "Since the last deploy" });
  await expect(watch).toContainText(/The average run took.*do not show a change in tool errors/s);

  await goTo(page, agentRoute("reliability"));
  const deploy = page.locator(".deploy").filter({ hasText: "Deploy of revision 5" });
  await deploy.scrollIntoViewIfNeeded();
  await expect(deploy).toContainText("runs with “Hand over to a person” rose");
  await link(deploy, "Hand over to a person").click();
  await expect(items(page).first()).toContainText(/Revision 5.*Hand-off/s);
});
