// Forking a row, sending its message, and the ways in which a turn ends.

import { agentRoute, button, customerMessage, enterDemo, forkAt, forkPanel } from "./support/app.js";
import { expect, test } from "./support/fixtures.js";
import {
  attempt,
  attemptsField,
  calls,
  confirm,
  delay,
  discard,
  endingIn,
  expectLog,
  expectReplies,
  expectState,
  forkButton,
  heldWrites,
  holdRefund,
  holding,
  openConversation,
  openFork,
  radio,
  received,
  rewrite,
  rows,
  send,
  sentTurns,
  visit,
} from "./support/fork.js";

test("a fork opens with safe defaults and sends nothing", async ({ page, demo }) => {
  await openFork(page, rows.wrongAnswer);
  await expect(customerMessage(page)).toHaveValue(/^It was a present .* return it\?$/);
  await expect(customerMessage(page)).toBeFocused();
  await expect(forkPanel(page)).toContainText(/2 turns copied · Original sent .*\d\d:\d\d/);
  await expect(forkPanel(page)).toContainText("Tools run for real, on today's data, unless a connection");
  await expect(holding(page)).toBeChecked();
  await expect(radio(page, "Deployed")).toBeChecked();
  await expect(attemptsField(page)).toHaveValue("1");
  expect(await sentTurns(demo)).toEqual([]);

  await page.keyboard.press("Escape");
  await expect(forkButton(page, rows.wrongAnswer)).toBeFocused();
});

test("ids and arguments above 2^53 keep their digits", async ({ page, demo }) => {
  await openFork(page, rows.refund);
  const [fork] = await received(demo, calls.fork);
  expect(fork.body).toMatch(/"anchorMessageId":9007199254740995[,}]/);
  await send(page);
  await expect(heldWrites(page)).toContainText(/paymentId\s*9007199254741997/);
});

for (const [name, prefillText, sent] of [
  ["its spaces", "Ida Moss (@ida) at 2026-05-02 09:30 UTC:\nTwo  spaces \nend", "Two  spaces \nend"],
  [
    "the line it replies to",
    "Ida at 2026-05-02 09:30:\n— mentions: @desk\n↳ replying to Tom\nyes",
    "↳ replying to Tom\nyes",
  ],
  ["a line that only resembles framing", "Come at 2026-05-02 09:30 AM:\nok?", "Come at 2026-05-02 09:30 AM:\nok?"],
]) {
  test(`the customer's text is sent with ${name}`, async ({ page, demo }) => {
    await rewrite(page, calls.fork, (fork) => ({ ...fork, prefillText }));
    await openFork(page, rows.wrongAnswer);
    await expect(customerMessage(page)).toHaveValue(sent);
    await send(page);
    await expect.poll(() => sentTurns(demo)).toMatchObject([{ text: sent }]);
  });
}

test("a double click on Fork here, Send or Approve makes one request", async ({ page, demo }) => {
  await openConversation(page, rows.refund);
  await forkButton(page, rows.refund).dblclick();
  await button(page, "Send").dblclick();
  await button(page, "Approve").dblclick();
  await expectReplies(page, 1);
  for (const call of [calls.fork, calls.turn, calls.respond]) expect(await received(demo, call), call).toHaveLength(1);
});

test("Enter sends nothing, even for an input method; Ctrl or Cmd with Enter sends", async ({ page, demo }) => {
  await openFork(page, rows.wrongAnswer);
  await customerMessage(page).fill("one");
  await customerMessage(page).press("Enter");
  for (const ctrlKey of [false, true]) {
    await customerMessage(page).dispatchEvent("keydown", { key: "Enter", isComposing: true, ctrlKey });
  }
  await customerMessage(page).pressSequentially("two");
  await customerMessage(page).press("Control+Enter");
  await expectReplies(page, 1);
  await customerMessage(page).fill("three");
  await customerMessage(page).press("Meta+Enter");
  await expectReplies(page, 2);
  expect(await sentTurns(demo)).toMatchObject([{ text: "one\ntwo" }, { text: "three" }]);
});

test("Enter held down on Send starts one run", async ({ page, demo }) => {
  await openFork(page, rows.wrongAnswer);
  await button(page, "Send").focus();
  await page.keyboard.down("Enter");
  await expectReplies(page, 1);
  for (let repeat = 0; repeat < 5; repeat++) await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  await expect(attempt(page, "Deployed 2")).toHaveCount(0);
  expect(await sentTurns(demo)).toHaveLength(1);
});

test("a blank message cannot be sent", async ({ page, demo }) => {
  await openFork(page, rows.wrongAnswer);
  await customerMessage(page).fill(" \n");
  await expect(button(page, "Send")).toBeDisabled();
  await customerMessage(page).press("Control+Enter");
  await send(page, { text: "Hello" });
  await expectReplies(page, 1);
  expect(await sentTurns(demo)).toMatchObject([{ text: "Hello" }]);
});

test("the turn waits for its stream, and the reply stands below the original", async ({ page, demo }) => {
  await openFork(page, rows.wrongAnswer);
  const stream = await delay(page, calls.stream);
  await send(page);
  await stream.arrived;
  await expectState(attempt(page), "Queued");
  expect(await sentTurns(demo)).toEqual([]);

  stream.release();
  await expectReplies(page, 1);
  await expect(attempt(page)).toContainText("orders.get_order");
  await expect(forkPanel(page).getByRole("group", { name: "Original" })).toContainText(
    "your order arrived 41 days ago",
  );
  await expect(attempt(page)).toContainText("your order was delivered 41 days ago");
  await expect(page.getByRole("status").filter({ hasText: "Deployed 1, turn 1: replied." })).toBeAttached();
  await expectLog(demo, { openStreams: 0 });
});

test("a read-only token sees why it cannot fork", async ({ page, demo }) => {
  await openConversation(page, rows.wrongAnswer, "demo-read-only");
  const fork = forkButton(page, rows.wrongAnswer);
  await expect(fork).toBeDisabled();
  await expect(fork).toHaveAccessibleDescription(/read-only.*agents:test/);
  await fork.press("Enter");
  await fork.press("f");
  await expect(page.getByText(/read-only/).filter({ visible: true })).toHaveCount(1);
  await expect(forkPanel(page)).toHaveCount(0);
  expect(await received(demo, calls.fork)).toEqual([]);
});

for (const [message, detail] of [
  ["1901", "No customer turn precedes this message"],
  ["1911", "a trigger or schedule started"],
]) {
  test(`a refused fork shows the server's reason: ${detail}`, async ({ page, guard }) => {
    guard.expectFailedRequests(calls.fork);
    await openConversation(page, { topic: "handover", message });
    await forkButton(page, { message }).click();
    await expect(forkPanel(page).getByRole("alert")).toContainText(detail);
    await expect(button(page, "Send")).toHaveCount(0);

    await forkButton(page, { message: "1903" }).click();
    await expect(customerMessage(page)).toHaveValue(/^This is the second time/);
  });
}

test("silence is a result, and a status frame is no reply", async ({ page }) => {
  await openFork(page, rows.silent);
  await send(page);
  await expectState(attempt(page), "No reply");
  await expect(attempt(page)).toContainText("The agent chose to stay silent.");
  await expect(attempt(page)).not.toContainText("Reading the conversation");
  await expect(button(page, "Stop")).toHaveCount(0);
});

test("a failed run is a result, shown beside the original's error", async ({ page }) => {
  const reason = "The tool shipping.track_international failed";
  await enterDemo(page, agentRoute("runs?status=FAILED"));
  await page.getByRole("link", { name: /Norwegian customs/ }).click();
  await expect(page).toHaveURL(/runs\/./);
  await button(page, "Open conversation").click();
  await forkAt(page, rows.failing.message);
  await send(page);
  await expectState(attempt(page), "Failed");
  await expect(attempt(page).getByRole("alert")).toContainText(reason);
  await expect(forkPanel(page)).toContainText(
    "The run failed and left no reply.The customs service answered HTTP 503.",
  );
});

test("a blocked send shows its target, and is no part of the reply", async ({ page }) => {
  await openFork(page, rows.blockedSend);
  await send(page);
  await expectReplies(page, 1);
  await expect(attempt(page)).toContainText(/blocked a send to #warehouse\s*Order LF-48201 is a gift/);
  await expect(attempt(page)).toContainText("Identical to the original.");
});

test("a person's consult can be answered", async ({ page, demo }) => {
  await openFork(page, rows.consult);
  await send(page);
  const consult = page.getByRole("group", { name: "Consult" });
  await expect(consult).toContainText(/The agent asks Warranty team.*May I replace it as goodwill\?/);
  await expect(button(consult, "Answer")).toBeDisabled();
  await consult.getByRole("textbox", { name: "Your answer" }).fill("Yes, replace it.");
  await button(consult, "Answer").click();
  await expect(attempt(page)).toContainText("Identical to the original.");
  await expectState(consult, "Answered");
  expect(await received(demo, ":answer")).toMatchObject([{ body: '{"text":"Yes, replace it."}' }]);
});

test("an agent's consult can be declined, and its advisor is never run", async ({ page, demo }) => {
  await openFork(page, { ...rows.consult, message: "1304" });
  await send(page);
  const consult = page.getByRole("group", { name: "Consult" });
  await expect(consult.getByRole("button").filter({ hasText: /./ })).toHaveText(["Answer", "Decline"]);
  await button(consult, "Decline").click();
  await expect(attempt(page)).toContainText("I couldn't confirm that with billing");
  await expectState(consult, "Declined");
  expect(await received(demo, ":runAdvisor")).toEqual([]);
});

for (const [action, leave] of Object.entries({
  "Discard the fork": discard,
  "Discard and disconnect": (page) => button(page, "Disconnect").click(),
})) {
  test(`a marked result goes only after "${action}"`, async ({ page, demo }) => {
    await openFork(page, rows.wrongAnswer);
    await send(page);
    await expectReplies(page, 1);
    await button(attempt(page), "Bad").click();
    await leave(page);
    await confirm(page, "Cancel");
    await expectReplies(page, 1);

    await leave(page);
    await confirm(page, action);
    await expectReplies(page, 0);
    await expectLog(demo, { closedSessions: 1 });
  });
}

test("on a phone, the panel can be used and hidden again", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await button(await holdRefund(page), "Reject").click();
  await expectReplies(page, 1);
  const firstLine = page.getByText("Tools run for real");
  await firstLine.scrollIntoViewIfNeeded();
  for (const name of ["Discard", "Hide the panel"]) {
    const { y, height } = await button(page, name).boundingBox();
    expect(y + height, `${name} is above the panel's body`).toBeLessThanOrEqual((await firstLine.boundingBox()).y);
  }
  await button(page, "Hide the panel").click();
  await expect(forkButton(page, rows.refund)).toBeInViewport();
});

test("leaving 20 times during a stream loses no reply and leaves no stream open", async ({ page, demo }) => {
  test.slow();
  // The turn is accepted here and passed on near the end, so its stream stays open and no deadline passes.
  await page.clock.setFixedTime(Date.now());
  await page.route(endingIn(calls.turn), (route) => route.fulfill({ status: 202 }));
  await openFork(page, rows.wrongAnswer);
  const posted = page.waitForRequest((request) => request.url().endsWith(calls.turn));
  await send(page);
  const turn = await posted;
  for (let round = 1; round <= 20; round++) {
    if (round === 18) await page.request.fetch(turn);
    await visit(page, round % 5 ? "Conversations" : "Reliability");
    await page.goBack();
    await expect(attempt(page)).toBeVisible();
  }
  await expectReplies(page, 1);
  await expectLog(demo, { openStreams: 0, mostOpenStreams: 1 });
  expect(await sentTurns(demo)).toHaveLength(1);
});
