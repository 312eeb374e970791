// How well a backtest tells a change from noise, on native simulations, and how its time grows, in the browser.

import { execFileSync } from "node:child_process";
import { button } from "../support/app.js";
import { startBacktest } from "../support/backtest.js";
import { finding, timeRun } from "../support/cases.js";
import { connectedPage, median, rounded, withDemo } from "../support/measure.js";

const ROUNDS = 3;
const FLAGS = ["--frame-delay-ms", "0", "--noise", "0.15", "--extra-conversations", "1000"];

/** With a draft that changes no action. The time includes drawing the sample. */
const play = (turns) =>
  withDemo(FLAGS, async (browser, demo) => {
    await demo.editDraft((prompt) => prompt.replaceAll("without asking", "").replace("delivery options", "times"));
    const { page } = await connectedPage(browser, demo);
    await page.goto("/#/demo/agents/order-support/backtest");
    const seconds = await timeRun(page, () => startBacktest(page, turns));
    const sentence = await finding(page).textContent();
    if (await button(page, "Continue").isVisible()) throw new Error(`The backtest was not whole: ${sentence}`);
    const { requests, writes, pendingApprovals } = await demo.log();
    const runs = requests.filter(({ path }) => path.endsWith("/turns")).length;
    return {
      turns,
      seconds,
      "runs a turn": rounded(runs / turns, 2),
      writes: writes.length,
      pending: pendingApprovals.length,
      sentence,
    };
  });

export default async () => {
  execFileSync("cargo", ["run", "--locked", "--quiet", "--example", "backtest_bench"], { stdio: "inherit" });
  const [few, many] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    few.push(await play(30));
    many.push(await play(300));
  }
  const rows = [few, many].map((all) => ({
    ...all[0],
    seconds: rounded(median(all.map(({ seconds }) => seconds)), 2),
  }));
  console.table(rows);
  console.log(
    `300 turns take ${rounded(rows[1].seconds / rows[0].seconds)} times as long as 30. The goal is 11 at most.`,
  );
};
