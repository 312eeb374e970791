// The bytes that a browser with an empty cache fetches from the site. `./x test` runs this too, and fails over the limit.

import { statSync } from "node:fs";
import { basename, join } from "node:path";
import { connectedPage, rounded, withBuilds } from "../support/measure.js";
import { dist } from "../support/paths.js";

const LIMIT_KB = 370;
const AIM_KB = 300;
const ENCODINGS = { raw: "", gzip: ".gz", brotli: ".br" };

/** These run in the page, and resolve to the time at which a screen first shows its content. */
const chartsPainted = () => window.chartsPainted;
async function shows(selector) {
  while (!document.querySelector(selector)) await new Promise((resolve) => setTimeout(resolve));
  return performance.now();
}

const FIRST_CHART = "To the first chart";
const VISITS = {
  [FIRST_CHART]: ["/order-support/reliability", chartsPainted],
  "To the overview": ["", shows, "tbody a"],
  "To a conversation": ["/order-support/topics/wrong-return-window", shows, "article"],
};

/** The site's files that the page had asked for by the time it showed its content. */
async function fetchedFiles(browser, demo, [route, ...shown]) {
  const { page } = await connectedPage(browser, demo);
  await page.goto(`/#/demo/agents${route}`);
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
  return ["index.html", ...new Set(paths.filter((path) => !path.startsWith("/v1/") && path !== "/config.json"))];
}

function kilobytes(site, files) {
  const sum = (suffix) => files.reduce((bytes, file) => bytes + statSync(join(site, file + suffix)).size, 0) / 1000;
  const sizes = Object.entries(ENCODINGS).map(([name, suffix]) => [`${name} kB`, rounded(sum(suffix))]);
  return { files: files.length, ...Object.fromEntries(sizes) };
}

export default ({ against }) =>
  withBuilds([], against, async (browser, [own, other]) => {
    const rows = {};
    for (const [name, visit] of Object.entries(VISITS)) {
      const files = await fetchedFiles(browser, own, visit);
      if (name === FIRST_CHART)
        console.table(Object.fromEntries(files.map((file) => [basename(file), kilobytes(dist, [file])])));
      rows[name] = kilobytes(dist, files);
    }
    if (other)
      rows[`${FIRST_CHART}, the other build`] = kilobytes(
        against,
        await fetchedFiles(browser, other, VISITS[FIRST_CHART]),
      );
    console.table(rows);

    const size = rows[FIRST_CHART]["brotli kB"];
    console.log(`The first chart needs ${size} kB in brotli. The limit is ${LIMIT_KB} kB, and the aim ${AIM_KB} kB.`);
    if (size > LIMIT_KB) {
      console.error("That is over the limit.");
      process.exitCode = 1;
    }
  });
