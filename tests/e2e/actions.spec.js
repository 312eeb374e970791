// What the agent did, as a transcript shows it, and the ways through a list of conversations.

import { activity, agentRoute, button, connect, enterDemo, goTo, message, rowsOf } from "./support/app.js";
import { expect, test } from "./support/fixtures.js";

const REFUND = "9007199254740996";
const topic = (id) => agentRoute(`topics/${id}`);
const actionList = (page) => page.getByRole("region", { name: "Actions" });

test("a write stands open as a table, and a read stays folded", async ({ page }) => {
  await enterDemo(page, topic("damaged-refund"));
  const refund = activity(page, REFUND).getByRole("group", { name: "Write: Issue refund" });
  await expect(refund).toContainText("Done");
  await expect(refund.getByRole("table", { name: "Arguments" })).toContainText(/amount\s*84\.50/);
  await expect(refund.getByRole("table", { name: "Result" })).toContainText("issued");
  await expect(page.getByText("Read: Get order").first()).toBeVisible();
  await expect(page.getByText("Ember camping stove")).toHaveCount(0);

  await message(page, REFUND).click();
  await expect(page.getByRole("region", { name: "Steps" })).toContainText("Write: Issue refund");
});

test("without the list of tools, no call is taken for a read or a write", async ({ page, guard }) => {
  guard.expectFailedRequests("/tools?");
  await page.goto(`/#${topic("damaged-refund")}`);
  await connect(page, { token: "demo-no-tools" });
  await expect(activity(page, REFUND)).toContainText("Not known whether it writes: Get order, Issue refund");
  await expect(actionList(page)).toContainText("it is not known whether a tool writes");
  await expect(page.getByText("No write and no hand-off")).toHaveCount(0);
});

test("a hand-off, a silence and a failure are shown where no reply is", async ({ page }) => {
  await enterDemo(page, topic("silent-hand-off"));
  await button(actionList(page), "Hand over to a person").click();
  await expect(activity(page, 2403).locator(":focus")).toContainText("disputes a customs fee");

  await goTo(page, topic("silent"));
  await expect(activity(page, 1703)).toContainText("The agent ran, and wrote nothing to the customer.");
  await expect(actionList(page)).toContainText("No write and no hand-off is recorded.");
  await goTo(page, topic("failing"));
  await expect(activity(page, 1803)).toContainText("Run failed");
});

test("Find looks in tool data, and opens the call that has the match", async ({ page }) => {
  await enterDemo(page, topic("damaged-refund"));
  await page.getByRole("searchbox", { name: "Find in conversation" }).fill("ember camping");
  await expect(page.locator(".turn-activity mark")).toBeInViewport();
  await expect(page.getByRole("search")).toContainText("and the tool data of");
});

test("a finished conversation opens at its start", async ({ page }) => {
  await page.setViewportSize({ width: 1440, height: 420 });
  await enterDemo(page, topic("silent-hand-off"));
  await expect(button(actionList(page), "Hand over to a person")).toBeVisible();
  await expect(page.getByText("The conversation begins here")).toBeInViewport();
  await expect(activity(page, 2403)).not.toBeInViewport({ ratio: 1 });
});

test("n and p lead through the list that the reader came from", async ({ page }) => {
  await enterDemo(page, agentRoute("topics?state=RESOLVED"));
  const titles = rowsOf(page, "Conversations").locator("a[href*='/topics/']");
  const [first, second] = [await titles.nth(0).getAttribute("href"), await titles.nth(1).getAttribute("href")];
  await titles.first().click();
  for (const [key, href] of [["n", second], ["p", first]]) {
    await expect(page.getByRole("article").first()).toBeVisible();
    await page.keyboard.press(key);
    await expect(page).toHaveURL(`/${href}`);
  }
  await button(page, "Previous conversation").click();
  await expect(page.getByText("This is the first conversation of the list.")).toBeVisible();
});
