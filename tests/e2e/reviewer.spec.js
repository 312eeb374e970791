// Fruxon's own reviewer: its cards, its findings, and asking it for a review.

import { requestsFor, rewrite } from "./support/api.js";
import { agentRoute, button, connect, enterDemo, goTo, link } from "./support/app.js";
import { expect, test } from "./support/fixtures.js";
import { RIGHT_RULE, WRONG_RULE, changesSent, promptBox } from "./support/prompt.js";

const RETURNS = "Members are told the wrong return window";
const card = (page, name) => page.getByRole("group", { name });
const findings = (page) => page.getByRole("region", { name: "Fruxon's reviewer", exact: true });

test("a card leads to its conversation, and its instruction goes into the editor unsaved", async ({ page, demo }) => {
  await enterDemo(page, agentRoute("review"));
  await link(card(page, RETURNS), "Maya Okonkwo").click();
  await expect(findings(page)).toContainText(RETURNS);
  await page.goBack();

  await button(card(page, RETURNS), "Apply to draft").click();
  await expect(promptBox(page)).toHaveValue(new RegExp(RIGHT_RULE));
  await expect(page.getByText("Unsaved", { exact: true })).toBeVisible();
  await expect(page.getByRole("insertion").filter({ hasText: "Trail Club" }).first()).toBeVisible();
  await button(page, "Take it out again").click();
  await expect(promptBox(page)).not.toHaveValue(new RegExp(RIGHT_RULE));
  expect([...(await changesSent(demo)), ...(await requestsFor(demo, ":approve"))]).toEqual([]);
});

test("a passage that is there twice is not replaced, and a card's markup stays text", async ({ page, demo }) => {
  await demo.editDraft((prompt) => `${prompt}\n${WRONG_RULE}`);
  await rewrite(
    page,
    /\/recommendations\?/,
    ({ items }) => void (items[0].summary = "<b>bold</b> [link](https://x.test)"),
  );
  await enterDemo(page, agentRoute("review"));
  await expect(card(page, RETURNS)).toContainText("<b>bold</b> [link](https://x.test)");
  await button(card(page, RETURNS), "Apply to draft").click();
  await expect(page.getByRole("alert")).toContainText("ambiguous: it is in your prompt 2 times");
  await expect(page.getByText(/^Saved as version/)).toBeVisible();
});

test("a review is asked for once by a click, and a lost answer is not repeated", async ({ page, demo, guard }) => {
  guard.expectFailedRequests(":review");
  await enterDemo(page, agentRoute("topics/consult"));
  await expect(findings(page)).toContainText(/has not read this conversation.*costs money/s);
  await demo.addFault({ path: ":review", fault: "server-error", times: 1 });
  await button(page, "Ask for a review").click();
  await expect(page.getByRole("alert")).toContainText("It may have been charged");
  expect(await requestsFor(demo, ":review")).toHaveLength(1);

  await button(page, "Ask for a review").dblclick();
  await goTo(page, agentRoute("runs"));
  await page.goBack();
  await expect(findings(page)).toContainText("read this conversation and reported nothing");
  expect(await requestsFor(demo, ":review")).toHaveLength(2);
});

test("where the reviewer is refused or off, one line says so and the queue works", async ({ page, demo, guard }) => {
  guard.expectFailedRequests("reviewSettings");
  await page.goto(`/#${agentRoute("review")}`);
  await connect(page, { token: "demo-non-admin" });
  await expect(page.getByText("Fruxon's reviewer is only for this agent's admins.")).toBeVisible();
  await expect(page.locator(".review-turn").first()).toBeAttached();
  await expect(page.getByRole("alert")).toHaveCount(0);

  await button(page, "Disconnect").click();
  await enterDemo(page, agentRoute("review", "billing-help"));
  await expect(page.getByText("Fruxon's reviewer is off for this agent.")).toBeVisible();
  expect(await requestsFor(demo, "/recommendations")).toEqual([]);
});
