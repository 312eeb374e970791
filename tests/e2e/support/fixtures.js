// Journeys import `test` and `expect` from here. `page.goto("/")` opens the app on the test's own demo server.

import { setTimeout as sleep } from "node:timers/promises";
import { test as base, expect } from "@playwright/test";
import { daysAgo } from "./api.js";
import { watchDownloads } from "./clock.js";
import { startDemo } from "./demo.js";
import { guardContext } from "./guard.js";

export { expect };

const LONGEST_JOURNEY_MS = 120_000;

/** The demo, the page and the journey each count days back from today, so no journey may run across midnight. */
async function avoidMidnight() {
  const untilMidnight = daysAgo(-1) - Date.now();
  if (untilMidnight < LONGEST_JOURNEY_MS) await sleep(untilMidnight + 1_000);
}

export const serverFixtures = {
  /** Extra flags for the demo server: `test.use({ demoFlags: ["--flag", "value"] })`. */
  demoFlags: [[], { option: true }],

  /** Stops a server when the test ends: `const site = await own(startStatic())`. */
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  own: async ({}, use) => {
    const servers = [];
    await use(async (starting) => {
      const server = await starting;
      servers.push(server);
      return server;
    });
    await Promise.all(servers.map((server) => server.stop()));
  },

  // The context needs this through `baseURL`, so pages close before any server stops.
  demo: [
    async ({ own, demoFlags }, use) => {
      await avoidMidnight();
      await use(await own(startDemo(demoFlags)));
    },
    { timeout: 2 * LONGEST_JOURNEY_MS },
  ],

  baseURL: ({ demo }, use) => use(demo.url),
};

export const test = base.extend({
  ...serverFixtures,

  guard: [
    async ({ context }, use) => {
      watchDownloads(context);
      const guard = await guardContext(context);
      await use(guard);
      expect(guard.problems(), "errors in the browser").toEqual([]);
    },
    { auto: true },
  ],
});
