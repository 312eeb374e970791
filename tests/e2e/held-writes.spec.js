// A fork's tools are real, so no write runs that the operator did not ask for, and none is left in the queue.

import { button, customerMessage, forkPanel } from "./support/app.js";
import { expect, test } from "./support/fixtures.js";
import {
  attempt,
  attemptsField,
  calls,
  confirm,
  delay,
  discard,
  disconnect,
  expectLog,
  expectReplies,
  expectState,
  forkButton,
  heldWrites,
  holdRefund,
  holding,
  openFork,
  received,
  reload,
  rows,
  send,
  sentTurns,
} from "./support/fork.js";

async function turnHoldingOff(page) {
  await holding(page).click();
  await confirm(page, "Turn holding off");
  await expect(holding(page)).not.toBeChecked();
}

test("a write waits for Approve, and then runs once", async ({ page, demo }) => {
  const write = await holdRefund(page);
  await expect(write).toContainText("payments.issue_refund");
  await expect(write).toContainText("Arrived damaged: bent pot support and cracked valve");
  await expect(write).toContainText("The original run called this tool with the same arguments");
  await expect(page.getByRole("status").filter({ hasText: "holds a write for your approval" })).toBeAttached();
  await expectLog(demo, { writes: 0, pendingApprovals: 1, openStreams: 0 });

  await button(write, "Approve").click();
  await expectReplies(page, 1);
  await expectState(write, "Approved");
  await expectLog(demo, { writes: 1, pendingApprovals: 0 });
});

test("a rejected write never runs", async ({ page, demo }) => {
  const write = await holdRefund(page);
  await button(write, "Reject").click();
  await expect(attempt(page)).toContainText("nothing has been paid yet");
  await expectState(write, "Rejected");
  await expectLog(demo, { writes: 0, pendingApprovals: 0 });
});

test("two calls to one tool are two cards, each with its own answer", async ({ page, demo }) => {
  await openFork(page, rows.twoRefunds);
  await send(page);
  await expect(heldWrites(page)).toContainText(["Glow lantern", "Steel flask"]);
  await expect(button(page, "Go to 2 held writes")).toBeInViewport();
  await button(page, "Go to 2 held writes").click();
  await expect(heldWrites(page).first()).toBeFocused();
  // The first card shrinks under the pointer, and the second click must not answer the next.
  await button(heldWrites(page).first(), "Reject").dblclick();
  await button(heldWrites(page).last(), "Approve").click();
  await expect(attempt(page)).toContainText("Only one of the two refunds went through");
  expect((await demo.log()).writes).toMatchObject([{ arguments: { item: "Steel flask" } }]);
});

test("a held write lists the arguments that differ from the original run's", async ({ page }) => {
  await page.route(/pendingApprovals\/[^/:]+$/, async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: (await response.text()).replace("9007199254741997", "9007199254741996") });
  });
  const write = await holdRefund(page);
  await expect(write).toContainText("with different arguments");
  await expect(write.locator(".arguments tr")).toHaveText([/^Argument/, "paymentId90071992547419979007199254741996"]);
});

test("Reject all answers every held write of the fork", async ({ page, demo }) => {
  await openFork(page, rows.twoRefunds);
  await send(page, { each: 3 });
  await expect(heldWrites(page)).toHaveCount(6);
  await button(page, "Reject all").click();
  await expectReplies(page, 3);
  await expectLog(demo, { writes: 0, pendingApprovals: 0 });
});

test("a write that a colleague approved before Discard is named, and the next fork asks", async ({
  page,
  demo,
  guard,
}) => {
  guard.expectFailedRequests(calls.respond);
  await holdRefund(page);
  await demo.answerInConsole("approve");
  await discard(page);
  await expect(page.getByRole("alert")).toContainText(/payments\.issue_refund.*the write ran/);

  await forkButton(page, rows.refund).click();
  await send(page);
  await button(heldWrites(page), "Approve").click();
  await expect(page.getByRole("dialog")).toContainText("An earlier fork of this conversation may have made a write.");
  await expectLog(demo, { writes: 1 });
});

test("a sandbox that cannot be closed is named, and closed on a second try", async ({ page, demo, guard }) => {
  guard.expectFailedRequests(calls.close);
  await demo.addFault({ path: calls.close, fault: "server-error", times: 1 });
  await openFork(page, rows.wrongAnswer);
  await discard(page);
  await button(page.getByRole("alert").filter({ hasText: "could not be closed" }), "Try again").click();
  await expectLog(demo, { closedSessions: 1 });
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("holding stays on unless the question is confirmed", async ({ page, demo }) => {
  await openFork(page, rows.refund);
  for (const decline of ["Enter", "Escape"]) {
    await holding(page).click();
    await expect(button(page.getByRole("dialog"), "Cancel")).toBeFocused();
    await page.keyboard.press(decline);
    await expect(page.getByRole("dialog")).toHaveCount(0);
    await expect(holding(page)).toBeChecked();
  }
  await send(page);
  await expect(heldWrites(page)).toBeVisible();
  expect(await sentTurns(demo)).toMatchObject([{ confirmToolCalls: true }]);
});

test("holding is off for one turn only", async ({ page, demo }) => {
  await openFork(page, rows.refund);
  await turnHoldingOff(page);
  await send(page);
  await expectReplies(page, 1);
  await expect(attempt(page)).toContainText("Writes were not held in this turn.");
  await expect(holding(page)).toBeChecked();

  await send(page);
  await expect(heldWrites(attempt(page, "Deployed 2"))).toContainText("Deployed 1 already ran this tool.");
  expect(await sentTurns(demo)).toMatchObject([{ confirmToolCalls: false }, { confirmToolCalls: true }]);
  await expectLog(demo, { writes: 1 });
});

test("a discarded turn that was not held is not said to be stopped, and the next fork is warned", async ({
  page,
  guard,
}) => {
  // If the reload cuts off the answer to :close, it is sent again, and finds the sandbox gone.
  guard.expectFailedRequests(calls.close);
  await openFork(page, rows.refund);
  await turnHoldingOff(page);
  const turn = await delay(page, calls.turn);
  await send(page);
  await turn.arrived;
  await discard(page);
  await confirm(page, "Discard the fork");
  const notice = page.getByText("A discarded fork may still be running");
  await expect(notice).toContainText("its writes run without approval");
  turn.release();
  await expect(notice).toHaveCount(0);

  await reload(page);
  await forkButton(page, rows.refund).click();
  const warning = "An earlier fork of this conversation may have made a write.";
  await holding(page).click();
  await expect(page.getByRole("dialog")).toContainText(warning);
  await confirm(page, "Cancel");
  await send(page);
  await button(heldWrites(page), "Approve").click();
  await expect(page.getByRole("dialog")).toContainText(warning);
});

test("a reload, a new fork or several attempts turn holding back on", async ({ page }) => {
  await openFork(page, rows.refund);
  await turnHoldingOff(page);
  await reload(page);
  await expect(holding(page)).toBeChecked();

  await turnHoldingOff(page);
  await forkButton(page, { message: "9007199254740993" }).click();
  await expect(customerMessage(page)).toHaveValue(/^My camping stove/);
  await expect(holding(page)).toBeChecked();

  await turnHoldingOff(page);
  await attemptsField(page).fill("2");
  await expect(holding(page)).toBeChecked();
  await expect(holding(page)).toBeDisabled();
  await attemptsField(page).fill("1");
  await expect(holding(page)).toBeChecked();
});

test("without the Admin role the card stays, and names the role and its expiry", async ({ page, demo, guard }) => {
  guard.expectFailedRequests(calls.respond);
  guard.expectFailedRequests(calls.role);
  const write = await holdRefund(page, "demo-non-admin");
  await expect(forkPanel(page)).toContainText("does not seem to have the Admin role");
  await button(write, "Approve").click();
  await expect(write.getByRole("alert")).toContainText(/Admin role.*expires on/);
  await expect(write).not.toContainText(/\boff\b|holding/i);
  await expectState(write, "Held");
  await expectLog(demo, { writes: 0, pendingApprovals: 1 });

  await discard(page);
  await expect(page.getByRole("alert")).toContainText(/may still be in the approval queue.*Admin role/);
  expect(await received(demo, calls.respond)).toHaveLength(2);
  await button(page, "Reject again").click();
  await expect.poll(() => received(demo, calls.respond)).toHaveLength(3);
});

test("production's pending approval is never shown or answered", async ({ page, demo }) => {
  await openFork(page, rows.awaitingApproval);
  await send(page);
  await expect(heldWrites(page)).toBeVisible();
  // A reload makes the app read the agent's whole queue.
  const queue = page.waitForResponse(/\/pendingApprovals\?/);
  await reload(page);
  expect((await (await queue).json()).items).toHaveLength(2);
  await button(page, "Reject").click();
  await expectReplies(page, 1);
  await expect(heldWrites(page)).toHaveCount(1);

  await discard(page);
  await expectLog(demo, { closedSessions: 1, pendingApprovals: 0 });
  expect(await received(demo, calls.respond)).toHaveLength(1);
});

test("a write whose arguments cannot be read cannot be approved", async ({ page, demo, guard }) => {
  guard.expectFailedRequests("/pendingApprovals/");
  await demo.addFault({ method: "GET", path: "/pendingApprovals/", fault: "forbidden" });
  await openFork(page, rows.refund);
  await send(page);
  await expect(heldWrites(page).getByRole("alert")).toContainText("cannot be approved yet");
  await expect(button(page, "Approve")).toBeDisabled();
  await expect(button(page, "Reject")).toBeEnabled();

  await demo.clearFaults();
  await button(heldWrites(page), "Try again").click();
  await expect(button(page, "Approve")).toBeEnabled();
});

for (const [name, leave] of Object.entries({ Discard: discard, Disconnect: disconnect })) {
  test(`${name} just after Send rejects the write that is held later`, async ({ page, demo }) => {
    await openFork(page, rows.refund);
    const turn = await delay(page, calls.turn);
    await send(page);
    await turn.arrived;
    await leave(page);
    const notice = page.getByText("A discarded fork may still be running");
    await expect(forkPanel(page)).toHaveCount(0);
    await expect(notice).toBeVisible();
    await expectLog(demo, { closedSessions: 0 });

    turn.release();
    await expectLog(demo, { closedSessions: 1, pendingApprovals: 0, writes: 0, openStreams: 0 });
    expect(await received(demo, calls.respond)).toMatchObject([{ body: '{"text":"reject"}' }]);
    await expect(notice).toHaveCount(0);
  });
}

test("the tab warns before it closes with a write held, and not once that is answered", async ({ page }) => {
  const write = await holdRefund(page);
  const asked = page.waitForEvent("dialog");
  await page.close({ runBeforeUnload: true });
  const warning = await asked;
  expect(warning.type()).toBe("beforeunload");
  await warning.dismiss();

  await button(write, "Reject").click();
  await expectReplies(page, 1);
  page.on("dialog", (dialog) => dialog.dismiss());
  await page.close({ runBeforeUnload: true });
  await expect.poll(() => page.isClosed()).toBe(true);
});
