// For journeys of the command line. They need no browser, unless they ask for `page`.

import { test as base, expect } from "@playwright/test";
import { CLEAN } from "./cases.js";
import { newMachine } from "./cli.js";
import { serverFixtures } from "./fixtures.js";
import { expectLog } from "./fork.js";

export { expect };

export const test = base.extend({
  ...serverFixtures,
  machine: async ({ own, demo }, use) => use(await own(newMachine(demo.url))),
});

const DRAFT = "agents/order-support/revisions/6/draft";

/** A request to the draft on the deployed revision of `order-support`, as a person with the same token makes it. */
export async function onDraft(demo, method, body) {
  const headers = { authorization: "Bearer demo", "content-type": "application/json" };
  const response = await fetch(`${demo.url}/v1/tenants/demo/${DRAFT}`, { method, headers, body });
  return response.status === 204 ? null : response.json();
}

export const draftOf = (demo) => onDraft(demo, "GET");

/** Moves the stock draft's prompt into `prompt.md`, which leaves the draft's place free. */
export async function withPromptFile(demo, machine) {
  const { stdout } = await machine.retake("prompt order-support --draft");
  await machine.write("prompt.md", stdout);
  await onDraft(demo, "DELETE");
  return stdout;
}

export const expectClean = (demo) => expectLog(demo, CLEAN);

export const sent = async (demo, ending) => (await demo.log()).requests.filter(({ path }) => path.endsWith(ending));

export const untilSent = (demo, ending, count = 1) =>
  expect.poll(async () => (await sent(demo, ending)).length).toBeGreaterThanOrEqual(count);
