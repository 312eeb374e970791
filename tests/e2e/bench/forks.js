// The cost of a fork's events must not grow with what came before them. The streams are made in the page, so that
// neither the demo nor the network is measured.

import { connectedPage, median, rounded, takeTurns, withDemo, workClock } from "../support/measure.js";

const ROUNDS = 5;

/** Runs in the page. Each turn is answered with `toolFrames` tool frames and a reply of its own of `replyBytes`. */
function playTurns({ toolFrames, replyBytes }) {
  const [realFetch, streams, encoder] = [window.fetch, new Map(), new TextEncoder()];
  let turns = 0;
  async function play(stream) {
    const turn = ++turns;
    const send = (kind, text) => {
      const frame = { kind, text: typeof text === "string" ? text : JSON.stringify(text), at: Date.now() };
      stream.enqueue(encoder.encode(`data: ${JSON.stringify(frame)}\n\n`));
    };
    send("TYPING", "");
    for (let call = 0; call < toolFrames / 2; call++) {
      const tool = { toolName: "orders__get_order", toolCallId: `call-${call}` };
      send("TOOL_CALL", { ...tool, argsSummary: `order ${call}` });
      send("TOOL_RESULT", { ...tool, outcome: "completed", resultSummary: "Delivered" });
      // Frames come over time, so the page gets to draw and store between them.
      if (call % 10 === 0) await new Promise((resolve) => setTimeout(resolve));
    }
    send("REPLY", `Reply ${turn}. `.padEnd(replyBytes, "Your order is on its way. "));
    send("TURN_COMPLETE", "replied");
  }
  window.fetch = async (request, ...options) => {
    const [, session, call] = request.url?.match(/sessions\/([^/]+)\/(stream|turns)$/) ?? [];
    if (call === "stream") {
      const body = new ReadableStream({ start: (stream) => void streams.set(session, stream) });
      return new Response(body, { headers: { "content-type": "text/event-stream" } });
    }
    if (call !== "turns") return realFetch(request, ...options);
    void play(streams.get(session));
    return new Response(null, { status: 202 });
  };
}

/** Runs in the page: Playwright's own locators would add their work to the page's. */
async function sendAndWait(replies) {
  [...document.querySelectorAll(".fork-panel button")].find((button) => button.textContent === "Send").click();
  const latestCounts = () => [...(document.querySelector(".round")?.querySelectorAll(".counts") ?? [])];
  const hasEnded = () =>
    latestCounts().every((side) => side.textContent.startsWith(`${replies} of ${replies} replied`));
  do await new Promise((resolve) => setTimeout(resolve, 20));
  while (!hasEnded() || latestCounts().length === 0);
  // The last changes are stored a second later.
  await new Promise((resolve) => setTimeout(resolve, 1_200));
}

/** Opens a fork, and gives a function that sends and tells how many ms the page worked for that. */
async function openFork(browser, demo, turn, { both = false, attempts = 1 } = {}) {
  const { page, devtools } = await connectedPage(browser, demo);
  await page.addInitScript(playTurns, turn);
  await page.goto("/#/demo/agents/order-support/topics/wrong-return-window?message=1004");
  await page.locator("[data-message-id='1004'] .fork-here").click();
  if (both) await page.getByRole("radio", { name: "Both" }).check();
  await page.getByRole("spinbutton", { name: "Attempts" }).fill(String(attempts));
  const clock = await workClock(devtools);
  async function send() {
    const start = await clock();
    await page.evaluate(sendAndWait, attempts);
    return (await clock()) - start;
  }
  return { send, close: () => page.close() };
}

export default () =>
  withDemo([], async (browser, demo) => {
    const [few, many] = await takeTurns([1_000, 10_000], ROUNDS, async (toolFrames) => {
      const fork = await openFork(browser, demo, { toolFrames, replyBytes: 100 });
      return fork.send().finally(fork.close);
    });
    console.log(`1,000 tool frames: ${rounded(few)} ms of work. 10,000: ${rounded(many)} ms (medians of ${ROUNDS}).`);
    console.log(`It grows ${rounded(many / few)} times; the goal is 12 at most.`);

    const samples = Array.from({ length: 5 }, () => []);
    for (let round = 0; round < ROUNDS; round++) {
      const fork = await openFork(browser, demo, { toolFrames: 0, replyBytes: 50_000 }, { both: true, attempts: 10 });
      for (const ofThisSend of samples) ofThisSend.push(await fork.send());
      await fork.close();
    }
    const sends = samples.map(median);
    console.log(`Five Sends of twenty 50 kB replies: ${sends.map((ms) => rounded(ms, 0)).join(", ")} ms of work.`);
    console.log(`The fifth takes ${rounded(sends[4] / sends[0], 2)} times the first; the goal is 1.5 at most.`);
  });
