// From following a link with an empty cache to three painted charts, on a slow connection.

import { connectedPage, median, rounded, withDemo } from "../support/measure.js";

const ROUNDS = 5;
const LINKS = { "1.6 Mbit/s, 150 ms": [1.6e6, 150], "9 Mbit/s, 60 ms": [9e6, 60] };

export default () =>
  withDemo([], async (browser, demo) => {
    for (const [name, [bits, latency]] of Object.entries(LINKS)) {
      const times = [];
      while (times.length < ROUNDS) {
        const { page, devtools } = await connectedPage(browser, demo);
        await devtools.send("Network.enable");
        const speeds = { downloadThroughput: bits / 8, uploadThroughput: bits / 16 };
        await devtools.send("Network.emulateNetworkConditions", { offline: false, latency, ...speeds });
        await page.goto("/#/demo/agents/order-support/reliability");
        times.push(await page.evaluate(() => window.chartsPainted));
        await page.close();
      }
      console.log(`${name}: first chart after ${rounded(median(times) / 1000, 2)} s (median of ${ROUNDS})`);
    }
  });
