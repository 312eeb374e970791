// Sorting the overview by a figure needs every agent's figures. How much does the page add to those requests?

import { connectedPage, median, rounded, withDemo } from "../support/measure.js";

const AGENTS = 500;
const ROUNDS = 3;
/** As many as the overview has in flight. */
const PARALLEL_REQUESTS = 4;

/** Runs in the page. It clicks the header, and resolves when every agent is read and the order has been painted. */
async function sortByRuns() {
  const requests = () => performance.getEntriesByType("resource").filter(({ name }) => name.includes("/v1/"));
  const start = performance.now();
  [...document.querySelectorAll("th button")].find((button) => button.textContent === "Runs").click();
  do await new Promise((resolve) => setTimeout(resolve, 50));
  while (document.querySelector(".finding-sentence").textContent.includes("not read yet"));
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const urls = requests().filter(({ startTime }) => startTime > start);
  return { elapsed: performance.now() - start, urls: urls.map(({ name }) => name) };
}

async function inThePage(browser, demo) {
  const { page } = await connectedPage(browser, demo);
  await page.addInitScript(() => performance.setResourceTimingBufferSize(10_000));
  // Any other order reads every agent from the start.
  await page.goto("/#/demo/agents?sort=name");
  await page.waitForFunction(() => document.querySelector(".sparkline"));
  await page.waitForLoadState("networkidle");
  const sorted = await page.evaluate(sortByRuns);
  await page.close();
  return sorted;
}

async function fromNode(urls) {
  const waiting = urls.values();
  const worker = async () => {
    for (const url of waiting) {
      const response = await fetch(url, { headers: { authorization: "Bearer demo" } });
      if (!response.ok) throw new Error(`${url} answered ${response.status}`);
      await response.json();
    }
  };
  const start = performance.now();
  await Promise.all(Array.from({ length: PARALLEL_REQUESTS }, worker));
  return performance.now() - start;
}

// The demo has four agents of its own.
export default () =>
  withDemo(["--extra-agents", String(AGENTS - 4)], async (browser, demo) => {
    const [page, node] = [[], []];
    while (page.length < ROUNDS) {
      const { elapsed, urls } = await inThePage(browser, demo);
      page.push(elapsed);
      node.push(await fromNode(urls));
    }
    console.log(`Sorting ${AGENTS} agents by their runs takes ${rounded(median(page), 0)} ms (median of ${ROUNDS}).`);
    console.log(`The same requests from Node take ${rounded(median(node), 0)} ms.`);
    console.log(`That is ${rounded(median(page) / median(node))} times as long; the goal is 8 at most.`);
  });
