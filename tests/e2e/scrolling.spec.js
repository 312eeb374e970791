// Long lists change their rows in batches while they scroll.

import { agentRoute, button, enterDemo, message, nextPaint } from "./support/app.js";
import { expect, test } from "./support/fixtures.js";

test.use({ demoFlags: ["--long-topic", "500"] });

for (const [direction, step] of [
  ["up", -100],
  ["down", 100],
]) {
  test(`scrolling ${direction} leaves the rows that stay alone`, async ({ page }) => {
    await enterDemo(page, agentRoute("topics/long?message=50000450", "billing-help"));
    await expect(button(message(page, 50000450), "Fork here")).toBeInViewport();
    const scroller = page.getByRole("region", { name: "Messages" });
    await nextPaint(page);

    const { removed, moved } = await scroller.evaluate(async (element, step) => {
      const changes = { removed: 0, moved: 0 };
      // A row that is taken out and put back loses the focus.
      const count = (row) => row.dataset?.row && changes[row.isConnected ? "moved" : "removed"]++;
      const observer = new MutationObserver((records) =>
        records.forEach(({ removedNodes }) => removedNodes.forEach(count)),
      );
      observer.observe(element, { childList: true, subtree: true });
      for (let frame = 0; frame < 20; frame++) {
        element.scrollTop += step;
        await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
      }
      return changes;
    }, step);

    expect(removed).toBeGreaterThan(0);
    expect(moved).toBe(0);
  });
}
