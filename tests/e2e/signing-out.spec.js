// A tab whose token has expired still holds customers' text, and the next person at it may be someone else.

import { agentRoute, button, connect, customerMessage, enterDemo, forkAt, heading, rowsOf } from "./support/app.js";
import { expect, test } from "./support/fixtures.js";

const OWN_WORDS = "Words that only the first operator typed";
const stored = (page) => page.evaluate(() => JSON.stringify(sessionStorage));

async function leaveAForkBehindAnExpiredToken({ page, demo, guard }) {
  guard.expectFailedRequests("status of 401");
  await page.goto(`/#${agentRoute("topics/wrong-return-window")}`);
  await connect(page, { token: "demo-session-first" });
  await forkAt(page, 1004);
  await customerMessage(page).fill(OWN_WORDS);
  await expect.poll(() => stored(page)).toContain(OWN_WORDS);
  await demo.expireToken("demo-session-first");
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("has expired");
}

test("Disconnect on the connect screen asks, and then clears the token and the fork", async ({ page, demo, guard }) => {
  await leaveAForkBehindAnExpiredToken({ page, demo, guard });
  await button(page, "Disconnect").click();
  await button(page.getByRole("dialog"), "Discard and disconnect").click();
  await expect(page.getByLabel("Token")).toHaveValue("");
  await expect(button(page, "Disconnect")).toHaveCount(0);
  expect(await stored(page)).toBe("{}");
});

test("another token gets the stored fork only after a question", async ({ page, demo, guard }) => {
  await leaveAForkBehindAnExpiredToken({ page, demo, guard });
  await connect(page, { token: "demo-session-second" });
  await button(page.getByRole("dialog"), "Cancel").click();
  expect(await stored(page)).not.toContain("demo-session-second");

  await button(page, "Connect").click();
  await button(page.getByRole("dialog"), "Keep and connect").click();
  await expect(customerMessage(page)).toHaveValue(OWN_WORDS);
});

test("the newcomer can discard it unseen", async ({ page, demo, guard }) => {
  await leaveAForkBehindAnExpiredToken({ page, demo, guard });
  await button(page, "Try the demo").click();
  await button(page.getByRole("dialog"), "Discard and connect").click();
  await expect(page.getByRole("article").first()).toBeVisible();
  await expect(customerMessage(page)).toHaveCount(0);
  expect(await stored(page)).not.toContain(OWN_WORDS);
});

test("a workspace may be typed, or linked, with a capital", async ({ page }) => {
  await page.goto("/#/Demo/agents");
  await connect(page, { workspace: "Demo" });
  await expect(heading(page, "Agents")).toBeVisible();
});

test("plain http beyond loopback warns that the token travels unencrypted", async ({ page }) => {
  await page.goto("/");
  await expect(page.getByLabel("Token")).toBeVisible();
  await expect(page.getByText("unencrypted")).toHaveCount(0);
  await page.route("**/config.json", (route) => route.fulfill({ json: { apiBase: "http://api.example" } }));
  await page.reload();
  await expect(page.getByText("the token travels unencrypted")).toBeVisible();
});

test("the field for a new token is in view beside an error far down the page", async ({ page, demo, guard }) => {
  guard.expectFailedRequests("status of 401");
  await enterDemo(page, agentRoute("runs"));
  await expect(rowsOf(page, "Runs")).toHaveCount(100);
  await demo.addFault({ path: "executionRecords", fault: "unauthorized" });
  await button(page, "Load more").click();
  await expect(page.getByRole("alert")).toBeInViewport();
  await expect(page.getByLabel("Token")).toBeInViewport();
});
