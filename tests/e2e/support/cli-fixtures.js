// For journeys of the command line. They need no browser, unless they ask for `page`.

import { test as base, expect } from "@playwright/test";
import { CLEAN } from "./cases.js";
import { newMachine } from "./cli.js";
import { serverFixtures } from "./fixtures.js";
import { expectLog, received } from "./fork.js";
import { asColleague } from "./prompt.js";

export { expect };

export const test = base.extend({
  ...serverFixtures,
  machine: async ({ own, demo }, use) => use(await own(newMachine(demo.url))),
});

const DRAFT = "order-support/revisions/6/draft";

/** The draft on the deployed revision of `order-support`, or null. */
export const draftOf = async (demo) => JSON.parse((await asColleague(demo, "GET", DRAFT)) || "null");

export const discardDraft = (demo) => asColleague(demo, "DELETE", DRAFT);

/** Moves the stock draft's prompt into `prompt.md`, which leaves the draft's place free. */
export async function withPromptFile(demo, machine) {
  const { stdout } = await machine.retake("prompt order-support --draft");
  await machine.write("prompt.md", stdout);
  await discardDraft(demo);
  return stdout;
}

export const expectClean = (demo) => expectLog(demo, CLEAN);

export const untilSent = (demo, ending, count = 1) =>
  expect.poll(async () => (await received(demo, ending)).length).toBeGreaterThanOrEqual(count);
