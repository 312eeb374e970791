// How long a 100 kB prompt takes to compare, and to take a key in the editor.

import { connectedPage, median, rounded, withDemo, workClock } from "../support/measure.js";

const BYTES = 100_000;
const ROUNDS = 3;
const KEYS = 20;

/** Seeded lines of twelve words, from a vocabulary of 2,000 in which a few words are common. */
function prose(seed) {
  const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
  const word = () => `w${Math.floor(2_000 ** random()).toString(36)}`;
  let text = "";
  while (text.length < BYTES) text += `Rule ${Array.from({ length: 12 }, word).join(" ")}.\n`;
  return text;
}

const text = prose(7);
const oneLine = text.replaceAll("\n", " ");
const withOneEdit = (whole) => `${whole.slice(0, BYTES / 2)} changed ${whole.slice(BYTES / 2)}`;
const PAIRS = {
  "one word": [text, withOneEdit(text)],
  "one word, in one long line": [oneLine, withOneEdit(oneLine)],
  "a word in every line": [text, text.replaceAll("Rule", "Policy")],
  "the lines reversed": [text, text.split("\n").reverse().join("\n")],
  "all rewritten": [text, prose(8)],
};

const payload = (template) => ({ definition: { systemPrompt: { template } } });
const painted = (page) => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));

async function compare(page, busy, number, pair) {
  for (const [side, template] of pair.entries()) {
    await page.route(`**/revisions/${number + side}`, (route) => route.fulfill({ json: payload(template) }));
  }
  const before = await busy();
  await page.evaluate(async (number) => {
    location.hash = `#/demo/agents/order-support/prompt?base=${number}&head=${number + 1}`;
    const isShown = () =>
      document.querySelector("#comparison-title").textContent.includes(number) &&
      document.querySelector(".prompt-diff");
    while (!isShown()) await new Promise(requestAnimationFrame);
  }, number);
  await painted(page);
  return (await busy()) - before;
}

async function typeKeys(page, busy) {
  await page.getByRole("link", { name: "Edit draft" }).click();
  const box = page.getByRole("textbox", { name: "System prompt" });
  await box.press("Control+Home");
  await page.waitForTimeout(500);
  const before = await busy();
  await page.keyboard.type("a".repeat(KEYS), { delay: 20 });
  await painted(page);
  return ((await busy()) - before) / KEYS;
}

export default function prompt() {
  return withDemo([], async (browser, demo) => {
    const { page, devtools } = await connectedPage(browser, demo);
    await page.route("**/revisions/6", (route) => route.fulfill({ json: payload(text) }));
    await page.route("**/revisions/6/draft", (route) =>
      route.fulfill({ json: { version: 1, headData: payload(text) } }),
    );
    await page.goto("/#/demo/agents/order-support/prompt?base=4&head=5");
    await page.locator(".prompt-diff").waitFor();
    const busy = await workClock(devtools);

    const rows = {};
    let number = 100;
    for (const [name, pair] of Object.entries(PAIRS)) {
      const samples = [];
      while (samples.length < ROUNDS) samples.push(await compare(page, busy, (number += 2), pair));
      rows[`diff: ${name}`] = { "work, ms": rounded(median(samples), 0) };
    }
    rows["a key in the editor"] = { "work, ms": rounded(await typeKeys(page, busy)) };
    console.table(rows);
  });
}
