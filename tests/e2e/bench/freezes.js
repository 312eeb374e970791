// The longest time for which the page does not respond while it opens a very long list or tree.

import { connectedPage, sideBySide, takeTurns, withBuilds } from "../support/measure.js";

const AGENTS = 5_000;
const STEPS = 20_000;
const ROUNDS = 3;

/** Flow steps that each hold nine others: model calls and tool calls by turns. */
function longTrace() {
  const common = (type, displayName) => ({ type, displayName, status: "SUCCESS", error: null, duration: 120 });
  const tool = (order) => ({
    ...common("TOOL", "Get the order"),
    toolTrace: { tool: { integrationId: "shop", id: "get_order" }, parameters: { order } },
    result: { strValue: null, jsonValue: { order, status: "delivered" } },
  });
  const flow = (_, order) => ({
    ...common("FLOW_STEP", `Round ${order}`),
    steps: Array.from({ length: 9 }, (_, index) => (index % 2 ? tool(order) : common("LLM_STEP", "Choose tools"))),
  });
  return JSON.stringify({ status: "COMPLETED", trace: { traces: Array.from({ length: STEPS / 10 }, flow) } });
}

/** Runs in the page. It follows a link, and gives the longest wait of a timer until `selector` has shown for a while. */
async function longestWait({ route, selector }) {
  let longest = 0;
  const tick = async () => {
    const start = performance.now();
    await new Promise((resolve) => setTimeout(resolve, 10));
    longest = Math.max(longest, performance.now() - start - 10);
  };
  location.hash = route;
  while (!document.querySelector(selector)) await tick();
  for (let ticks = 0; ticks < 50; ticks++) await tick();
  return longest;
}

/** The app is started on another screen first, so that starting it is not counted. */
async function freeze(browser, build, visit, prepare) {
  const { page } = await connectedPage(browser, build);
  await prepare?.(page);
  await page.goto("/#/demo/agents/order-support/topics");
  await page.locator("[aria-label=Conversations] a").first().waitFor();
  const longest = await page.evaluate(longestWait, visit);
  await page.close();
  return longest;
}

// The demo has four agents of its own.
export default ({ against }) =>
  withBuilds(["--extra-agents", String(AGENTS - 4)], against, async (browser, builds) => {
    const overview = { route: "/demo/agents", selector: ".sparkline" };
    const agents = await takeTurns(builds, ROUNDS, (build) => freeze(browser, build, overview));

    const body = longTrace();
    const run = { route: "/demo/agents/order-support/runs/long", selector: ".trace .tool-name" };
    const serveRun = async (page) => {
      await page.route("**/executionRecords/long", (route) =>
        route.fulfill({ json: { id: "long", status: "COMPLETED" } }),
      );
      await page.route("**/long/trace", (route) => route.fulfill({ contentType: "application/json", body }));
    };
    const steps = await takeTurns(builds, ROUNDS, (build) => freeze(browser, build, run, serveRun));

    console.log(`The longest freeze in ms, medians of ${ROUNDS}`);
    console.table({ [`${AGENTS} agents`]: sideBySide(agents, 0), [`A trace of ${STEPS} steps`]: sideBySide(steps, 0) });
  });
