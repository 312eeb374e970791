// From following a link with an empty cache to what the reader came for, on a slow connection.

import { connectedPage, sideBySide, takeTurns, withBuilds } from "../support/measure.js";

const ROUNDS = 5;
const LINKS = { "1.6 Mbit/s, 150 ms": [1.6e6, 150], "9 Mbit/s, 60 ms": [9e6, 60] };
const TRANSCRIPT = "topics/wrong-return-window";

/** Runs in the page. With `fork`, it clicks Fork here as soon as there is one, and waits for the panel's Send. */
async function timeToTranscript({ fork }) {
  const shown = async (selector) => {
    while (!document.querySelector(selector)) await new Promise((resolve) => setTimeout(resolve));
    return document.querySelector(selector);
  };
  const row = await shown("article[data-message-id='1004']");
  if (fork) {
    row.querySelector(".fork-here").click();
    await shown(".composer button.primary");
  }
  return performance.now();
}

const GOALS = {
  "three charts": ["reliability", () => window.chartsPainted],
  "a readable transcript": [TRANSCRIPT, timeToTranscript, { fork: false }],
  "a fork that can be sent": [TRANSCRIPT, timeToTranscript, { fork: true }],
};

async function timeTo(browser, demo, [route, ...wait], [bits, latency]) {
  const { page, devtools } = await connectedPage(browser, demo);
  await devtools.send("Network.enable");
  const speeds = { downloadThroughput: bits / 8, uploadThroughput: bits / 16 };
  await devtools.send("Network.emulateNetworkConditions", { offline: false, latency, ...speeds });
  await page.goto(`/#/demo/agents/order-support/${route}`);
  const reached = await page.evaluate(...wait);
  await page.close();
  return reached;
}

export default ({ against }) =>
  withBuilds([], against, async (browser, builds) => {
    const rows = {};
    for (const [what, goal] of Object.entries(GOALS)) {
      for (const [name, link] of Object.entries(LINKS)) {
        const times = await takeTurns(builds, ROUNDS, (build) => timeTo(browser, build, goal, link));
        rows[`${what}, ${name}`] = sideBySide(times, 0);
      }
    }
    console.log(`ms from an empty cache, medians of ${ROUNDS}`);
    console.table(rows);
  });
