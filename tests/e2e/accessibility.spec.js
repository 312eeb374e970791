import { SERIES, holdRequests } from "./support/api.js";
import {
  activity,
  agentRoute,
  button,
  connect,
  customerMessage,
  enterDemo,
  expectLoaded,
  forkAt,
  forkPanel,
  goTo,
  heading,
  link,
  message,
  rowsOf,
} from "./support/app.js";
import { accessibilityFaults } from "./support/axe.js";
import { plot } from "./support/charts.js";
import { startBacktest } from "./support/backtest.js";
import { spikeRoute } from "./support/failures.js";
import { expect, test } from "./support/fixtures.js";
import { openForksButton } from "./support/fork.js";

const WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
const COLOUR_RULES = ["color-contrast", "link-in-text-block"];
const REFUND_REPLY = "9007199254740996";

const attempt = (page, name) => forkPanel(page).getByRole("group", { name, exact: true });
const announcement = (page) => page.locator("[role=status][aria-live]");

/** Goes through every screen, and calls `check` with its name once it has loaded. */
async function tour(page, check) {
  async function reached(name, landmark) {
    await expect(landmark).toBeVisible();
    await expectLoaded(page);
    await test.step(name, () => check(name));
  }
  await page.goto("/");
  await connect(page, { token: "" });
  await reached("connect", page.getByRole("alert"));
  await connect(page);
  await link(page, "Wholesale desk").scrollIntoViewIfNeeded();
  await reached("agents", link(page, "Wholesale desk"));

  await goTo(page, agentRoute("reliability?compare=true"));
  await plot(page).press("End");
  await reached("charts", heading(page, "Deploy of revision 5"));
  await goTo(page, agentRoute("reliability?range=5h&view=table"));
  await reached("table", rowsOf(page, "Buckets").getByRole("link").first());

  await goTo(page, spikeRoute());
  await reached("failures", rowsOf(page, "Runs with this cause").first());
  await goTo(page, agentRoute("review"));
  await expect(page.locator(".review-turn").first()).toBeAttached();
  await button(page.getByRole("article").first(), "Bad").click();
  await reached("review", button(page, "Next turn"));
  await goTo(page, agentRoute("prompt?base=4&head=5"));
  await reached("prompt", page.getByRole("insertion").first());
  await goTo(page, agentRoute("cases"));
  await button(page, "Add sample cases").click();
  await reached("cases", rowsOf(page, "Cases").first());
  await link(page, "Backtest").click();
  await startBacktest(page, 12);
  await expect(button(page, "Copy report")).toBeVisible({ timeout: 20_000 });
  await page.getByText("Turns with the same actions").click();
  await reached("backtest", rowsOf(page, "Turns with the same actions").first());

  await goTo(page, agentRoute("runs?range=2d&status=FAILED"));
  const failedRun = page.getByRole("link", { name: "Norwegian customs" });
  await reached("runs", failedRun);
  await failedRun.click();
  await reached("run", page.getByText("Why it failed"));

  await goTo(page, agentRoute("topics?q=suspicious"));
  await reached("conversations", rowsOf(page, "Conversations").first());
  await goTo(page, agentRoute("topics/handover"));
  await activity(page, 1911).locator("summary").first().click();
  await page.getByRole("searchbox").fill("boots");
  await reached("transcript", page.getByRole("mark").first());

  await goTo(page, agentRoute("topics/wrong-return-window"));
  const panel = await forkAt(page, 1004);
  await panel.getByRole("radio", { name: "Both" }).check();
  await button(panel, "Send").click();
  await expect(attempt(page, "Deployed 1")).toContainText("Replied");
  await expect(attempt(page, "Draft 1")).toContainText("Replied");
  await button(attempt(page, "Draft 1"), "Good").click();
  await button(attempt(page, "Deployed 1"), "Bad").click();
  await panel.getByText("What changed in the prompt").click();
  await reached("fork results", panel.getByRole("insertion").first());
  await button(panel, "Hide the panel").click();

  await goTo(page, agentRoute("topics/damaged-refund"));
  await button(message(page, REFUND_REPLY), "Fork here").click();
  await expect(customerMessage(page)).toHaveValue(/refund/);
  await button(panel, "Send").click();
  await button(panel, "Approve").scrollIntoViewIfNeeded();
  await reached("held write", button(panel, "Approve"));
  await button(panel, "Hide the panel").click();
  await openForksButton(page).click();
  await reached("open forks", page.getByRole("dialog"));
  await button(page.getByRole("dialog"), "Discard").first().click();
  await reached("dialog", page.getByRole("dialog", { name: "Discard this fork?" }));
  await page.keyboard.press("Escape");
  await button(page, "Close").click();

  await goTo(page, "/demo/nowhere");
  await reached("not found", page.getByRole("alert"));
}

/** A theme changes colours alone, so the dark one needs only the rules that look at them. */
async function expectNoViolations(page, screen) {
  for (const [colorScheme, rules] of Object.entries({ light: WCAG_22_AA, dark: COLOUR_RULES })) {
    await page.emulateMedia({ colorScheme });
    expect.soft(await accessibilityFaults(page, rules), `${screen}, ${colorScheme}`).toEqual([]);
  }
}

/** What sticks out sideways. Code and a message's tables scroll by themselves, and tools' names are cut. */
function overflowing() {
  const { clientWidth, scrollWidth } = document.documentElement;
  const outside = [...document.querySelectorAll("body *")].filter((element) => {
    const { left, right, width } = element.getBoundingClientRect();
    const shown = width > 0 && element.checkVisibility({ visibilityProperty: true });
    const exempt = element.closest(".visually-hidden, thead, pre, .prose table, .tool-names");
    return shown && !exempt && (left < -1 || right > clientWidth + 1);
  });
  const page = scrollWidth > clientWidth ? [`the page is ${scrollWidth} px wide`] : [];
  return [...page, ...outside.map((element) => element.outerHTML.slice(0, 120))];
}

test("axe finds nothing on any screen, in either theme", async ({ page }) => {
  test.slow();
  await tour(page, (screen) => expectNoViolations(page, screen));
});

test.describe("at 390 px", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true });

  test("nothing overflows, and each page has its own title", async ({ page }) => {
    const titles = {};
    await tour(page, async (screen) => {
      expect.soft(await page.evaluate(overflowing), screen).toEqual([]);
      titles[screen] = await page.title();
    });
    expect(titles).toMatchObject({
      connect: "Connect · Retake",
      agents: expect.stringMatching(/^(\(1\) )?Agents · Retake$/),
      charts: "Reliability · Order support · Retake",
      failures: "Failures · Order support · Retake",
      prompt: "Prompt · Order support · Retake",
      cases: "Cases · Order support · Retake",
      runs: "Runs · Order support · Retake",
      run: expect.stringMatching(/^Run \S+ · Order support · Retake$/),
      conversations: "Conversations · Order support · Retake",
      transcript: "Exchange boots that were sent in the wrong size twice · Order support · Retake",
      "not found": "Page not found · Retake",
    });
  });

  test("the keyboard never goes behind the fork's sheet", async ({ page }) => {
    await enterDemo(page, agentRoute("topics/wrong-return-window"));
    await forkAt(page, 1004);
    await button(forkPanel(page), "Discard").press("Shift+Tab");
    const isCovered = await page.evaluate(() => {
      const focused = document.activeElement;
      const { x, y, width, height } = focused.getBoundingClientRect();
      return !focused.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    });
    expect(isCovered).toBe(false);
  });
});

test("the whole job works by keyboard alone, and its news is announced", async ({ page, demo }) => {
  async function tabTo(target, key = "Tab") {
    await expect(target).toBeVisible();
    const handle = await target.elementHandle();
    for (let presses = 0; presses < 60; presses++) {
      if (await handle.evaluate((element) => element === document.activeElement)) break;
      await page.keyboard.press(key);
    }
    await expect(target).toBeFocused();
    await expect(target).not.toHaveCSS("outline-style", "none");
  }
  async function activate(target, key) {
    await tabTo(target, key);
    await page.keyboard.press("Enter");
  }

  await page.goto("/");
  await tabTo(page.getByLabel("Workspace"));
  await page.keyboard.type("demo");
  await page.keyboard.press("Tab");
  await page.keyboard.type("demo\n");
  // The rows move as the agents' figures arrive, and a row that moves loses the focus.
  await expect(link(page, "Order support")).toBeVisible();
  await expectLoaded(page);
  await expect(page.getByRole("main")).toContainText(/needs? attention/);
  await activate(link(page, "Order support"));
  await expect(page.getByRole("main")).toBeFocused();
  await tabTo(plot(page));
  await page.keyboard.press("ArrowLeft");
  await expect(plot(page).locator("[aria-live]")).toContainText("Runs");
  await page.keyboard.press("Enter");
  await expect(page).toHaveTitle(/^(Runs|Failures)/);

  await activate(link(page, "Conversations"));
  await activate(link(page, "Refund for a stove that arrived damaged"));
  const forkHere = button(message(page, REFUND_REPLY), "Fork here");
  await activate(forkHere);
  await expect(customerMessage(page)).toBeFocused();

  await page.keyboard.press("Control+Enter");
  await expect(announcement(page)).toContainText("Deployed 1 holds a write for your approval");
  await activate(button(forkPanel(page), "Approve"));
  await expect(announcement(page)).toHaveText("Deployed 1, turn 1: replied.");
  expect((await demo.log()).writes).toHaveLength(1);

  await page.keyboard.press("Escape");
  await expect(forkPanel(page)).toHaveCount(0);
  await expect(forkHere).toBeFocused();

  await page.keyboard.press("Enter");
  await expect(attempt(page, "Deployed 1")).toBeVisible();
  await activate(button(forkPanel(page), "Discard"), "Shift+Tab");
  await activate(button(page.getByRole("dialog"), "Discard the fork"));
  await expect(forkHere).toBeFocused();
});

test("nothing moves for a reader who asks for reduced motion", async ({ page }) => {
  const animations = () => page.evaluate(() => document.getAnimations().length);
  await holdRequests(page, SERIES);
  await enterDemo(page);
  await expect.poll(animations).toBeGreaterThan(0);

  await page.emulateMedia({ reducedMotion: "reduce" });
  await expect.poll(animations).toBe(0);
  await expect(page.getByRole("status", { name: "Loading" }).first()).toBeVisible();
});
