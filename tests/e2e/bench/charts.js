// A full redraw of the same three lines, gaps, axes and size, by Retake and by uPlot, taking turns in one page.

import { chromium } from "@playwright/test";
import { launchOptions } from "../support/chromium.js";
import { median, rounded, syntheticSeries } from "../support/measure.js";
import { COLOURS, DURATION_LINES, startUplotSite, uplotChart } from "../support/uplot.js";

const ROUNDS = 21;
const WARM_UP = 10;
/** The most that Retake may take, as a share of uPlot's time, by pixel ratio and points. */
const GOALS = { 1: { 720: 1, 8760: 0.75, 87600: 0.5 }, 2: { 720: 1, 8760: 0.5, 87600: 0.5 } };
/** uPlot clips its line around every gap, so many gaps favour Retake. Both kinds of series are drawn. */
const GAPS = { two: 0, nightly: 6 };
const CASES = Object.entries(GAPS).flatMap(([gaps, quietHours]) =>
  Object.entries(GOALS).flatMap(([ratio, goals]) =>
    Object.entries(goals).map(([points, goal]) => ({ gaps, quietHours, ratio: +ratio, points: +points, goal })),
  ),
);

const { blue, green, pink } = COLOURS;
const PAGE = `<body style="--series-0: rgb(${blue}); --series-2: rgb(${green}); --series-3: rgb(${pink}); --grid: rgb(232,235,239)">
<canvas id="retake" style="width: 1000px; height: 300px"></canvas>`;

/** Runs in the page. The data comes as JSON, which Playwright hands over much faster than objects. */
async function race({ response, chart, colours, rounds, warmUp }) {
  const { default: init, DurationChart } = await import("/retake/chart_bench.js");
  await init();
  const canvas = document.getElementById("retake");
  const ours = new DurationChart(canvas, response);
  const { options, data } = JSON.parse(chart);
  const theirs = new window.uPlot({ ...options, width: 1000, height: 300 }, data, document.body);

  const runners = [
    {
      name: "Retake",
      context: canvas.getContext("2d"),
      draw: () => ours.redraw(1000, 300, devicePixelRatio),
      times: [],
    },
    { name: "uPlot", context: theirs.ctx, draw: () => theirs.batch(() => theirs.redraw(true, true)), times: [] },
  ];
  for (let round = 0; round < warmUp + rounds; round++) {
    for (const { context, draw, times } of round % 2 ? runners : runners.toReversed()) {
      await new Promise(requestAnimationFrame);
      context.clearRect(0, 0, context.canvas.width, context.canvas.height);
      context.getImageData(0, 0, 1, 1);
      const start = performance.now();
      draw();
      // Reading a pixel back forces the queued drawing to be rasterised.
      context.getImageData(0, 0, 1, 1);
      if (round >= warmUp) times.push(performance.now() - start);
    }
  }
  // Axes alone are quick to draw, so a time counts only if each line crosses most of its chart.
  for (const { name, context } of runners) {
    const { data: pixels, width } = context.getImageData(0, 0, context.canvas.width, context.canvas.height);
    for (const colour of colours) {
      const columns = new Set();
      for (let at = 0; at < pixels.length; at += 4) {
        const matches =
          pixels[at + 3] > 100 && colour.every((value, channel) => Math.abs(pixels[at + channel] - value) < 24);
        if (matches) columns.add((at / 4) % width);
      }
      if (columns.size < width / 2)
        throw new Error(`${name} drew rgb(${colour}) in only ${columns.size} of ${width} columns.`);
    }
  }
  return runners.map(({ times }) => times);
}

export default async function charts() {
  const server = await startUplotSite(PAGE);
  const browser = await chromium.launch(launchOptions());
  const rows = [];
  try {
    for (const { gaps, quietHours, ratio, points, goal } of CASES) {
      const page = await browser.newPage({ deviceScaleFactor: ratio });
      await page.goto(server.url);
      const series = syntheticSeries(points, quietHours);
      const times = await page.evaluate(race, {
        response: JSON.stringify(series),
        chart: JSON.stringify(uplotChart(series, DURATION_LINES)),
        colours: DURATION_LINES.map(([colour]) => colour),
        rounds: ROUNDS,
        warmUp: WARM_UP,
      });
      const [retake, uplot] = times.map(median);
      await page.close();
      const figures = { "Retake ms": rounded(retake), "uPlot ms": rounded(uplot), share: rounded(retake / uplot, 2) };
      rows.push({ gaps, "pixel ratio": ratio, points, ...figures, goal, met: retake / uplot <= goal });
    }
    console.log(`Chromium ${browser.version()}, medians of ${ROUNDS}`);
    console.table(rows);
  } finally {
    await browser.close();
    await server.stop();
  }
}
