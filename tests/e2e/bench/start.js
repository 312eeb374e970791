// From following a link with an empty cache to three painted charts, on a slow connection.

import { connectedPage, sideBySide, takeTurns, withBuilds } from "../support/measure.js";

const ROUNDS = 5;
const LINKS = { "1.6 Mbit/s, 150 ms": [1.6e6, 150], "9 Mbit/s, 60 ms": [9e6, 60] };

async function timeToCharts(browser, demo, [bits, latency]) {
  const { page, devtools } = await connectedPage(browser, demo);
  await devtools.send("Network.enable");
  const speeds = { downloadThroughput: bits / 8, uploadThroughput: bits / 16 };
  await devtools.send("Network.emulateNetworkConditions", { offline: false, latency, ...speeds });
  await page.goto("/#/demo/agents/order-support/reliability");
  const painted = await page.evaluate(() => window.chartsPainted);
  await page.close();
  return painted;
}

export default ({ against }) =>
  withBuilds([], against, async (browser, builds) => {
    const rows = {};
    for (const [name, link] of Object.entries(LINKS)) {
      rows[name] = sideBySide(await takeTurns(builds, ROUNDS, (build) => timeToCharts(browser, build, link)), 0);
    }
    console.log(`ms to the first chart, medians of ${ROUNDS}`);
    console.table(rows);
  });
