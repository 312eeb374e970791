// Several forks at once, and which tab they belong to.

import { agentRoute, button, customerMessage, forkAt, forkPanel, goTo, message } from "./support/app.js";
import { expect, test } from "./support/fixtures.js";
import {
  attempt,
  calls,
  confirm,
  expectLog,
  expectReplies,
  forkButton,
  heldWrites,
  holdRefund,
  listForks,
  openConversation,
  openFork,
  received,
  reload,
  rows,
  send,
  openForksButton,
} from "./support/fork.js";

const otherAgentsRow = { agent: "billing-help", topic: "charged-twice", message: "3002" };

async function forkElsewhere(page, row) {
  await goTo(page, agentRoute(`topics/${row.topic}?message=${row.message}`, row.agent));
  await forkAt(page, row.message);
}

/** A new tab with a copy of this one's storage, as the browser's Duplicate makes. */
async function duplicate(page) {
  const [copy] = await Promise.all([page.waitForEvent("popup"), page.evaluate(() => void window.open(location.href))]);
  return copy;
}

test("forks of two agents stay open across a reload, and the one that waits shows on every page", async ({
  page,
  demo,
}) => {
  await holdRefund(page);
  await expect(message(page, rows.refund.message)).toContainText("Fork open, waiting for you");
  await forkElsewhere(page, otherAgentsRow);
  await reload(page);
  await expect(page.getByText("1 held write waiting for your answer")).toBeVisible();
  await expect(openForksButton(page)).toContainText("1 waiting");

  const entries = await listForks(page);
  await expect(entries).toContainText([
    /Waiting for you: 1 held write.*order-support/,
    /Nothing sent yet.*billing-help/,
  ]);
  await button(entries.first(), "Show").click();
  await button(heldWrites(page), "Approve").click();
  await expectReplies(page, 1);
  await expectLog(demo, { writes: 1, closedSessions: 0 });
});

test("the eleventh fork is refused until one is discarded", async ({ page, demo }) => {
  const messages = ["1001", "1002", "1003", "1004", "1005", "1006"].map((message) => ({
    ...rows.wrongAnswer,
    message,
  }));
  await openConversation(page, messages[0]);
  const others = [rows.refund, rows.twoRefunds, rows.consult, otherAgentsRow];
  for (const row of [...messages, ...others]) await forkElsewhere(page, row);
  await goTo(page, agentRoute(`topics/${rows.silent.topic}`));
  await forkButton(page, rows.silent).click();
  await expect(page.getByRole("alert")).toContainText("10 forks are open, which is the most.");
  expect(await received(demo, calls.fork)).toHaveLength(10);

  await button((await listForks(page)).first(), "Discard").click();
  await button(page, "Close").click();
  await expect(page.getByRole("alert")).toHaveCount(0);
  await forkAt(page, rows.silent.message);
});

test("Switch workspace asks first, and cleans up every fork", async ({ page, demo }) => {
  await holdRefund(page);
  await forkElsewhere(page, rows.twoRefunds);
  await send(page);
  await expectLog(demo, { pendingApprovals: 3 });
  await goTo(page, "/other/agents");
  await button(page, "Switch workspace").click();
  await expect(page.getByRole("dialog")).toContainText("2 open forks");
  await confirm(page, "Discard and disconnect");
  await expectLog(demo, { writes: 0, pendingApprovals: 0, closedSessions: 2, openStreams: 0 });
});

test("a duplicated tab cannot answer until the first has closed", async ({ page }) => {
  await holdRefund(page);
  const copy = await duplicate(page);
  await expect(copy.getByText("Its forks are open in another tab")).toBeVisible();
  await expect(forkPanel(copy)).toHaveCount(0);

  await page.close();
  await button(copy, "Check again").click();
  await button(heldWrites(copy), "Approve").click();
  await expect(copy.getByRole("dialog")).toContainText("may have made a write");
});

test("without Web Locks, the second of two tabs to approve is asked first", async ({ page, context, demo }) => {
  await context.addInitScript(() => delete Navigator.prototype.locks);
  await openFork(page, rows.refund);
  await send(page, { each: 2 });
  await expect(heldWrites(page)).toHaveCount(2);
  // The held writes are stored a moment after they come.
  await customerMessage(page).fill("Stored");
  await page.waitForFunction(() => sessionStorage.getItem("retake.fork").includes("Stored"));
  const copy = await duplicate(page);
  await expect(button(attempt(copy, "Deployed 2"), "Approve")).toBeEnabled();

  await button(attempt(page), "Approve").click();
  await expectLog(demo, { writes: 1 });
  await button(attempt(copy, "Deployed 2"), "Approve").click();
  await expect(copy.getByRole("dialog")).toContainText("Deployed 1 already ran this tool.");
  await expectLog(demo, { writes: 1, pendingApprovals: 1 });
});

test("a frame lists its open forks too", async ({ page }) => {
  await page.goto(`/host/#${agentRoute("topics/wrong-return-window")}`);
  const app = page.frameLocator("iframe");
  await forkAt(app, rows.wrongAnswer.message);
  await expect(await listForks(app)).toContainText([/It was a present.*Nothing sent yet/]);
});
