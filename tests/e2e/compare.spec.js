// Reading the workbench's results: diffs, counts, marks and the report.

import { button, forkPanel } from "./support/app.js";
import { expect, test } from "./support/fixtures.js";
import {
  attempt,
  attempts,
  endingIn,
  exactText,
  expectReplies,
  expectState,
  openFork,
  radio,
  rows,
  send,
} from "./support/fork.js";

/** Runs attempts one after another, since the demo hands out its replies in the order in which turns arrive. */
async function sendInOrder(page, side, count) {
  const before = await attempts(page).count();
  for (let sent = 1; sent <= count; sent++) {
    await send(page, { side });
    await expectReplies(page, before + sent);
  }
}

const changed = async (card, role) => (await card.getByRole(role).allTextContents()).join("|");
const summaryRow = (page, side) => page.getByRole("table", { name: "Summary" }).getByRole("row", { name: side });

test("a reply is compared side by side, inline, or with no diff", async ({ page, demo }) => {
  await demo.halfMendDraft();
  await openFork(page, rows.wrongAnswer);
  await sendInOrder(page, "Draft", 1);
  const card = attempt(page, "Draft 1");
  const removed = card.getByRole("deletion").filter({ hasText: "30" });
  const added = card.getByRole("insertion").filter({ hasText: "60" });
  const shared = card.getByText("your order arrived 41 days ago");
  await expect(shared).toHaveCount(2);
  const [left, right] = [await removed.boundingBox(), await added.boundingBox()];
  expect(left.x + left.width).toBeLessThan(right.x);

  await radio(page, "Inline").check();
  await expect(shared).toHaveCount(1);
  await expect(removed).toHaveCSS("text-decoration-line", "line-through");
  await expect(added).toBeVisible();

  await radio(page, "No diff").check();
  await expect(removed.or(added)).toHaveCount(0);
  await expect(card.getByRole("strong")).toHaveText(["30 days", "60 days"]);
});

for (const { script, message, added, kept, direction } of [
  { script: "Hebrew", message: "2002", added: "מאוד", kept: "העיכוב", direction: "rtl" },
  { script: "Japanese", message: "2004", added: "あさって", kept: "かしこまりました", direction: "ltr" },
  { script: "emoji", message: "2006", added: "🌲", kept: "👨‍👩‍👧", direction: "ltr" },
]) {
  test(`a diff in ${script} marks only what changed`, async ({ page }) => {
    await openFork(page, { topic: "languages", message });
    await expect(page.getByRole("textbox", { name: "Customer message" })).toHaveCSS("direction", direction);
    await sendInOrder(page, "Draft", 1);
    await radio(page, "Inline").check();
    const card = attempt(page, "Draft 1");
    await expect(card.getByRole("insertion").filter({ hasText: added })).toHaveCSS("direction", direction);
    await expect(card).toHaveCSS("direction", "ltr");
    await expect(card).toContainText(kept);
    const marked = (await changed(card, "insertion")) + (await changed(card, "deletion"));
    expect(marked).not.toContain(kept);
    expect(marked, "a piece of a joined emoji").not.toMatch(/\u200d|👨|👩|👧/u);
  });
}

test("tools are compared with production's, or with another attempt's", async ({ page, demo }) => {
  await demo.halfMendDraft();
  await openFork(page, rows.wrongAnswer);
  await sendInOrder(page, "Draft", 5);
  await expect(attempt(page, "Draft 1")).toContainText(
    /Tools against production, by name only:\s*Same\s*orders\.get_order\s*Added\s*policies\.get_return_policy/,
  );

  await page.getByRole("combobox", { name: "Compare with" }).selectOption({ label: "Draft 1" });
  await expect(attempt(page, "Draft 4")).toContainText(/Tools against Draft 1.*Missing\s*policies\.get_return_policy/);
  await expect(attempt(page, "Draft 5")).toContainText(/Tools against Draft 1.*Other order/);
  expect(await changed(attempt(page, "Draft 2"), "deletion")).toContain("Good news");
});

test("a trace that is gone is not taken for a run without tools", async ({ page, guard }) => {
  guard.expectFailedRequests("/trace");
  await page.route(endingIn("/trace"), (route) => route.fulfill({ status: 404, json: { title: "Not found" } }));
  await openFork(page, rows.wrongAnswer);
  await sendInOrder(page, "Deployed", 1);
  await expect(forkPanel(page)).toContainText("This run's trace is gone");
  await expect(attempt(page)).toContainText("the tool calls cannot be compared");
  await expect(forkPanel(page)).not.toContainText(/no tool|Added/i);
});

test("where production left no reply, the attempts are compared with each other", async ({ page }) => {
  await openFork(page, rows.awaitingApproval);
  await send(page, { each: 2 });
  await button(attempt(page), "Approve").click();
  await expectReplies(page, 1);
  await button(attempt(page, "Deployed 2"), "Reject").click();
  await expectReplies(page, 2);
  await expect(attempt(page, "Deployed 2")).toContainText(/Deployed 1\s*I have refunded.*A refund of this size/s);
  await expect(attempt(page, "Deployed 2")).toContainText("The two share little, so both are shown plainly.");
  await expect(attempts(page).getByRole("insertion")).toHaveCount(0);
});

for (const [outcome, row, state, cells] of [
  ["silence", rows.silent, "No reply", ["0 of 2", "2 of 2", "0 of 2", "0 of 2", "0"]],
  ["failures", rows.failing, "Failed", ["0 of 2", "0 of 2", "2 of 2", "0 of 2", "0"]],
  ["writes", rows.twoRefunds, "Waiting for you", ["0 of 2", "0 of 2", "0 of 2", "0 of 2", "4"]],
]) {
  test(`the summary counts ${outcome}`, async ({ page }) => {
    await openFork(page, row);
    await send(page, { each: 2 });
    await expectState(attempt(page, "Deployed 2"), state);
    await expect(summaryRow(page, "Deployed").getByRole("cell")).toContainText(cells);
  });
}

test("the time to reply leaves out the wait for approval", async ({ page }) => {
  await page.clock.install();
  await openFork(page, rows.refund);
  await send(page);
  await expect(button(page, "Approve")).toBeEnabled();
  await page.clock.fastForward("10:00");
  await button(page, "Reject").click();
  await expectReplies(page, 1);
  await expect(summaryRow(page, "Deployed").getByRole("cell").last()).toHaveText(/^(\d+ ms|\d\d?(\.\d+)? s)$/);
});

test("identical replies are grouped, and marks are counted for each side", async ({ page, demo }) => {
  await demo.halfMendDraft();
  await openFork(page, rows.wrongAnswer);
  await send(page, { side: "Both", each: 3 });
  await expectReplies(page, 6);
  await expect(summaryRow(page, "Draft").getByRole("cell")).toContainText(["3 of 3", "0 of 3", "0 of 3", "0 of 3"]);
  // Two of the draft's three replies are the same. Which two depends on the order in which the turns arrive.
  const twins = /Draft \d, Draft \d/;
  const [first, second] = (await page.getByText(/^Identical replies/).filter({ hasText: twins }).textContent())
    .match(twins)[0]
    .split(", ");
  const twin = attempt(page, second);
  await expect(twin).not.toContainText("Good news");
  await twin.getByText(`The same reply as ${first}`).click();
  await expect(twin).toContainText("Good news");

  for (const number of [1, 2, 3]) {
    await button(attempt(page, `Deployed ${number}`), "Bad").click();
    await button(attempt(page, `Draft ${number}`), "Good").click();
  }
  await expect(exactText(page, "Marked draft: 3 of 3 good, deployed: 0 of 3 good")).toBeVisible();
  await button(twin, "Good").click();
  await expect(button(twin, "Good")).toHaveAttribute("aria-pressed", "false");
  await expect(forkPanel(page)).toContainText("draft: 2 of 3 good (1 not marked)");
  await expect(forkPanel(page)).not.toContainText(/fixed/i);
});

test("the prompt's changes are shown by block", async ({ page, demo }) => {
  await demo.halfMendDraft();
  await openFork(page, rows.wrongAnswer);
  await page.getByText("What changed in the prompt").click();
  await expect(forkPanel(page)).toContainText("Revision 6 ran the original and is still deployed.");

  await radio(page, "Draft").check();
  await expect(forkPanel(page)).toContainText("Revision 6 against your draft");
  await expect(forkPanel(page)).toContainText(/Identity\s*Same/);
  expect(await changed(forkPanel(page), "insertion")).toContain("get_return_policy");
  expect(await changed(forkPanel(page), "deletion")).toContain("30 days");
});

test("a block that comes without its text is compared by length", async ({ page }) => {
  await openFork(page, { agent: "gear-advisor", topic: "first-tent", message: "4002" });
  await page.getByText("What changed in the prompt").click();
  await radio(page, "Draft").check();
  await expect(forkPanel(page)).toContainText("compared by length only: 190 characters before, 217 now");
});

test("the report has the link, texts, tools and marks, and never the token", async ({ page, context, demo }) => {
  await demo.halfMendDraft();
  const [token, text] = ["demo-session-secret", "Return it?\n```\n# Not a heading"];
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await openFork(page, rows.wrongAnswer, token);
  await send(page, { side: "Both", text });
  await expectReplies(page, 2);
  await button(attempt(page, "Draft 1"), "Good").click();
  await button(page, "Copy report").click();
  await expect(button(forkPanel(page), "Copied")).toBeVisible();

  const report = await page.evaluate(() => navigator.clipboard.readText());
  for (const part of [
    `<${demo.url}/#/demo/agents/order-support/topics/wrong-return-window?message=1004>`,
    "It was a present and it's too small.",
    "## Original (revision 6)",
    `\`\`\`\`text\n${text}\n\`\`\`\``,
    "### Deployed 1\n",
    "### Draft 1, marked good",
    "Tools: `orders.get_order`, `policies.get_return_policy`",
    "Good news, Maya",
  ]) {
    expect(report).toContain(part);
  }
  expect(report).not.toContain(token);
});

test("without a clipboard, the report is shown to be copied by hand", async ({ page }) => {
  await page.addInitScript(() => delete Navigator.prototype.clipboard);
  await openFork(page, rows.wrongAnswer);
  await send(page);
  await expectReplies(page, 1);
  await button(page, "Copy report").click();
  await expect(page.getByRole("dialog").getByRole("textbox")).toHaveValue(/^# Fork of a conversation/);
});
