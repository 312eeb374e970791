// What a screen shows before any scrolling.

import {
  agentRoute,
  button,
  enterDemo,
  forkPanel,
  link,
  message,
  select,
  setFilter,
  windowButton,
} from "./support/app.js";
import { cases, finding, runAll, withCases } from "./support/cases.js";
import { expectDrawn } from "./support/charts.js";
import { expect, test } from "./support/fixtures.js";
import { exactText, openFork, rows, send, side } from "./support/fork.js";

const top = async (locator) => (await locator.boundingBox()).y;

for (const [width, height, limit] of [[1440, 900, 360], [390, 844, 600]]) {
  test(`at ${width} px the tabs and the filters take a line each, and a chart starts within ${limit} px`, async ({ page }) => {
    await page.setViewportSize({ width, height });
    await enterDemo(page, agentRoute("reliability"));
    await expect(link(page, "See the causes")).toHaveCount(1);
    await expectDrawn(page);
    expect(await top(page.locator("canvas").first())).toBeLessThanOrEqual(limit);

    const tabs = page.getByRole("navigation", { name: "Agent" }).getByRole("link");
    expect(await top(tabs.last())).toBe(await top(tabs.first()));
    expect(await top(button(page, "Filters"))).toBe(await top(windowButton(page)));
  });
}

test("the button of the filters says how many are on, and Escape returns to it", async ({ page }) => {
  await enterDemo(page, agentRoute("runs?origin=production&customer=true"));
  await setFilter(page, "Status", "Failed");
  await page.keyboard.press("Escape");
  await expect(button(page, "Filters 2 on")).toBeFocused();
  await expect(select(page, "Status")).toHaveCount(0);
});

test("on a phone on its side, a match is in view while Find is open", async ({ page }) => {
  await page.setViewportSize({ width: 667, height: 331 });
  await enterDemo(page, agentRoute("topics/wrong-return-window"));
  await page.getByRole("searchbox", { name: "Find in conversation" }).fill("30 days");
  await expect(page.locator("mark.current")).toBeInViewport();
  await expect(page.getByRole("searchbox")).toBeInViewport();
});

test("on a phone, a conversation that goes on opens with its latest message in view", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 600 });
  await enterDemo(page, agentRoute("topics/wrong-return-window"));
  await expect(message(page, 1006)).toBeInViewport({ ratio: 0.9 });
});

test("after Send, the verdict and the start of all three sides are on the first screen", async ({ page }) => {
  await openFork(page, rows.refund);
  await send(page, { side: "Both" });
  await expect(forkPanel(page).getByRole("heading", { name: /asks for “Issue refund”|adds “Issue refund”/ })).toBeInViewport();
  const columns = [forkPanel(page).getByRole("group", { name: "Original" }), side(page, "Deployed"), side(page, "Draft")];
  const tops = await Promise.all(columns.map(top));
  expect(Math.max(...tops) - Math.min(...tops)).toBeLessThan(40);
  expect(Math.max(...tops)).toBeLessThan(450);
});

test("a case opens beside the table, and leads to its neighbours", async ({ page }) => {
  await withCases(page, [cases.regressed, cases.fails]);
  await runAll(page, 1);
  await expect(finding(page)).toHaveText("The draft breaks 1 of 2 cases; 1 fails.");
  const background = (word) => exactText(page, word).evaluate((badge) => getComputedStyle(badge).backgroundColor);
  expect(await background("Regressed")).not.toBe(await background("Fails"));

  await link(page, cases.regressed.name).click();
  await button(page.getByRole("region", { name: cases.regressed.name }), "Next case").click();
  const opened = await page.getByRole("region", { name: cases.fails.name }).boundingBox();
  const table = await page.getByRole("table", { name: "Cases" }).boundingBox();
  expect(opened.x).toBeGreaterThanOrEqual(table.x + table.width);
});
