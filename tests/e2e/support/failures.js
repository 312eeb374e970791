// The failures page, and the demo's bad deploy as the API reports it.

import { expect } from "@playwright/test";
import { daysAgo, readApi } from "./api.js";
import { agentRoute, rowsOf } from "./app.js";

export const TRACE = /\/trace$/;
export const RUN_LIST = /\/executionRecords\?/;

/** The days on which revision 5 ran. They are worked out at each use, since a worker may outlive the day. */
export const SPIKE = {
  get from() {
    return daysAgo(9);
  },
  get to() {
    return daysAgo(5);
  },
};
export const spikeRoute = (more = "") => agentRoute(`failures?from=${SPIKE.from}&to=${SPIKE.to}&revision=5${more}`);

export const causes = (page) => rowsOf(page, "Causes");
export const customers = (page) => rowsOf(page, "Customers affected");

/** The numbers in one column of some rows. */
export const numbers = async (rows, column) =>
  (await rows.locator(`td[data-label="${column}"]`).allTextContents()).map((text) => Number(text.replaceAll(",", "")));

export const sum = (values) => values.reduce((total, value) => total + value, 0);

/** Every page of order-support's runs that match `filters`. */
export async function listRuns(demo, filters) {
  const runs = [];
  for (let token = ""; ;) {
    const page = await readApi(demo, `agents/order-support/executionRecords?pageSize=100&${filters}${token}`);
    runs.push(...page.items);
    if (!page.nextPageToken) return runs;
    token = `&pageToken=${encodeURIComponent(page.nextPageToken)}`;
  }
}

export const spikeRuns = (demo) =>
  listRuns(demo, `status=FAILED&agentRevision=5&startTime=${SPIKE.from}&endTime=${SPIKE.to - 1}`);

export const expectRead = (page, read, listed = read) =>
  expect(page.getByRole("main").getByText(`Read ${read} of ${listed.toLocaleString("en-US")} trace`)).toBeVisible();

/** Answers the list with `count` made-up failed runs, `run-0` being the latest, and each trace with `error(n)`. */
export async function inventRuns(page, count, error = (n) => `No answer after ${n} ms`) {
  const traces = [];
  await page.route(RUN_LIST, (route) => {
    const start = Number(new URL(route.request().url()).searchParams.get("pageToken"));
    const items = Array.from({ length: Math.min(100, count - start) }, (_, index) => ({
      id: `run-${start + index}`,
      status: "FAILED",
      agentRevision: 5,
      startTime: SPIKE.to - 1000 * (1 + start + index),
    }));
    const nextPageToken = start + 100 < count ? String(start + 100) : null;
    return route.fulfill({ json: { items, nextPageToken, totalCount: count } });
  });
  await page.route(TRACE, (route) => {
    const n = Number(
      route
        .request()
        .url()
        .match(/run-(\d+)/)[1],
    );
    traces.push(n);
    const answer = error(n);
    if (answer.status) return route.fulfill(answer);
    return route.fulfill({ json: { trace: { traces: [{ type: "LLM_STEP", status: "ERROR", error: answer }] } } });
  });
  return traces;
}
