// The rows of "What we only assume" in docs/api.md, each with its check.

import { readFile } from "node:fs/promises";
import * as fork from "./fork-checks.js";
import * as reads from "./read-checks.js";
import * as series from "./series-checks.js";
import { untold } from "./verdict.js";

/** @typedef {import("./verdict.js").Check} Check */

/** @type {(reason: string) => Check} */
const neverTried = (reason) => async () => untold(reason);

/**
 * By the row's first cell.
 * @type {Record<string, Check>}
 */
export const CHECKS = {
  "Whether cross-origin calls are allowed": reads.crossOrigin,
  "Rate limits, and any idempotency key": reads.rateLimits,
  "Where buckets start": series.bucketStarts,
  "What `summarized` means": series.summarized,
  "Whether a cut bucket counts only runs in the window": series.cutBuckets,
  "Whether cancelled runs are errors, and which runs the durations cover": series.cancelledRuns,
  "Whether a fork's runs are listed under its `targetSessionId`": fork.forkRuns,
  "Whether a turn that got a 5xx started": neverTried("The check provokes no server error."),
  "Who `from` names in `S/messages`, and whether the sent turn is listed": fork.recordedMessages,
  "Which of a fork's two session ids an approval carries": fork.approvalSession,
  "Which words `:respond` looks for": fork.respondWords,
  "Whether `:close` stops a run or cancels its approvals": neverTried("Trying it could leave a write pending."),
  "Whether an advisor's writes are held": neverTried("Trying it could run a write."),
  "Whether each listed draft names its `baseRevision`": reads.draftBases,
  "Which prompt a `dialogueProfile` gives to conversations": reads.dialogueProfile,
};

/** The first cells of the table's rows. The page is the list, so no assumption can go unmentioned. */
export async function documentedAssumptions() {
  const page = await readFile(new URL("../../docs/api.md", import.meta.url), "utf8");
  const section = page.split(/^## /m).find((text) => text.startsWith("What we only assume")) ?? "";
  const cells = section.split("\n").flatMap((line) => /^\|((?:\\\||[^|])+)\|/.exec(line)?.[1].trim() ?? []);
  const isRule = (/** @type {string | undefined} */ cell) => /^:?-+:?$/.test(cell ?? "");
  return cells.filter((cell, index) => !isRule(cell) && !isRule(cells[index + 1]));
}

/** @param {string} assumption */
export const checkFor = (assumption) => CHECKS[assumption] ?? neverTried("It has no check.");
