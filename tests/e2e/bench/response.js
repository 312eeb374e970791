// From the last byte of a series to three painted charts, in the real app.

import { connectedPage, median, openSeries, rounded, syntheticSeries, withDemo } from "../support/measure.js";

const ROUNDS = 5;

async function timeToPaint(browser, demo, series) {
  const { page } = await connectedPage(browser, demo);
  await openSeries(page, series);
  const elapsed = await page.evaluate(async () => {
    const painted = await window.chartsPainted;
    const request = performance.getEntriesByType("resource").findLast(({ name }) => name.includes("Timeseries"));
    return painted - request.responseEnd;
  });
  await page.close();
  return elapsed;
}

export default () =>
  withDemo([], async (browser, demo) => {
    const medians = [];
    for (const slots of [8_760, 87_600]) {
      const [series, times] = [syntheticSeries(slots), []];
      while (times.length < ROUNDS) times.push(await timeToPaint(browser, demo, series));
      medians.push(median(times));
      console.log(`${slots} points: ${rounded(median(times))} ms (median of ${ROUNDS})`);
    }
    console.log(`It grows ${rounded(medians[1] / medians[0])} times; the goal is 12 at most.`);
  });
