// A full redraw of the same three lines, gaps, axes and size, by Retake and by uPlot, taking turns in one page.

import { fileURLToPath } from "node:url";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import express from "express";
import { launchOptions } from "../support/chromium.js";
import { listen } from "../support/listen.js";
import { HOUR, median, rounded, syntheticSeries } from "../support/measure.js";
import { target } from "../support/paths.js";

const ROUNDS = 41;
const WARM_UP = 15;
/** The most that Retake may take, as a share of uPlot's time, by pixel ratio and points. */
const GOALS = { 1: { 720: 1, 8760: 0.75, 87600: 0.5 }, 2: { 720: 1, 8760: 0.5, 87600: 0.5 } };
/** uPlot clips its line around every gap, so many gaps favour Retake. Both kinds of series are drawn. */
const GAPS = { two: 0, nightly: 6 };
const CASES = Object.entries(GAPS).flatMap(([gaps, quietHours]) =>
  Object.entries(GOALS).flatMap(([ratio, goals]) =>
    Object.entries(goals).map(([points, goal]) => ({ gaps, quietHours, ratio: +ratio, points: +points, goal })),
  ),
);

const PAGE = `<link rel="stylesheet" href="/uplot/uPlot.min.css"><script src="/uplot/uPlot.iife.min.js"></script>
<body style="--series-0: rgb(0,114,178); --series-2: rgb(0,158,115); --series-3: rgb(204,121,167); --grid: rgb(232,235,239)">
<canvas id="retake" style="width: 1000px; height: 300px"></canvas>`;

/** Runs in the page. */
async function race({ response, hour, rounds, warmUp }) {
  const { default: init, DurationChart } = await import("/retake/chart_bench.js");
  await init();
  const canvas = document.getElementById("retake");
  const ours = new DurationChart(canvas, response);

  const { window: span, points } = JSON.parse(response);
  const slots = (span.toMs - span.fromMs) / hour;
  const line = (key) => {
    const values = Array(slots).fill(null);
    for (const point of points) values[(point.bucketStartMs - span.fromMs) / hour] = point[key];
    return values;
  };
  const times = Array.from({ length: slots }, (_, slot) => (span.fromMs + slot * hour) / 1000);
  const theirs = new window.uPlot(
    {
      width: 1000,
      height: 300,
      legend: { show: false },
      cursor: { show: false },
      scales: { y: { range: (_, __, highest) => [0, highest] } },
      axes: [{ size: 24, space: 80, grid: { show: false }, ticks: { show: false } }, { size: 56, space: 60, ticks: { show: false } }],
      series: [{}, ...["#cc79a7", "#009e73", "#0072b2"].map((stroke) => ({ stroke, width: 1 }))],
    },
    [times, ...["p95DurationMs", "p50DurationMs", "avgDurationMs"].map(line)],
    document.body,
  );

  const runners = [
    { context: canvas.getContext("2d"), draw: () => ours.redraw(1000, 300, devicePixelRatio), times: [] },
    { context: theirs.ctx, draw: () => theirs.batch(() => theirs.redraw(true, true)), times: [] },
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
  for (const { context } of runners) {
    const pixels = context.getImageData(0, 0, context.canvas.width, context.canvas.height).data;
    if (!pixels.some(Boolean)) throw new Error("A chart drew nothing, so its time means nothing.");
  }
  return runners.map(({ times }) => times);
}

export default async function charts() {
  const site = express()
    // An isolated page gets a finer clock.
    .use((_, response, next) => {
      response.set({ "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" });
      next();
    })
    .use("/retake", express.static(join(target, "chart-bench")))
    .use("/uplot", express.static(fileURLToPath(new URL("../../../node_modules/uplot/dist", import.meta.url))))
    .get("/", (_, response) => response.send(PAGE));
  const server = await listen(site);
  const browser = await chromium.launch(launchOptions());
  const rows = [];
  try {
    for (const { gaps, quietHours, ratio, points, goal } of CASES) {
      const page = await browser.newPage({ deviceScaleFactor: ratio });
      await page.goto(server.url);
      const response = JSON.stringify(syntheticSeries(points, quietHours));
      const times = await page.evaluate(race, { response, hour: HOUR, rounds: ROUNDS, warmUp: WARM_UP });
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
