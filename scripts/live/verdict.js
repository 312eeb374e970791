// What a check is given, and what it finds.

import { RequestError } from "./client.js";

/** @typedef {{word: "held" | "failed" | "could not be told", finding: string}} Verdict */

/**
 * @typedef {object} Evidence
 * @property {import("./client.js").Client} client
 * @property {import("./replay.js").Replay} [replay] Present if a message was forked.
 */

/** @typedef {(evidence: Evidence) => Promise<Verdict>} Check */

/** @type {(finding: string) => Verdict} */
export const held = (finding) => ({ word: "held", finding });

/** @type {(finding: string) => Verdict} */
export const failed = (finding) => ({ word: "failed", finding });

/** @type {(finding: string) => Verdict} */
export const untold = (finding) => ({ word: "could not be told", finding });

/**
 * A refused request tells nothing about an assumption. An answer of another shape is one that Retake cannot use either.
 * @param {Check} check
 * @param {Evidence} evidence
 */
export async function runCheck(check, evidence) {
  try {
    return await check(evidence);
  } catch (error) {
    if (error instanceof RequestError) return untold(sentence(error.message));
    if (error instanceof TypeError) return failed(sentence(`An answer has an unexpected shape: ${error.message}`));
    throw error;
  }
}

/** @param {string} text */
export const sentence = (text) => (text.endsWith(".") ? text : `${text}.`);
