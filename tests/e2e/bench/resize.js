// What the main thread does when the window changes its width: for Retake's whole reliability screen, and for a page
// that holds nothing but three uPlot charts of the same series.

import {
  connectedPage,
  openSeries,
  rounded,
  syntheticSeries,
  takeTurns,
  withBuilds,
  workClock,
} from "../support/measure.js";
import { COLOURS, DURATION_LINES, startUplotSite, uplotChart } from "../support/uplot.js";

const POINTS = 87_600;
const ROUNDS = 15;
/** The window's edge is dragged in and out again, 40 px at a time. */
const WIDTHS = Array.from({ length: 20 }, (_, step) => 1040 + 40 * Math.abs(step - 9));

/** uPlot gets lines where Retake draws bars and a band, as lines are its fastest. */
const CHARTS = [
  [
    [COLOURS.blue, (point) => point.executionCount],
    [COLOURS.orange, (point) => point.errorCount],
  ],
  [[COLOURS.orange, (point) => point.errorCount / point.executionCount]],
  DURATION_LINES,
];

const canvasSizes = (page) => page.$$eval("canvas", (all) => all.map(({ width, height }) => ({ width, height })));

async function openRetake(browser, build, series) {
  const { page, devtools } = await connectedPage(browser, build);
  await openSeries(page, series);
  await page.evaluate(() => window.chartsPainted);
  await page.waitForLoadState("networkidle");
  return { name: `Retake, ${build.name}`, page, work: await workClock(devtools) };
}

/** Each chart has the size of one of Retake's, and follows the window. */
async function openUplot(browser, site, series, sizes) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(site.url);
  const charts = CHARTS.map((lines, index) => ({ ...uplotChart(series, lines), ...sizes[index] }));
  await page.evaluate((charts) => {
    for (const { options, data, width, height } of JSON.parse(charts)) {
      const box = document.body.appendChild(document.createElement("div"));
      box.style.width = `${(100 * width) / innerWidth}vw`;
      const chart = new window.uPlot({ ...options, width, height }, data, box);
      new ResizeObserver(() => chart.setSize({ width: box.clientWidth, height })).observe(box);
    }
  }, JSON.stringify(charts));
  return { name: "Three uPlot charts", page, work: await workClock(await page.context().newCDPSession(page)) };
}

/** Runs in the page. From then on, `window.redrawn()` resolves once all charts have been drawn again and painted. */
function watchRedraws(charts) {
  const drawn = new Set();
  const { fillText } = CanvasRenderingContext2D.prototype;
  // Both kinds of chart write their labels at each redraw.
  CanvasRenderingContext2D.prototype.fillText = function (...label) {
    drawn.add(this);
    fillText.apply(this, label);
  };
  window.redrawn = async () => {
    while (drawn.size < charts) await new Promise(requestAnimationFrame);
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    drawn.clear();
  };
}

async function workPerResize({ page, work }) {
  const before = await work();
  for (const width of WIDTHS) {
    await page.setViewportSize({ width, height: 900 });
    await page.evaluate(() => window.redrawn());
  }
  return ((await work()) - before) / WIDTHS.length;
}

export default ({ against }) =>
  withBuilds([], against, async (browser, builds) => {
    const series = syntheticSeries(POINTS);
    const site = await startUplotSite("<body></body>");
    try {
      const pages = [];
      for (const build of builds) pages.push(await openRetake(browser, build, series));
      pages.push(await openUplot(browser, site, series, await canvasSizes(pages[0].page)));
      for (const { page } of pages) await page.evaluate(watchRedraws, CHARTS.length);

      const times = await takeTurns(pages, ROUNDS, workPerResize);
      const row = ({ name }, index) => [
        name,
        { ms: rounded(times[index]), "share of uPlot": rounded(times[index] / times.at(-1), 2) },
      ];
      console.log(
        `Main-thread work for one resize at ${POINTS} points, medians of ${ROUNDS} rounds. The goal is a share of 0.5.`,
      );
      console.table(Object.fromEntries(pages.map(row)));
    } finally {
      await site.stop();
    }
  });
