// The bytes that a browser with an empty cache fetches from the site. `./x test` runs this too, and fails over a limit.

import { statSync } from "node:fs";
import { basename, join } from "node:path";
import { connectedPage, rounded, withBuilds } from "../support/measure.js";
import { dist } from "../support/paths.js";

const ENCODINGS = { raw: "", gzip: ".gz", brotli: ".br" };

/** These run in the page, and resolve to the time at which a screen first shows its content. */
const chartsPainted = () => window.chartsPainted;
async function shows(selector) {
  while (!document.querySelector(selector)) {
    if (performance.now() > 30_000) throw new Error(`${location.hash} never showed ${selector}`);
    await new Promise((resolve) => setTimeout(resolve));
  }
  return performance.now();
}

const OTHER = { limit: 650, aim: 500 };
const VISITS = {
  "The first chart": { limit: 370, aim: 300, visit: ["/order-support/reliability", chartsPainted] },
  "A readable transcript": {
    limit: 560,
    aim: 450,
    visit: ["/order-support/topics/wrong-return-window", shows, "article"],
  },
  "The overview": { ...OTHER, visit: ["", shows, "tbody a"] },
  Failures: { ...OTHER, visit: ["/order-support/failures", shows, "tbody tr"] },
  Review: { ...OTHER, visit: ["/order-support/review", shows, ".review-turn"] },
  Runs: { ...OTHER, visit: ["/order-support/runs", shows, "tbody a"] },
  "A run": { ...OTHER, visit: ["/order-support/runs/RUN", shows, ".run-words .message"] },
  Conversations: { ...OTHER, visit: ["/order-support/topics", shows, "tbody a"] },
  Prompt: { ...OTHER, visit: ["/order-support/prompt", shows, ".revisions li"] },
  Cases: { ...OTHER, visit: ["/order-support/cases", shows, ".no-cases"] },
  Backtest: { ...OTHER, visit: ["/order-support/backtest", shows, ".backtest-finding"] },
  "Backtest, with its controls": { visit: ["/order-support/backtest", shows, ".run-controls"] },
};

async function aRunWithAReply(demo) {
  const url = `${demo.url}/v1/tenants/demo/agents/order-support/topics/wrong-return-window/messages`;
  const { items } = await (await fetch(url, { headers: { authorization: "Bearer demo" } })).json();
  return items.find((row) => row.executionRecordId).executionRecordId;
}

/** The site's files that the page had asked for by the time it showed its content. */
async function fetchedFiles(browser, demo, [route, ...shown]) {
  const { page } = await connectedPage(browser, demo);
  await page.goto(`/#/demo/agents${route.replace("RUN", await aRunWithAReply(demo))}`);
  const shownAt = await page.evaluate(...shown);
  // A request is listed only when it has ended.
  await page.waitForLoadState("networkidle");
  const paths = await page.evaluate((before) => {
    const early = performance.getEntriesByType("resource").filter(({ startTime }) => startTime < before);
    // A headless browser may not ask for the icon, but a user's does.
    const icon = document.querySelector("link[rel=icon]").href;
    return [...early.map(({ name }) => name), icon].map((url) => new URL(url).pathname);
  }, shownAt);
  await page.close();
  return ["index.html", ...new Set(paths.filter((path) => path.startsWith("/app-")))];
}

function kilobytes(site, files) {
  const sum = (suffix) => files.reduce((bytes, file) => bytes + statSync(join(site, file + suffix)).size, 0) / 1000;
  const sizes = Object.entries(ENCODINGS).map(([name, suffix]) => [`${name} kB`, rounded(sum(suffix))]);
  return { files: files.length, ...Object.fromEntries(sizes) };
}

export default ({ against }) =>
  withBuilds([], against, async (browser, [own, other]) => {
    const rows = {};
    for (const [name, { limit, aim, visit }] of Object.entries(VISITS)) {
      const files = await fetchedFiles(browser, own, visit);
      rows[name] = { ...kilobytes(dist, files), limit, aim };
      if (rows[name]["brotli kB"] > limit) {
        console.error(`${name} needs more than ${limit} kB in brotli:`);
        console.table(Object.fromEntries(files.map((file) => [basename(file), kilobytes(dist, [file])])));
        process.exitCode = 1;
      }
    }
    // An older build may lack the later screens.
    for (const [name, { visit }] of other ? Object.entries(VISITS).slice(0, 2) : [])
      rows[`${name}, the other build`] = kilobytes(against, await fetchedFiles(browser, other, visit));
    console.table(rows);
  });
