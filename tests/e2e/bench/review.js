// What Review's queue costs: requests for its first ten items, waits after a key, and memory over 1,000 items.

import { connectedPage, memory, rounded, withDemo } from "../support/measure.js";

const ROUTE = "/#/demo/agents/billing-help/review";
/** Far quicker than anyone reads. */
const KEY_EVERY_MS = 60;

/** Runs in the page, and counts the keys after which the next item had not been read yet. */
async function press([key, times, pause]) {
  let waits = 0;
  const isReady = () => document.querySelector(".review-item.current .review-turn");
  for (let pressed = 0; pressed < times; pressed++) {
    document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    await new Promise((resolve) => setTimeout(resolve));
    if (!isReady()) waits++;
    do await new Promise((resolve) => setTimeout(resolve, pause));
    while (!isReady());
  }
  return waits;
}

async function openQueue(browser, demo, query = "") {
  const opened = await connectedPage(browser, demo);
  await opened.page.goto(ROUTE + query);
  await opened.page.locator(".review-turn").nth(9).waitFor();
  return opened;
}

async function requestsForTen(browser, demo, query) {
  const before = (await demo.log()).requests.length;
  const { page } = await openQueue(browser, demo, query);
  await page.evaluate(press, ["j", 10, KEY_EVERY_MS]);
  await page.waitForTimeout(500);
  await page.close();
  return (await demo.log()).requests.length - before;
}

async function workThrough(browser, demo, key) {
  const { page, devtools } = await openQueue(browser, demo);
  await page.keyboard.press("j");
  const rows = [];
  for (const items of [100, 500, 1_000]) {
    const waits = await page.evaluate(press, [key, items - (rows.at(-1)?.items ?? 0), KEY_EVERY_MS]);
    await memory(page, devtools);
    const { wasm, script } = await memory(page, devtools);
    const { nodes } = await devtools.send("Memory.getDOMCounters");
    rows.push({ key, items, waits, "wasm MB": rounded(wasm, 2), "script MB": rounded(script, 2), nodes });
  }
  await page.close();
  return rows;
}

export default async function review() {
  const requests = {};
  for (const actions of [100, 10_000]) {
    await withDemo(["--extra-actions", String(actions)], async (browser, demo) => {
      requests[`${actions} actions`] = {
        "with an action": await requestsForTen(browser, demo, ""),
        "with no action": await requestsForTen(browser, demo, "?queue=sample"),
        limit: 70,
      };
    });
  }
  console.log("Requests from opening the page to its tenth item, with those that are read ahead:");
  console.table(requests);
  await withDemo(["--extra-actions", "1100"], async (browser, demo) => {
    console.table([...(await workThrough(browser, demo, "j")), ...(await workThrough(browser, demo, "g"))]);
  });
}
