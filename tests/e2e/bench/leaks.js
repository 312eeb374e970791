// Goes round every screen many times, with a fork sent and discarded mid-stream, and watches what stays behind.

import { connectedPage, memory, rounded, withDemo } from "../support/measure.js";

const SAMPLED_ROUNDS = [20, 50, 100, 150, 200];

/** Runs in the page: Playwright's own locators would keep elements alive. */
async function goRound(rounds) {
  const appears = async (selector, text = "") => {
    for (let tries = 0; tries < 2_000; tries++) {
      const found = [...document.querySelectorAll(selector)].find((element) => element.textContent.includes(text));
      if (found) return found;
      await new Promise((resolve) => setTimeout(resolve, 5));
    }
    throw new Error(`${selector} ${text} never appeared.`);
  };
  const visit = (path, selector) => {
    location.replace(`#/demo/agents${path}`);
    return appears(selector);
  };
  for (let round = 0; round < rounds; round++) {
    await visit("", ".sparkline");
    await visit("/order-support/reliability", ".sides");
    await visit("/order-support/failures", "[aria-label=Causes] tbody tr");
    await visit("/order-support/prompt?base=4&head=5", ".prompt-diff");
    await visit("/order-support/review", ".review-turn");
    await visit("/order-support/cases", ".no-cases");
    await visit("/order-support/backtest", ".run-cost");
    location.replace((await visit("/order-support/runs", "[aria-label=Runs] a")).hash);
    await appears(".trace");
    await visit("/order-support/topics?state=RESOLVED", "[aria-label=Conversations] a");
    (await visit("/order-support/topics/wrong-return-window", "[data-message-id='1004'] .fork-here")).click();
    (await appears(".fork-panel button", "Send")).click();
    await appears(".card-foot summary");
    (await appears(".fork-panel button", "Discard")).click();
  }
  await visit("", ".sparkline");
  while (Object.keys(sessionStorage).some((key) => key.startsWith("retake.fork"))) {
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}

export default () =>
  withDemo([], async (browser, demo) => {
    const { page, devtools } = await connectedPage(browser, demo);
    await page.goto("/");
    const rows = [];
    for (const round of SAMPLED_ROUNDS) {
      await page.evaluate(goRound, round - (rows.at(-1)?.round ?? 0));
      await page.waitForLoadState("networkidle");
      // Closures are freed by finalizers, which run between two collections.
      await memory(page, devtools);
      const { wasm, script } = await memory(page, devtools);
      const { jsEventListeners: listeners, nodes } = await devtools.send("Memory.getDOMCounters");
      const { openStreams } = await demo.log();
      rows.push({ round, "wasm MB": rounded(wasm, 2), "script MB": rounded(script, 2), listeners, nodes, openStreams });
    }
    console.table(rows);
  });
