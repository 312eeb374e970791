// Steps and locators that the fork journeys share.

import { expect } from "@playwright/test";
import {
  agentRoute,
  button,
  connect,
  customerMessage,
  enterDemo,
  forkAt,
  forkPanel,
  link,
  message,
  popover,
} from "./app.js";
import { jumpClock } from "./clock.js";

/** Rows of the demo to fork at; demo/README.md says what each one plays. */
export const rows = {
  wrongAnswer: { topic: "wrong-return-window", message: "1004" },
  refund: { topic: "damaged-refund", message: "9007199254740995" },
  twoRefunds: { topic: "double-refund", message: "1202" },
  consult: { topic: "consult", message: "1302" },
  slowTool: { topic: "slow-tool", message: "2203" },
  blockedSend: { topic: "blocked-send", message: "1402" },
  silent: { topic: "silent", message: "1703" },
  failing: { topic: "failing", message: "1803" },
  awaitingApproval: { topic: "awaiting-approval", message: "1603" },
};

/** Parts of the API's paths, for routes, faults and the demo's log. */
export const calls = {
  fork: ":forkConversation",
  turn: "/turns",
  stream: "/stream",
  respond: ":respond",
  close: ":close",
  role: "/reviewSettings",
};

export const radio = (scope, name) => scope.getByRole("radio", { name, exact: true });
export const exactText = (scope, text) => scope.getByText(text, { exact: true });

export const holding = (page) => forkPanel(page).getByRole("checkbox", { name: "Hold writes for approval" });
export const attemptsField = (page) => forkPanel(page).getByRole("spinbutton", { name: "Attempts" });
/** The cards. One can stand for several attempts that did the same, and is then named like "Draft 1, 2 and 4". */
export const attempts = (page) => forkPanel(page).getByRole("group", { name: /^(Deployed|Draft) \d/ });
export const side = (page, name) => forkPanel(page).getByRole("group", { name: `${name} attempts` });
export const attempt = (page, name = "Deployed 1") => forkPanel(page).getByRole("group", { name, exact: true });
export const heldWrites = (scope) => scope.getByRole("group", { name: "Held write" });
export const forkButton = (page, row) => button(message(page, row.message), "Fork here");

export async function openConversation(page, row, token) {
  const route = agentRoute(`topics/${row.topic}?message=${row.message}`, row.agent);
  if (!token) return enterDemo(page, route);
  await page.goto(`/#${route}`);
  await connect(page, { token });
}

/** Forks at a row, and waits until its message can be sent. */
export async function openFork(page, row, token) {
  await openConversation(page, row, token);
  await forkAt(page, row.message);
}

export async function send(page, { side, each, text } = {}) {
  if (text) await customerMessage(page).fill(text);
  if (side) await radio(forkPanel(page), side).check();
  if (each) await attemptsField(page).fill(String(each));
  await button(forkPanel(page), "Send").click();
}

/** Forks at the refund, sends, and returns its write's card once that can be approved. */
export async function holdRefund(page, token) {
  await openFork(page, rows.refund, token);
  await send(page);
  await expect(button(heldWrites(page), "Approve")).toBeEnabled();
  return heldWrites(page);
}

export const confirm = (page, action) => button(page.getByRole("dialog"), action).click();
export const discard = (page) => button(forkPanel(page), "Discard").click();

export async function disconnect(page) {
  await button(page, "Disconnect").click();
  await confirm(page, "Discard and disconnect");
}

export const openForksButton = (scope) => scope.getByRole("button", { name: /^Open forks/ });

/** Opens the list of forks, and returns its entries. */
export async function listForks(scope) {
  await openForksButton(scope).click();
  return scope.getByRole("dialog", { name: "Open forks" }).getByRole("listitem");
}

export async function visit(page, tab) {
  const target = link(page.getByRole("navigation", { name: "Agent" }), tab);
  await target.click();
  await expect(target).toHaveAttribute("aria-current", "page");
}

/** Reloads past the warning that an unfinished fork raises. */
export async function reload(page) {
  const accept = (dialog) => dialog.accept();
  page.on("dialog", accept);
  await page.reload();
  page.off("dialog", accept);
}

export const expectState = (card, state) => expect(exactText(card, state).first()).toBeVisible();

/** Waits until so many attempts have replied, however they are merged. */
export function expectReplies(page, count) {
  const replied = attempts(page).filter({ has: exactText(page, "Replied") });
  const total = () =>
    replied.evaluateAll((cards) => cards.reduce((sum, card) => sum + Number(card.dataset.attempts), 0));
  return expect.poll(total, { message: "attempts that replied" }).toBe(count);
}

/** The requests that reached the demo at a path with this ending. */
export async function received(demo, ending) {
  return (await demo.log()).requests.filter(({ path }) => path.split("?")[0].endsWith(ending));
}

export const sentTurns = async (demo) => (await received(demo, calls.turn)).map(({ body }) => JSON.parse(body));

/** Waits until the demo's log has these values. A list is compared by its length. */
export async function expectLog(demo, expected) {
  const counted = (log) => Object.keys(expected).map((key) => [key, log[key].length ?? log[key]]);
  await expect.poll(async () => Object.fromEntries(counted(await demo.log()))).toEqual(expected);
}

export const endingIn = (ending) => (url) => url.pathname.endsWith(ending);

/** Keeps requests from the server until `release`, so that a journey acts at a known point of a turn. */
export async function delay(page, ending) {
  let release, arrive;
  const released = new Promise((resolve) => (release = resolve));
  const arrived = new Promise((resolve) => (arrive = resolve));
  await page.route(endingIn(ending), async (route) => {
    arrive();
    await released;
    await route.continue();
  });
  return { arrived, release };
}

/** Changes the demo's JSON answers, for cases that it lacks. */
export async function rewrite(page, ending, change) {
  await page.route(endingIn(ending), async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, json: change(await response.json()) });
  });
}

/**
 * Moves an installed clock on until `locator` shows. The steps are short beside a request's time limit,
 * so that one which is merely on its way does not time out.
 */
export async function advanceUntil(page, locator, stepMs = 2_000) {
  const advance = async () => {
    if (await locator.first().isVisible()) return true;
    await jumpClock(page, stepMs);
    return false;
  };
  await expect.poll(advance, { message: `${locator} shows`, intervals: [100], timeout: 20_000 }).toBe(true);
}

export async function chooseDiff(page, name) {
  await radio(await popover(page, "Diff"), name).check();
  await page.keyboard.press("Escape");
}
