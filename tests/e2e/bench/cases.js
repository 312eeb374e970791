// Runs 20 cases and 200, on both sides, and watches the time, the memory, and what is left open. It also compares 200
// cases that check a write's arguments with 200 that do not.

import { timeCases, withImported } from "../support/cases-bench.js";
import { refundCase, refundOf } from "../support/cases.js";
import { median, memory, rounded } from "../support/measure.js";

const ROUNDS = 3;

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
