// `./x test live`: tries the assumptions of docs/api.md on a real workspace.

import { checkFor, documentedAssumptions } from "./assumptions.js";
import { Client, RequestError } from "./client.js";
import { rateLimits } from "./read-checks.js";
import { Replay } from "./replay.js";
import { Refusal, isUnencrypted, readSettings } from "./settings.js";
import { runCheck, sentence } from "./verdict.js";

const WORDS = ["held", "failed", "could not be told"];

/**
 * The server's text may be in it, and must not steer the terminal.
 * @param {string} line
 */
const say = (line) => console.log(line.replace(/\p{Cc}/gu, " "));

/**
 * @param {Client} client
 * @param {string} message
 */
async function replayTurn(client, message) {
  const interruption = new AbortController();
  // The first Ctrl+C still rejects what is held, and closes the sandbox.
  const interrupt = () => interruption.abort();
  const signals = ["SIGINT", "SIGTERM"];
  signals.forEach((signal) => process.once(signal, interrupt));
  say(`Forking at message ${message}. This is one real run; its writes are held and rejected.`);
  const replay = await Replay.fork(client, message);
  await replay.play(interruption.signal);
  signals.forEach((signal) => process.off(signal, interrupt));
  return replay;
}

/** @param {import("./verdict.js").Evidence} evidence */
async function judgeAssumptions(evidence) {
  const rows = (await documentedAssumptions()).map((assumption) => ({ assumption, check: checkFor(assumption) }));
  const verdicts = new Map();
  // Rate limits are judged last, by all the requests before.
  for (const row of [...rows].sort((left, right) => +(left.check === rateLimits) - +(right.check === rateLimits))) {
    verdicts.set(row, await runCheck(row.check, evidence));
  }
  return rows.map((row) => ({ assumption: row.assumption, ...verdicts.get(row) }));
}

async function main() {
  const settings = readSettings(process.env);
  if (isUnencrypted(settings.api)) say("Warning: this address is plain http, so the token travels unencrypted.");
  const client = new Client(settings);
  await client.get("auth/health");
  await client.get(client.agent);
  say(`Checking ${settings.agent} in ${settings.workspace} at ${settings.api}`);

  const replay = settings.message ? await replayTurn(client, settings.message) : undefined;
  // Said at once, so that nothing that follows can keep it from the user.
  for (const problem of replay?.problems ?? []) say(`Problem: ${sentence(problem)}`);

  const results = await judgeAssumptions({ client, replay });
  for (const { assumption, word, finding } of results) {
    say("");
    say(`${word.padEnd(19)}${assumption}`);
    say(`${"".padEnd(19)}${finding}`);
  }
  const count = (/** @type {string} */ word) => results.filter((result) => result.word === word).length;
  const hasProblem = Boolean(replay?.problems.length);
  say("");
  say(
    `${WORDS.map((word) => `${count(word)} ${word}`).join(", ")}.${hasProblem ? " The fork had a problem: see above." : ""}`,
  );
  return count("failed") > 0 || hasProblem ? 1 : 0;
}

try {
  process.exitCode = await main();
} catch (error) {
  if (!(error instanceof Refusal || error instanceof RequestError || error instanceof TypeError)) throw error;
  console.error(`error: ${sentence(error.message).replace(/\p{Cc}/gu, " ")}`);
  process.exitCode = 2;
}
