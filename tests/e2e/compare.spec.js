// Reading the workbench's results: diffs, counts, marks and the report.

import { button, forkPanel, popover } from "./support/app.js";
import { jumpClock } from "./support/clock.js";
import { expect, test } from "./support/fixtures.js";
import {
  attempt,
  attempts,
  chooseDiff,
  endingIn,
  exactText,
  expectReplies,
  listForks,
  openFork,
  radio,
  rows,
  send,
  side,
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

test("a reply is compared by its new words, side by side, inline, or with no diff", async ({ page, demo }) => {
  await demo.halfMendDraft();
  await openFork(page, rows.wrongAnswer);
  await sendInOrder(page, "Draft", 1);
  const card = attempt(page, "Draft 1");
  const removed = card.getByRole("deletion").filter({ hasText: "30" });
  const added = card.getByRole("insertion").filter({ hasText: "60" });
  const shared = card.getByText("your order arrived 41 days ago");
  await expect(added).toBeVisible();
  await expect(removed).toHaveCount(0);

  await chooseDiff(page, "Side by side");
  await expect(shared).toHaveCount(2);
  const [left, right] = [await removed.boundingBox(), await added.boundingBox()];
  expect(left.x + left.width).toBeLessThan(right.x);

  await chooseDiff(page, "Inline");
  await expect(shared).toHaveCount(1);
  await expect(removed).toHaveCSS("text-decoration-line", "line-through");
  const [before, after] = [await removed.boundingBox(), await added.boundingBox()];
  expect(after.x - before.x - before.width, "room between a removed word and the added one").toBeGreaterThan(2);

  await chooseDiff(page, "No diff");
  await expect(removed.or(added)).toHaveCount(0);
  await expect(card.getByRole("strong")).toHaveText(["60 days"]);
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
    await chooseDiff(page, "Inline");
    const card = attempt(page, "Draft 1");
    await expect(card.getByRole("insertion").filter({ hasText: added })).toHaveCSS("direction", direction);
    await expect(card).toHaveCSS("direction", "ltr");
    await expect(card).toContainText(kept);
    const marked = (await changed(card, "insertion")) + (await changed(card, "deletion"));
    expect(marked).not.toContain(kept);
    expect(marked, "a piece of a joined emoji").not.toMatch(/\u200d|👨|👩|👧/u);
  });
}

test("tools are compared with the original's, or with another attempt's", async ({ page, demo }) => {
  await demo.halfMendDraft();
  await openFork(page, rows.wrongAnswer);
  await sendInOrder(page, "Draft", 5);
  await expect(attempt(page, "Draft 1")).toContainText(
    /Tools against the original:\s*Added\s*policies\.get_return_policy/,
  );

  await popover(page, "Diff");
  await page.getByRole("combobox", { name: "Compare with" }).selectOption({ label: "Draft 1" });
  await expect(attempt(page, "Draft 4")).toContainText(/Tools against Draft 1.*Missing\s*policies\.get_return_policy/);
  await expect(attempt(page, "Draft 5")).toContainText(/Tools against Draft 1.*In a different order/);
  await chooseDiff(page, "Inline");
  expect(await changed(attempt(page, "Draft 2"), "deletion")).toContain("Good news");

  await button(page, "Hide the panel").click();
  await button(await listForks(page), "Show").click();
  await popover(page, "Diff");
  await expect(radio(page, "Inline")).toBeChecked();
  await expect(attempt(page, "Draft 4")).toContainText("Tools against Draft 1");
});

test("a trace that is gone is not taken for a run without tools", async ({ page, guard }) => {
  guard.expectFailedRequests("/trace");
  await page.route(endingIn("/trace"), (route) => route.fulfill({ status: 404, json: { title: "Not found" } }));
  await openFork(page, rows.wrongAnswer);
  await sendInOrder(page, "Deployed", 1);
  await expect(forkPanel(page)).toContainText("This run's trace is gone");
  await expect(attempt(page)).toContainText("cannot be compared");
  await expect(forkPanel(page)).not.toContainText(/no tool|Added/i);
});

test("where the original left no reply, the attempts are compared with each other", async ({ page }) => {
  await openFork(page, rows.awaitingApproval);
  await expect(forkPanel(page).getByRole("group", { name: "Original" })).toContainText(/waiting for an approval/);
  await expect(forkPanel(page)).not.toContainText(/silent|failed/);
  await send(page, { each: 2 });
  await chooseDiff(page, "Side by side");
  await button(attempt(page), "Approve").click();
  await expectReplies(page, 1);
  await button(attempt(page, "Deployed 2"), "Reject").click();
  await expectReplies(page, 2);
  await expect(attempt(page, "Deployed 2")).toContainText(/Deployed 1\s*I have refunded.*A refund of this size/s);
  await expect(attempt(page, "Deployed 2")).toContainText("The two share little, so both are shown plainly.");
  await expect(attempts(page).getByRole("insertion")).toHaveCount(0);
});

for (const [outcome, row, counts] of [
  ["silence", rows.silent, "0 of 2 replied, 2 silent"],
  ["failures", rows.failing, "0 of 2 replied, 2 failed"],
  ["writes", rows.twoRefunds, "0 of 2 replied, 2 unfinished · 4 writes asked for"],
]) {
  test(`a side counts its ${outcome}`, async ({ page }) => {
    await openFork(page, row);
    await send(page, { each: 2 });
    await expect(side(page, "Deployed")).toContainText(counts);
  });
}

test("the time to reply leaves out the wait for approval", async ({ page }) => {
  await page.clock.install();
  await openFork(page, rows.refund);
  await send(page);
  await expect(button(page, "Approve")).toBeEnabled();
  await jumpClock(page, "10:00");
  await button(page, "Reject").click();
  await expectReplies(page, 1);
  await attempt(page).getByText("Steps and timings").click();
  await expect(attempt(page).getByText(/ to reply$/)).toHaveText(/^(\d+ ms|\d(\.\d+)? s) to reply$/);
});

test("attempts that did the same share a card and a mark", async ({ page, demo }) => {
  await page.setViewportSize({ width: 1440, height: 900 });
  await demo.mendDraft();
  await openFork(page, rows.wrongAnswer);
  await send(page, { side: "Both", each: 5 });
  await expectReplies(page, 10);
  const [deployed, draft] = [side(page, "Deployed"), side(page, "Draft")];
  await expect(deployed).toContainText("5 of 5 replied");
  const [left, right] = [await deployed.boundingBox(), await draft.boundingBox()];
  expect([right.y, right.x > left.x + left.width]).toEqual([left.y, true]);

  const merged = deployed.getByRole("group").filter({ has: exactText(page, "2 of 5") });
  await button(merged, "Bad").click();
  await expect(deployed).toContainText("0 of 5 good (3 not marked)");
  await merged.getByText("Steps and timings").click();
  await expect(merged.getByText(/ to reply$/)).toHaveCount(2);
  await expect(forkPanel(page)).not.toContainText(/fixed/i);

  await button(page, "Widen").click();
  expect((await forkPanel(page).boundingBox()).width).toBe(1440);
});

test("ten attempts with three different replies fit a 1440 × 900 window", async ({ page }) => {
  await page.setViewportSize({ width: 1440, height: 900 });
  // The demo words its answer in more ways than three, so the streams are played from here.
  const replies = ["I'm sorry, Maya.", "Sorry, Maya.", "Good news, Maya."].map(
    (opening) => `${opening} The return window is **30 days** from delivery, and your order arrived 41 days ago.`,
  );
  await page.addInitScript((replies) => {
    const [realFetch, streams] = [window.fetch, new Map()];
    let turns = 0;
    window.fetch = async (request, ...options) => {
      const [, session, call] = request.url?.match(/sessions\/([^/]+)\/(stream|turns)$/) ?? [];
      if (!call) return realFetch(request, ...options);
      if (call === "stream") {
        const body = new ReadableStream({ start: (stream) => void streams.set(session, stream) });
        return new Response(body, { headers: { "content-type": "text/event-stream" } });
      }
      const frames = [
        ["REPLY", replies[turns++ % 3]],
        ["TURN_COMPLETE", "replied"],
      ];
      const text = frames.map(([kind, text]) => `data: ${JSON.stringify({ kind, text })}\n\n`).join("");
      streams.get(session).enqueue(new TextEncoder().encode(text));
      return new Response(null, { status: 202 });
    };
  }, replies);
  await openFork(page, rows.wrongAnswer);
  await send(page, { side: "Both", each: 5 });
  await expectReplies(page, 10);
  for (const card of await attempts(page).all()) await expect(card).toBeInViewport({ ratio: 1 });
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
  // Opening the comparison asks for the draft's prompt only once the draft is known.
  await radio(page, "Draft").check();
  await page.getByText("What changed in the prompt").click();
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
  expect(report).toMatch(
    /^# Draft: 1 of 1 good\. Deployed: 1 of 1 replied\.\n\n- Draft \(version 4, based on revision 6\)/,
  );
  for (const part of [
    `<${demo.url}/#/demo/agents/order-support/topics/wrong-return-window?message=1004>`,
    "It was a present and it's too small.",
    "## Original (revision 6)",
    `\`\`\`\`text\n${text}\n\`\`\`\``,
    "### Deployed 1: replied\n",
    "### Draft 1: replied, marked good",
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
  await expect(page.getByRole("dialog").getByRole("textbox")).toHaveValue(/^# Deployed: 1 of 1 replied/);
});
