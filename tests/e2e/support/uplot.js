// A page with uPlot, which the charts are measured against, and the data in the form that it takes.

import { join } from "node:path";
import express from "express";
import { listen } from "./listen.js";
import { HOUR } from "./measure.js";
import { root, target } from "./paths.js";

/** Serves `body` with uPlot loaded. Retake's chart code, with no app around it, is below /retake/. */
export function startUplotSite(body) {
  const head = `<!doctype html><link rel="stylesheet" href="/uplot/uPlot.min.css"><script src="/uplot/uPlot.iife.min.js"></script>`;
  const site = express()
    // An isolated page gets a finer clock.
    .use((_, response, next) => {
      response.set({ "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" });
      next();
    })
    .use("/retake", express.static(join(target, "chart-bench")))
    .use("/uplot", express.static(join(root, "node_modules/uplot/dist")))
    .get("/", (_, response) => response.send(head + body));
  return listen(site);
}

/** The options, but for the size, and the data of a chart with a line for each `[colour, value of a point]`. */
export function uplotChart({ window: span, points }, lines) {
  const slots = (span.toMs - span.fromMs) / HOUR;
  const times = Array.from({ length: slots }, (_, slot) => (span.fromMs + slot * HOUR) / 1000);
  const values = lines.map(([, value]) => {
    const line = Array(slots).fill(null);
    for (const point of points) line[(point.bucketStartMs - span.fromMs) / HOUR] = value(point);
    return line;
  });
  const highest = values.flat().reduce((most, value) => Math.max(most, value));
  const options = {
    legend: { show: false },
    cursor: { show: false },
    // Retake finds the highest value once, not at each redraw, so uPlot is given it too.
    scales: { y: { auto: false, range: [0, highest] } },
    axes: [
      { size: 24, space: 80, grid: { show: false }, ticks: { show: false } },
      { size: 56, space: 60, ticks: { show: false } },
    ],
    series: [{}, ...lines.map(([colour]) => ({ stroke: `rgb(${colour})`, width: 1 }))],
  };
  return { options, data: [times, ...values] };
}

export const COLOURS = { blue: [0, 114, 178], orange: [213, 94, 0], green: [0, 158, 115], pink: [204, 121, 167] };

export const DURATION_LINES = [
  [COLOURS.pink, (point) => point.p95DurationMs],
  [COLOURS.green, (point) => point.p50DurationMs],
  [COLOURS.blue, (point) => point.avgDurationMs],
];
