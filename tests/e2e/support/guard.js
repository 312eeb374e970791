import { loopbackHosts } from "./chromium.js";

// Chromium writes this line itself for every failed request; no page can prevent it.
const FAILED_REQUEST = /^Failed to load resource: /;
// The splitter's loader logs why a screen's code did not come.
const FAILED_SCREEN = /Failed to fetch|could not be fetched|WebAssembly/;
// A journey that jumps its clock ahead makes a download in the background look stalled. It is fetched again on use.
const STALLED_BY_CLOCK_JUMP = /\.wasm stalled\..*ClockController\.fastForward/s;
// Only some kinds of Chromium ask for a page's icon, and they do so when they please, even after a deploy removed it.
const ICON = /\/(icon\.svg|favicon\.ico) /;
// Playwright passes over the requests that miss a pattern far sooner than those that a function refuses.
const OTHER_HOST = new RegExp(`^(?!blob:|https?://(${loopbackHosts.join("|").replaceAll(".", "\\.")})(:\\d+)?/)`);

/**
 * Watches every page and frame of a browser context for what no journey may cause: an uncaught error,
 * a console error, a policy violation, or a request that leaves this machine (which it also blocks).
 */
export async function guardContext(context) {
  const problems = [];
  const failedRequests = [];
  let screensMayFail = false;
  const expected = [ICON];

  context.on("weberror", (event) => problems.push(`Uncaught: ${event.error().stack || event.error().message}`));
  context.on("console", (message) => {
    if (message.type() !== "error" || STALLED_BY_CLOCK_JUMP.test(message.text())) return;
    if (FAILED_REQUEST.test(message.text())) failedRequests.push(`${message.location().url} ${message.text()}`);
    else if (!(screensMayFail && FAILED_SCREEN.test(message.text()))) problems.push(`Console error: ${message.text()}`);
  });
  await context.addInitScript(() => {
    document.addEventListener("securitypolicyviolation", (event) => {
      console.error(`Policy violation: ${event.effectiveDirective} blocked ${event.blockedURI}`);
    });
  });
  // A test's own routes are consulted first, so it can still answer for another host.
  await context.route(OTHER_HOST, (route) => {
    problems.push(`Request to another host: ${route.request().url()}`);
    return route.abort("blockedbyclient");
  });

  const isExpected = (line) =>
    expected.some((pattern) => (typeof pattern === "string" ? line.includes(pattern) : pattern.test(line)));

  return {
    /** Allows failed requests whose URL, or the browser's reason after it, has this text or matches this RegExp. */
    expectFailedRequests: (...patterns) => void expected.push(...patterns),
    /** Allows the download of a screen's code to fail. */
    expectFailedScreens() {
      expected.push(/\.wasm /);
      screensMayFail = true;
    },
    problems: () => [...problems, ...failedRequests.filter((line) => !isExpected(line))],
  };
}
