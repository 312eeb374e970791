// Masking and grouping the errors of 1,000 and of 10,000 failed runs, with the app's code as WebAssembly in Node.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { rounded, takeTurns } from "../support/measure.js";
import { target } from "../support/paths.js";

const ROUNDS = 21;
const SIZES = [1_000, 10_000];

/** A number in letters, which no mask hides. */
const spelled = (number) => [...String(number)].map((digit) => "bcdfghjklm"[digit]).join("") + "x";

const ERRORS = {
  "three causes": (n) =>
    [
      `The prompt has ${(200_000 + n).toLocaleString("en-US")} tokens, and the model accepts 200,000.`,
      `The model did not answer within 30000 ms (request ${n.toString(16)}7a-91c2-4bcd-8def-0123456789ab).`,
      `The provider answered 429 at ${new Date(n * 60_000).toISOString()}.`,
    ][n % 3],
  "every error its own cause": (n) => `The field ${spelled(n)} is missing from order ${n}.`,
};

function failedRuns(FailedRuns, size, error) {
  const numbers = Array.from({ length: size }, (_, n) => n);
  const run = (n) => ({ id: `run-${n}`, startTime: n, agentRevision: 5, destinations: [{ participantId: n >> 1 }] });
  const trace = (n) => [
    { type: "FLOW_STEP", status: "ERROR", error: "A step failed.", steps: [{ type: "LLM_STEP", error: error(n) }] },
  ];
  return new FailedRuns(JSON.stringify(numbers.map(run)), JSON.stringify(numbers.map(trace)));
}

export default async function causes() {
  const folder = join(target, "causes-bench");
  // The folder may lie outside the project, where Node would not take a .js file for a module.
  const script = readFileSync(join(folder, "causes_bench.js"), "base64");
  const { initSync, FailedRuns } = await import(`data:text/javascript;base64,${script}`);
  initSync({ module: readFileSync(join(folder, "causes_bench_bg.wasm")) });

  for (const [name, error] of Object.entries(ERRORS)) {
    const lists = SIZES.map((size) => failedRuns(FailedRuns, size, error));
    // This first round also lets the engine optimise the code.
    const found = lists.map((list) => list.group()[0]);
    const [small, large] = await takeTurns(lists, ROUNDS, (list) => {
      // Both sizes are timed for about as long, since a short sample would slip between the machine's busy spells.
      const repeats = SIZES.at(-1) / SIZES[lists.indexOf(list)];
      const start = performance.now();
      for (let repeat = 0; repeat < repeats; repeat++) list.group();
      return (performance.now() - start) / repeats;
    });
    console.log(`With ${name} (${found.join(" and ")} rows), median of ${ROUNDS}:`);
    console.log(`  1,000 errors: ${rounded(small)} ms; 10,000 errors: ${rounded(large)} ms`);
    console.log(`  It grows ${rounded(large / small)} times; the goal is 12 at most.`);
  }
}
