// Assumptions that one replayed turn can tell.

import { failed, held, untold } from "./verdict.js";

/** @typedef {import("./replay.js").Replay} Replay */
/** @typedef {import("./verdict.js").Verdict} Verdict */

const NO_WRITE = "The turn held no write. Fork a message whose turn makes one.";

/**
 * @param {(replay: Replay) => Verdict | Promise<Verdict>} check
 * @returns {import("./verdict.js").Check}
 */
const afterFork =
  (check) =>
  async ({ replay }) =>
    replay ? check(replay) : untold("It needs a fork: set RETAKE_FORK_MESSAGE.");

export const recordedMessages = afterFork((replay) => {
  const rows = replay.record.messages ?? [];
  if (rows instanceof Error) throw rows;
  const textsOf = (/** @type {string} */ kind) =>
    replay.frames.filter((frame) => frame.kind === kind).map((frame) => frame.text);
  const [replies, blocked] = [textsOf("REPLY"), textsOf("BLOCKED")];
  if (replies.length === 0 || replay.hadGap) return untold("It needs a turn with a reply and an unbroken stream.");
  if (!replies.every((reply) => rows.some((row) => row.text === reply))) return failed("A reply was not recorded.");

  const others = rows.filter((row) => !replies.includes(row.text) && !blocked.includes(row.text));
  const isEcho = (/** @type {any} */ row) => row.from === replay.fork.participantId || row.text.includes(replay.text);
  if (others.length > 1 || !others.every(isEcho))
    return failed("A row is neither a reply, a blocked send nor the sent turn.");
  const sender = rows.find((row) => replies.includes(row.text)).from;
  const echo = others.length > 0 ? `is listed, from "${others[0].from}"` : "is not listed";
  return held(`Replies are from "${sender}". The sent turn ${echo}.`);
});

export const approvalSession = afterFork((replay) => {
  if (replay.approvals.length === 0) return untold(NO_WRITE);
  if (!replay.approvals.every((approval) => replay.owns(approval.sessionId))) {
    return failed("It carries neither, so a write that is held while the stream is down would not be found.");
  }
  return held(`Its ${replay.approvals[0].sessionId === replay.fork.sessionId ? "sessionId" : "targetSessionId"}.`);
});

export const respondWords = afterFork((replay) => {
  if (replay.approvals.length === 0) return untold(NO_WRITE);
  const answered = replay.approvals.filter((approval) => approval.status === "RESPONDED");
  if (answered.length === 0) return untold("No write could be answered.");
  const misread = answered.find((approval) => !/^reject/i.test(approval.decision));
  if (misread)
    return failed(`After "reject", the decision on ${misread.toolKey} is ${misread.decision}. See whether it ran.`);
  const ids = answered.map((approval) => approval.toolCallId).filter(Boolean);
  const ran = replay
    .payloads("TOOL_RESULT")
    .find((result) => ids.includes(result.toolCallId) && result.outcome === "completed");
  if (ran) return failed(`After "reject", the stream says that ${ran.toolName} ran.`);
  return held(`"reject" rejects. "approve" is never tried.`);
});

export const forkRuns = afterFork(async (replay) => {
  if (!replay.hasEnded) return untold("The turn was not seen to end.");
  const runs = await replay.runs();
  if (runs.length === 0) return failed("They are not listed, so a turn that ends in a gap will read as still running.");
  const roots = runs.filter((run) => (run.runType ?? "ROOT") === "ROOT");
  if (roots.length !== 1) return failed(`One turn has ${roots.length} runs.`);
  return held(`The turn's run is listed, as ${roots[0].status}.`);
});
