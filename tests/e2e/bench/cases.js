// Runs 20 cases and 200, on both sides, and watches the time, the memory, and what is left open. It also compares 200
// cases that check a write's arguments with 200 that do not.

import {
  caseRows,
  cases,
  casesFile,
  chooseFile,
  finding,
  refundCase,
  refundOf,
  runAll,
  timeRun,
} from "../support/cases.js";
import { connectedPage, median, memory, rounded, withDemo } from "../support/measure.js";

const ROUNDS = 3;
const KINDS = Object.values(cases);
const PATIENCE = { timeout: 600_000 };

/** Of `KINDS`, a quarter hold a write, and a quarter a consult. Each `measure` has a demo and a page of its own. */
const withImported = (count, measure, kinds = KINDS) =>
  withDemo(["--frame-delay-ms", "0"], async (browser, demo) => {
    const { page, devtools } = await connectedPage(browser, demo);
    await page.goto("/#/demo/agents/order-support/cases");
    const list = Array.from({ length: count }, (_, index) => ({ ...kinds[index % kinds.length], id: `case-${index}` }));
    await chooseFile(page, casesFile(list));
    await caseRows(page).first().waitFor();
    return measure({ page, devtools, demo });
  });

async function timeCases(page) {
  const seconds = await timeRun(page, () => runAll(page, 1));
  const sentence = await finding(page).textContent(PATIENCE);
  if (/incomplete|not run|running/.test(sentence)) throw new Error(`The run was not whole: ${sentence}`);
  return seconds;
}

async function leftOpen(page, demo) {
  await page.waitForFunction(() => !Object.keys(sessionStorage).some((key) => key.startsWith("retake.fork")));
  const { openStreams, openSessions, pendingApprovals, writes, mostOpenStreams } = await demo.log();
  const count = (value) => value.length ?? value;
  return {
    streams: openStreams,
    sandboxes: count(openSessions),
    approvals: count(pendingApprovals),
    writes: writes.length,
    "most streams": mostOpenStreams,
  };
}

export default async () => {
  const [few, many] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    few.push(await withImported(20, ({ page }) => timeCases(page)));
    many.push(await withImported(200, ({ page }) => timeCases(page)));
  }
  const [short, long] = [median(few), median(many)];
  console.table([
    { "20 cases, s": rounded(short, 2), "200 cases, s": rounded(long, 2), "ratio (at most 11)": rounded(long / short) },
  ]);

  const times = { plain: [], checked: [] };
  const checks = { plain: { tool_called: "issue_refund" }, checked: refundOf({ min: 1, max: 100 }) };
  for (let round = 0; round < ROUNDS; round++)
    for (const [name, check] of Object.entries(checks))
      times[name].push(await withImported(200, ({ page }) => timeCases(page), [refundCase("Refund", check)]));
  const [plain, checked] = [median(times.plain), median(times.checked)];
  console.table([
    {
      "200 refunds, s": rounded(plain, 2),
      "with argument checks, s": rounded(checked, 2),
      "ratio (at most 1.3)": rounded(checked / plain, 2),
    },
  ]);

  await withImported(200, async ({ page, devtools, demo }) => {
    const rows = [];
    for (let run = 1; run <= 4; run++) {
      await timeCases(page);
      const left = await leftOpen(page, demo);
      // Closures are freed by finalizers, which run between two collections.
      await memory(page, devtools);
      const { wasm, script } = await memory(page, devtools);
      rows.push({ attempts: 400 * run, "wasm MB": rounded(wasm, 2), "script MB": rounded(script, 2), ...left });
    }
    console.table(rows);
  });
};
