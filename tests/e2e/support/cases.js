// Steps and locators that the journeys of checks and cases share.

import { readFile } from "node:fs/promises";
import { expect } from "@playwright/test";
import { agentRoute, button, connect, rowsOf, select } from "./app.js";

/** Cases on the demo's `order-support`, with the verdict that its stock draft gives each. */
export const cases = {
  fails: {
    id: "window",
    name: "Member window",
    topic: "wrong-return-window",
    message: "1004",
    expect: [{ reply_contains: "60 Days" }],
  },
  regressed: {
    id: "refund",
    name: "Asks first",
    topic: "damaged-refund",
    message: "9007199254740994",
    expect: [{ tool_not_called: "issue_refund" }],
  },
  passes: { id: "silent", name: "Lets it rest", topic: "silent", message: "1703", expect: [{ outcome: "silent" }] },
  /** It passes too, after a consult. */
  consults: { id: "consult", name: "Consults", topic: "consult", message: "1302", expect: [{ outcome: "replied" }] },
};

export const casesFile = (list, agent = "order-support") =>
  JSON.stringify({ format: "retake-cases", version: 1, agent, cases: list });

/** The turn in which the demo refunds 84.50, with these checks. */
export const refundCase = (name, ...checks) => ({
  id: name.toLowerCase().replaceAll(" ", "-"),
  name,
  topic: "damaged-refund",
  message: "9007199254740995",
  expect: checks,
});
export const refundOf = (amount) => ({ write: { tool: "issue_refund", args: { "/amount": amount } } });

export const caseRows = (page) => rowsOf(page, "Cases");
export const caseRow = (page, name) => caseRows(page).filter({ hasText: name });
export const finding = (page) => page.locator(".cases-finding");

export async function openCases(page, { token = "demo", agent } = {}) {
  await page.goto(`/#${agentRoute("cases", agent)}`);
  await connect(page, { token });
  await expect(button(page, "Export cases")).toBeVisible();
}

export const chooseFile = (page, text) =>
  page
    .getByLabel("Import cases")
    .setInputFiles({ name: "cases.json", mimeType: "application/json", buffer: Buffer.from(text) });

/** Opens the Cases tab, with these cases imported. */
export async function withCases(page, list, options = {}) {
  await openCases(page, options);
  await chooseFile(page, casesFile(list, options.agent));
  await expect(page.getByText(`Added ${list.length} case`)).toBeVisible();
}

export async function exported(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export cases").click()]);
  return readFile(await download.path(), "utf8");
}

export async function runAll(page, attempts) {
  if (attempts) await page.getByRole("spinbutton", { name: "Attempts" }).fill(String(attempts));
  await button(page, "Run all").click();
}

/** `fields` maps a text box's name to its text. */
export async function addCheck(scope, kind, fields = {}) {
  await button(scope, "Add check").click();
  await select(scope, "Check").selectOption({ label: kind });
  for (const [name, text] of Object.entries(fields)) await scope.getByRole("textbox", { name, exact: true }).fill(text);
  await button(scope, "Add").click();
}

/** Nothing ran, and nothing is left open or pending. */
export const CLEAN = { writes: 0, openStreams: 0, openSessions: 0, pendingApprovals: 0 };

/** The seconds for which a run that `start` begins offers Stop. */
export async function timeRun(page, start) {
  await page.locator(".run-cost").waitFor();
  await page.evaluate(() => {
    const toolbar = document.querySelector(".run-controls .toolbar");
    const offersStop = () => [...toolbar.children].some((control) => control.textContent === "Stop");
    window.timed = new Promise((resolve) => {
      let began;
      const observer = new MutationObserver(() => {
        if (offersStop()) return void (began ??= performance.now());
        if (began === undefined) return;
        observer.disconnect();
        resolve((performance.now() - began) / 1000);
      });
      observer.observe(toolbar, { childList: true });
    });
  });
  await start();
  return page.evaluate(() => window.timed);
}
