// The command line against the browser on 200 cases, and its time and peak memory for 1,000 cases against 100.

import { manyCases, timeCases, withImported } from "../support/cases-bench.js";
import { casesFile } from "../support/cases.js";
import { newMachine } from "../support/cli.js";
import { startDemo } from "../support/demo.js";
import { median, rounded } from "../support/measure.js";

const ROUNDS = 3;

/** From the program's start to its exit, with all three reports. It needs GNU time. */
async function measureCommand(count) {
  const demo = await startDemo(["--frame-delay-ms", "0"]);
  const machine = await newMachine(demo.url, "release");
  try {
    await machine.write("cases.json", casesFile(manyCases(count)));
    const start = performance.now();
    const { code, output } = await machine.shell(`env time --quiet --format %M --output peak \
      retake test cases.json --draft --attempts 1 --json r.json --junit r.xml --markdown r.md`);
    const seconds = (performance.now() - start) / 1000;
    if (code !== 1) throw new Error(`The run was not whole: ${output.slice(-500)}`);
    return { seconds, megabytes: Number(await machine.read("peak")) / 1024 };
  } finally {
    await Promise.all([machine.stop(), demo.stop()]);
  }
}

export default async () => {
  const browser = [];
  const command = { 100: [], 200: [], 1000: [] };
  for (let round = 0; round < ROUNDS; round++) {
    browser.push(await withImported(200, ({ page }) => timeCases(page)));
    for (const [count, results] of Object.entries(command)) results.push(await measureCommand(Number(count)));
  }
  const of = (count, figure) => median(command[count].map((result) => result[figure]));
  const row = (what, base, measured, goal) => ({
    what,
    base: rounded(base, 2),
    measured: rounded(measured, 2),
    ratio: rounded(measured / base, 2),
    goal,
  });
  console.table([
    row("200 cases, s: the browser, the command", median(browser), of(200, "seconds"), "0.7, aim 0.3"),
    row("100 and 1,000 cases, s", of(100, "seconds"), of(1000, "seconds"), "11, aim 10"),
    row("100 and 1,000 cases, peak MB", of(100, "megabytes"), of(1000, "megabytes"), "3, aim 1.5"),
  ]);
};
