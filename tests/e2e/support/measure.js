// What the benchmarks share.

import { chromium } from "@playwright/test";
import { launchOptions } from "./chromium.js";
import { startDemo } from "./demo.js";

export const HOUR = 3_600_000;

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
export const rounded = (value, digits = 1) => Number(value.toFixed(digits));

/** Runs `work(browser, demo)`, and stops both afterwards. */
export async function withDemo(flags, work) {
  const demo = await startDemo(flags);
  const browser = await chromium.launch(launchOptions());
  try {
    return await work(browser, demo);
  } finally {
    await browser.close();
    await demo.stop();
  }
}

/**
 * Runs `work(browser, builds)`, where each build is a demo that serves it, with a `name`. The first is dist/, and the
 * second is the folder `against`, if one is given.
 */
export function withBuilds(flags, against, work) {
  return withDemo(flags, async (browser, demo) => {
    const builds = [{ ...demo, name: "this build" }];
    if (against) builds.push({ ...(await startDemo(flags, against)), name: "the other" });
    try {
      return await work(browser, builds);
    } finally {
      await builds[1]?.stop();
    }
  });
}

/** The median of `measure(rival)` for each rival. They take turns, so that a busy spell slows all of them. */
export async function takeTurns(rivals, rounds, measure) {
  const samples = rivals.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, rival] of rivals.entries()) samples[index].push(await measure(rival));
  }
  return samples.map(median);
}

/** A table row with this build's figure, and with the other build's and the share if there is another. */
export function sideBySide([own, other], digits = 1) {
  if (other === undefined) return { "this build": rounded(own, digits) };
  return { "this build": rounded(own, digits), "the other": rounded(other, digits), share: rounded(own / other, 3) };
}

/** Gives a clock of the ms for which the page's main thread has worked. It leaves out waiting for a core. */
export async function workClock(devtools) {
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  return async () => {
    const { metrics } = await devtools.send("Performance.getMetrics");
    return metrics.find(({ name }) => name === "TaskDuration").value * 1000;
  };
}

/** A page with an empty cache that is already connected, and a DevTools session for it. */
export async function connectedPage(browser, demo) {
  const page = await browser.newPage({ baseURL: demo.url, viewport: { width: 1440, height: 900 } });
  await page.addInitScript(() => {
    const data = { workspace: "demo", token: "demo" };
    sessionStorage.setItem("retake.connection", JSON.stringify({ version: 1, data }));

    const instantiate = WebAssembly.instantiateStreaming;
    WebAssembly.instantiateStreaming = async (...args) => {
      const result = await instantiate(...args);
      // The main module comes first, and a screen's module shares its memory.
      window.wasmMemory ??= result.instance.exports.memory;
      return result;
    };

    // Resolves to the time at which all three charts have been drawn and rasterised.
    const drawn = new Set();
    const clear = CanvasRenderingContext2D.prototype.clearRect;
    window.chartsPainted = new Promise((resolve) => {
      CanvasRenderingContext2D.prototype.clearRect = function (...args) {
        clear.apply(this, args);
        if (drawn.add(this).size < 3) return;
        // Going on would keep every later canvas, and its page, alive.
        CanvasRenderingContext2D.prototype.clearRect = clear;
        queueMicrotask(() => {
          drawn.forEach((context) => context.getImageData(0, 0, 1, 1));
          resolve(performance.now());
        });
      };
    });
  });
  return { page, devtools: await page.context().newCDPSession(page) };
}

/** In MB, after a garbage collection. */
export async function memory(page, devtools) {
  await devtools.send("HeapProfiler.collectGarbage");
  const { usedSize } = await devtools.send("Runtime.getHeapUsage");
  return { wasm: (await page.evaluate(() => window.wasmMemory.buffer.byteLength)) / 1e6, script: usedSize / 1e6 };
}

/** An hourly series of `slots` slots: seeded noise with two outages, and `quietHours` empty hours in each day. */
export function syntheticSeries(slots, quietHours = 0) {
  let seed = 7;
  const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
  const toMs = Date.UTC(2026, 0, 1);
  const fromMs = toMs - slots * HOUR;
  const points = [];
  for (let slot = 0; slot < slots; slot++) {
    if (slot % 24 < quietHours || [10, 30].includes(Math.floor((50 * slot) / slots))) continue;
    const p50 = 1_500 + 400 * Math.sin((20 * slot) / slots) + 600 * random();
    points.push({
      bucketStartMs: fromMs + slot * HOUR,
      executionCount: 20 + Math.floor(80 * random()),
      errorCount: Math.floor(4 * random()),
      avgDurationMs: rounded(p50 * (1.1 + 0.3 * random())),
      p50DurationMs: rounded(p50),
      p95DurationMs: rounded(p50 * (2 + 1.5 * random())),
      summarized: false,
    });
  }
  return { interval: "HOUR", window: { fromMs, toMs }, points };
}

/** Opens the reliability screen on `series`. Its charts are there once `window.chartsPainted` resolves. */
export async function openSeries(page, series) {
  await page.route("**/reliabilityTimeseries?*", (route) => route.fulfill({ json: series }));
  await page.route("**/revisions/deploys", (route) => route.fulfill({ json: [] }));
  const { fromMs, toMs } = series.window;
  await page.goto(`/#/demo/agents/order-support/reliability?interval=HOUR&from=${fromMs}&to=${toMs}`);
}
