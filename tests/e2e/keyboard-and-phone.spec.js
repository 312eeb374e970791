import { agentRoute, button, enterDemo, forkAt, forkPanel, goTo, message, nextPaint } from "./support/app.js";
import { expect, test } from "./support/fixtures.js";

const messages = (page) => page.getByRole("region", { name: "Messages" });
const focusedRow = (page) => page.locator("article:focus-within");

test.describe("in a long transcript", () => {
  test.use({ demoFlags: ["--long-topic", "3000"] });
  const route = (query = "") => agentRoute(`topics/long${query}`, "billing-help");

  test("Tab passes through the rows in view to the panel, and Shift+Tab comes back", async ({ page }) => {
    await enterDemo(page, route("?message=50002900"));
    const panel = await forkAt(page, 50_002_900);
    await messages(page).focus();
    await nextPaint(page);
    const place = () => messages(page).evaluate((scroller) => scroller.scrollTop);
    const before = await place();

    let rowsVisited = 0;
    for (await page.keyboard.press("Tab"); (await focusedRow(page).count()) === 1; await page.keyboard.press("Tab")) {
      await expect(page.locator(":focus")).toBeInViewport();
      expect(++rowsVisited).toBeLessThan(40);
    }
    expect(rowsVisited).toBeGreaterThan(3);
    await expect(panel.locator(":focus")).toHaveCount(1);
    await page.keyboard.press("Shift+Tab");
    await expect(focusedRow(page)).toBeInViewport();
    expect(await place()).toBe(before);
  });

  test("the focused row stays in the page however far the reader scrolls", async ({ page }) => {
    await enterDemo(page, route());
    const forkHere = button(message(page, 50_002_998), "Fork here");
    await forkHere.focus();
    for (let turns = 0; turns < 3; turns++) {
      await messages(page).evaluate((scroller) => (scroller.scrollTop -= 2_000));
      await nextPaint(page);
    }
    await expect(forkHere).not.toBeInViewport();
    await expect(forkHere).toBeFocused();
    await page.keyboard.press("k");
    await expect(message(page, 50_002_997)).toBeFocused();
    await expect(message(page, 50_002_997)).toBeInViewport();
  });

  test("Load the rest leaves the focus in the find bar", async ({ page }) => {
    await enterDemo(page, route());
    await page.getByRole("searchbox", { name: "Find in conversation" }).fill("no such words");
    await button(page, "Load the rest").press("Enter");
    await expect(page.getByText("Searched all")).toBeVisible();
    await expect(page.getByRole("search").and(page.locator(":focus-within"))).toHaveCount(1);
  });
});

for (const width of [320, 360]) {
  test.describe(`at ${width} px`, () => {
    test.use({ viewport: { width, height: 700 }, hasTouch: true });

    test("the top bar fits, and every button is 44 px high", async ({ page }) => {
      await enterDemo(page, agentRoute("topics/wrong-return-window"));
      await forkAt(page, 1004);
      await goTo(page, agentRoute("reliability"));
      await expect(button(page, "Export CSV")).toBeVisible();
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
      await expect(button(page, "Disconnect")).toBeInViewport({ ratio: 1 });
      const heights = await page.getByRole("button").evaluateAll((all) => all.map((one) => one.offsetHeight));
      expect(Math.min(...heights)).toBeGreaterThanOrEqual(44);
    });
  });
}

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true });

  test("an open fork does not hide a linked row", async ({ page }) => {
    await enterDemo(page, agentRoute("topics/wrong-return-window"));
    await forkAt(page, 1004);
    await goTo(page, agentRoute("topics/wrong-return-window?message=1002"));
    await expect(forkPanel(page)).toBeHidden();
    await expect(message(page, 1002)).toBeInViewport();
  });
});
