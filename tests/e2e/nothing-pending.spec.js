// No held write is forgotten when a tab closes or reloads, a token expires or the network goes.

import { agentRoute, button, connect, enterDemo, forkPanel } from "./support/app.js";
import { CLEAN } from "./support/cases.js";
import { expect, test } from "./support/fixtures.js";
import {
  advanceUntil,
  calls,
  confirm,
  discard,
  expectLog,
  heldWrites,
  holdRefund,
  openFork,
  received,
  reload,
  rows,
  send,
} from "./support/fork.js";

test("a new tab rejects what a closed one held, and leaves an open one's fork alone", async ({
  page,
  demo,
  context,
}) => {
  await context.clock.install();
  await holdRefund(page);
  const closing = await context.newPage();
  await openFork(closing, rows.refund);
  await send(closing, { each: 4 });
  await expectLog(demo, { pendingApprovals: 5 });
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toMatch(/9007199254741997|damaged tent/i);
  await closing.close();

  const next = await context.newPage();
  await enterDemo(next, agentRoute("runs"));
  const news = /had left 4 writes .*issue_refund.*now rejected/;
  await advanceUntil(next, next.getByText(news), 1_000);
  await expectLog(demo, { writes: 0, pendingApprovals: 1, openSessions: 1 });
  await expect(button(heldWrites(page), "Approve")).toBeEnabled();
});

test("Disconnect with an expired token promises nothing, and the next token rejects the write", async ({
  page,
  demo,
  guard,
}) => {
  guard.expectFailedRequests("status of 401");
  await page.clock.install();
  await holdRefund(page, "demo-session-first");
  await demo.expireToken("demo-session-first");
  await button(heldWrites(page), "Reject").click();
  await expect(page.getByLabel("Token")).toBeVisible();
  await button(page, "Disconnect").click();
  await expect(page.getByRole("dialog")).toContainText("held writes stay in the approval queue");
  await confirm(page, "Discard and disconnect");
  await expect(page.getByRole("alert")).toContainText("may still be in the approval queue");

  await connect(page, { token: "demo-session-second" });
  await advanceUntil(page, page.getByText(/had left 1 write .*now rejected/), 1_000);
  await expect(page.getByRole("alert")).toHaveCount(0);
  await expectLog(demo, CLEAN);
});

test("a Discard while offline is carried out once the browser is online", async ({ page, demo, context, guard }) => {
  guard.expectFailedRequests("ERR_INTERNET_DISCONNECTED");
  // The likely next screen may be on its way.
  guard.expectFailedScreens();
  await holdRefund(page);
  await context.setOffline(true);
  await discard(page);
  await expect(page.getByRole("alert")).toContainText("Retake tries again by itself");
  await context.setOffline(false);
  await expectLog(demo, CLEAN);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("no fork is made while the page unloads, and every sandbox is closed in the end", async ({ page, demo }) => {
  await openFork(page, { ...rows.slowTool, message: "2206" });
  await send(page, { side: "Both", each: 5 });
  await expect.poll(() => received(demo, calls.turn)).toHaveLength(4);
  // The turns end, and so free their streams, while the old page waits for the new one.
  await page.route(`${demo.url}/`, async (route) => {
    // The demo finishes only the tools that have begun, and a turn that has just arrived may not be that far.
    const finishTools = async () => {
      await demo.finishRunningTools();
      return (await demo.log()).pendingApprovals;
    };
    await expect.poll(finishTools).toHaveLength(4);
    await expectLog(demo, { pendingApprovals: 4, openStreams: 0 });
    await route.continue();
  });
  await reload(page);
  await expect(heldWrites(page)).toHaveCount(4);
  expect(await received(demo, calls.fork)).toHaveLength(4);

  await discard(page);
  await confirm(page, /Discard/);
  await expectLog(demo, CLEAN);
});

test("forks come back when their lock is granted late, and the tab is not called a copy", async ({ page }) => {
  await holdRefund(page);
  await page.addInitScript(() => {
    const request = navigator.locks.request.bind(navigator.locks);
    navigator.locks.request = async (...all) => {
      await new Promise((resolve) => setTimeout(resolve, 2_000));
      return request(...all);
    };
  });
  await reload(page);
  await expect(button(heldWrites(page), "Approve")).toBeEnabled();
  await expect(page.getByText("This tab is a copy")).toHaveCount(0);
});

test("a held refund warns that the real conversation made it one turn later", async ({ page }) => {
  await openFork(page, { ...rows.refund, message: "9007199254740994" });
  await send(page, { side: "Draft" });
  await expect(heldWrites(forkPanel(page))).toContainText("The real conversation made this same write in another turn");
});
