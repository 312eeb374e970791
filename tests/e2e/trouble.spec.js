// The overview and the sentence on Reliability during an outage.

import { DAY, SERIES, rewrite } from "./support/api.js";
import { agentRoute, button, enterDemo, goTo, link, rowsOf } from "./support/app.js";
import { expect, test } from "./support/fixtures.js";
import { advanceUntil } from "./support/fork.js";

const sentence = (page) => page.locator(".finding-sentence");
const agentRow = (page, name) => rowsOf(page, "Agents").filter({ has: link(page, name) });
const mendCredential = (demo) => demo.setHealth({ agent: "gear-advisor", of: "credential", health: "HEALTHY" });

test("an outage comes first on the overview, in the tab's title, and in any window that holds it", async ({ page, demo }) => {
  await demo.addRuns({ runs: 25, failed: 25 });
  await enterDemo(page);
  await expect(sentence(page)).toHaveText("2 agents need attention.");
  await expect(page).toHaveTitle("(2) Agents · Retake");
  await expect(rowsOf(page, "Agents").first()).toContainText(/Order support\s*2\d of the last \d+ runs failed/);
  await expect(rowsOf(page, "Agents").nth(1)).toContainText(/Gear advisor\s*The credential .* needs a new sign-in/);
  await expect(agentRow(page, "Order support").locator(".badge.ok")).toHaveCount(0);

  for (const range of ["24h", "7d", "90d"]) {
    await goTo(page, agentRoute(`reliability?range=${range}`));
    await expect(sentence(page)).toContainText(/2\d of the last \d+ runs failed\. Usually [\d.]+% fail/);
  }
  await link(page, "See the causes").click();
  await expect(sentence(page)).toContainText(/^2\d (failed )?runs/);
});

test("an all-clear says what it rests on, and gives way by itself when runs fail", async ({ page, demo }) => {
  await mendCredential(demo);
  await page.clock.install();
  await enterDemo(page);
  await expect(sentence(page)).toHaveText("No agent needs attention.");
  await expect(page.getByText(/^For 4 agents, Retake looked at .* As of /)).toBeVisible();

  await demo.addRuns({ agent: "billing-help", runs: 9, failed: 9 });
  await advanceUntil(page, page.getByText("1 agent needs attention."), 10_000);
  await expect(rowsOf(page, "Agents").first()).toContainText("Billing help");
});

test("what could not be read is named, and gets no all-clear", async ({ page, demo, guard }) => {
  guard.expectFailedRequests(/billing-help|gear-advisor/);
  await demo.addFault({ path: "billing-help/revisions", fault: "forbidden" });
  await demo.addFault({ path: "gear-advisor/credentialHealth", fault: "forbidden" });
  await mendCredential(demo);
  await enterDemo(page);
  await expect(sentence(page)).toContainText("Billing help could not be read. Gear advisor could be read only in part.");
  await expect(agentRow(page, "Gear advisor")).toContainText("Its credentials could not be checked.");

  await demo.clearFaults();
  await button(page, "Try again").first().click();
  await expect(sentence(page)).toHaveText("No agent needs attention.");
});

test("an agent that has stopped says so on both screens", async ({ page }) => {
  await rewrite(page, SERIES, (series) => {
    if (series.agentId !== "order-support") return;
    series.points = series.points.filter((point) => point.bucketStartMs < Date.now() - 3 * DAY);
  });
  await enterDemo(page);
  await expect(agentRow(page, "Order support")).toContainText("Has stopped");
  await link(page, "Order support").click();
  await expect(sentence(page)).toContainText("Has stopped: nothing ran after");
});

test("a link with dates says the same after more runs, and Failures says as of when it is", async ({ page, demo }) => {
  await enterDemo(page, agentRoute(`reliability?from=${Date.now() - 4 * DAY}&to=${Date.now() - 60_000}`));
  const before = await sentence(page).textContent();
  await demo.addRuns({ runs: 60, failed: 60 });
  await page.reload();
  await expect(sentence(page)).toHaveText(before);

  await goTo(page, agentRoute("failures?range=1h"));
  await expect(page.getByText(/^As of .* Later failures are not listed\.$/)).toBeVisible();
  await demo.addRuns({ runs: 40, failed: 40 });
  await button(page, "Refresh").click();
  await expect(sentence(page)).toContainText(/^10\d (failed )?runs/);
});
