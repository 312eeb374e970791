// How opening, scrolling and memory grow with a conversation's length.

import {
  connectedPage,
  median,
  memory,
  rounded,
  sideBySide,
  takeTurns,
  withBuilds,
  withDemo,
  workClock,
} from "../support/measure.js";

const OPENINGS = 5;
const FRAMES = 200;
const ROUNDS = 3;

async function open(browser, demo) {
  const { page, devtools } = await connectedPage(browser, demo);
  await page.goto("/#/demo/agents");
  await page.getByRole("table", { name: "Agents" }).waitFor();
  const firstRows = await page.evaluate(async () => {
    const start = performance.now();
    location.hash = "#/demo/agents/billing-help/topics/long";
    while (!document.querySelector("article")) await new Promise(requestAnimationFrame);
    return performance.now() - start;
  });
  return { page, devtools, firstRows };
}

async function openWhole(browser, demo) {
  const { page, devtools } = await open(browser, demo);
  const find = page.getByRole("searchbox", { name: "Find in conversation" });
  await find.fill("no such words");
  await page.getByRole("button", { name: "Load the rest" }).click();
  await page.getByText("Searched all").waitFor({ timeout: 600_000 });
  await find.fill("");
  return { page, devtools, busy: await workClock(devtools) };
}

/** Scrolls up from the middle, through rows that have never been measured. */
async function scroll({ page, busy }) {
  const scroller = await page.getByRole("region", { name: "Messages" }).elementHandle();
  const before = await busy();
  const intervals = await scroller.evaluate(async (scroller, frames) => {
    scroller.scrollTop = scroller.scrollHeight / 2;
    const stamps = [];
    while (stamps.length <= frames) {
      stamps.push(await new Promise(requestAnimationFrame));
      scroller.scrollTop -= 120;
    }
    return stamps.slice(1).map((stamp, index) => stamp - stamps[index]);
  }, FRAMES);
  return { interval: median(intervals), work: ((await busy()) - before) / FRAMES };
}

const measure = (messages) =>
  withDemo(["--long-topic", String(messages)], async (browser, demo) => {
    const openings = [];
    while (openings.length < OPENINGS) {
      const { page, firstRows } = await open(browser, demo);
      openings.push(firstRows);
      await page.close();
    }
    const { page, devtools, busy } = await openWhole(browser, demo);
    const { interval, work } = await scroll({ page, busy });
    const { wasm, script } = await memory(page, devtools);
    return {
      "first rows, ms": median(openings),
      "frame interval, ms": interval,
      "work per frame, ms": work,
      "memory, MB": wasm + script,
      "rows in the page": await page.getByRole("article").count(),
    };
  });

const compare = (against) =>
  withBuilds(["--long-topic", "5000"], against, async (browser, builds) => {
    const work = await takeTurns(builds, ROUNDS, async (build) => {
      const opened = await openWhole(browser, build);
      const { work } = await scroll(opened);
      await opened.page.close();
      return work;
    });
    console.table({ [`work per frame at 5,000 messages, ms, medians of ${ROUNDS}`]: sideBySide(work, 2) });
  });

export default async function transcript({ against }) {
  const [short, long] = [await measure(5_000), await measure(50_000)];
  const row = (name) => [
    name,
    { "5,000": rounded(short[name]), "50,000": rounded(long[name]), growth: rounded(long[name] / short[name], 2) },
  ];
  console.table(Object.fromEntries(Object.keys(short).map(row)));
  if (against) await compare(against);
}
