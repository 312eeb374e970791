// Assumptions about the reliability series.

import { arrayOf, itemsOf } from "./client.js";
import { failed, held, untold } from "./verdict.js";

/** @typedef {import("./verdict.js").Check} Check */
/** @typedef {import("./client.js").Client} Client */

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const STEPS = { HOUR, DAY, WEEK: 7 * DAY };

/**
 * @param {Client} client
 * @param {string} interval
 * @param {number} from
 * @param {number} to
 */
async function points(client, interval, from, to) {
  const series = await client.get(`${client.agent}/revisions/*/reliabilityTimeseries`, { interval, from, to });
  return arrayOf(series.points ?? [], "points").sort((left, right) => left.bucketStartMs - right.bucketStartMs);
}

/**
 * @param {any[]} buckets
 * @returns {number}
 */
const executions = (buckets) => buckets.reduce((sum, bucket) => sum + bucket.executionCount, 0);

/**
 * The production runs of one hourly bucket.
 * @param {Client} client
 * @param {any} bucket
 */
function runsIn(client, { bucketStartMs: startTime }) {
  const window = { startTime, endTime: startTime + HOUR - 1 };
  return client.list(`${client.agent}/executionRecords`, { ...window, origin: "PRODUCTION" });
}

/** @type {Check} */
export async function bucketStarts({ client }) {
  const [from, to] = [Date.now() - 28 * DAY, Date.now()];
  let week;
  for (const [interval, step] of Object.entries(STEPS)) {
    const starts = (await points(client, interval, from, to)).map((point) => point.bucketStartMs);
    if (starts.length === 0) return untold("The agent has no runs in the last 28 days.");
    if (!starts.every((start) => start > from - step - HOUR && start < to)) {
      return failed(`By ${interval}, a bucket lies outside the window.`);
    }
    if (starts.some((start, index) => start !== starts[index - 1] && start - starts[index - 1] <= step / 2)) {
      return failed(`By ${interval}, two buckets overlap.`);
    }
    week = new Date(starts[0]);
  }
  const format = new Intl.DateTimeFormat("en-GB", {
    weekday: "long",
    hour: "2-digit",
    minute: "2-digit",
    timeZone: "UTC",
  });
  return held(`Buckets lie a step apart. A week starts on ${format.format(week)} UTC.`);
}

/** @type {Check} */
export async function summarized({ client }) {
  const days = await points(client, "DAY", Date.now() - 180 * DAY, Date.now());
  const summaries = days.filter((day) => day.summarized);
  if (summaries.length === 0) return untold("No bucket of the last 180 days is summarized.");
  if (!summaries.every((day) => day.executionCount > 0 && day.errorCount <= day.executionCount)) {
    return failed("A summarized bucket has no usable counts.");
  }
  const timed = summaries.filter((day) => day.p95DurationMs).length;
  return held(`${summaries.length} summarized days have counts, and ${timed} of them a p95.`);
}

/** @type {Check} */
export async function cutBuckets({ client }) {
  const hours = await points(client, "HOUR", Date.now() - 14 * DAY, Date.now());
  // An hour that is over, not cut itself, and small enough to list.
  const isSettled = (/** @type {any} */ hour) => hour.bucketStartMs < Date.now() - 2 * HOUR && !hour.summarized;
  const bucket = hours
    .slice(1)
    .reverse()
    .find((hour) => isSettled(hour) && hour.executionCount >= 4 && hour.executionCount < 1000);
  if (!bucket) return untold("No finished hour of the last 14 days has between 4 and 1,000 runs.");
  const { bucketStartMs: start, executionCount: whole } = bucket;
  const ran = (await runsIn(client, bucket)).filter((run) => ["COMPLETED", "FAILED"].includes(run.status));
  const times = [...new Set(ran.map((run) => run.startTime))];
  if (times.length < 4) return untold("The runs of the hour that was tried are too close in time to be cut apart.");
  const middle = times[Math.floor(times.length / 2)];
  const before = executions(await points(client, "HOUR", start, middle));
  const after = executions(await points(client, "HOUR", middle, start + HOUR));

  const counts = `The two parts of an hour with ${whole} runs count ${before} and ${after}`;
  if (before > 0 && after > 0 && before + after === whole) return held(`${counts}: only runs in the window count.`);
  if (before === whole && [0, whole].includes(after)) return held(`${counts}: a cut bucket counts whole.`);
  return failed(`${counts}, which fits neither way.`);
}

/** @type {Check} */
export async function cancelledRuns({ client }) {
  const query = { status: "CANCELLED", origin: "PRODUCTION", endTime: Date.now() - 2 * HOUR };
  const [cancelled] = itemsOf(await client.get(`${client.agent}/executionRecords`, query));
  if (!cancelled) return untold("The agent has no cancelled run.");
  const hours = await points(client, "HOUR", cancelled.startTime - 2 * HOUR, cancelled.startTime + 2 * HOUR);
  const bucket = hours.find(
    ({ bucketStartMs: start }) => start <= cancelled.startTime && cancelled.startTime < start + HOUR,
  );
  if (!bucket) return held("A cancelled run is not counted at all.");

  const runs = await runsIn(client, bucket);
  const count = (/** @type {string} */ status) => runs.filter((run) => run.status === status).length;
  const [failures, cancellations, rejections] = ["FAILED", "CANCELLED", "REJECTED"].map(count);
  const counts = `An hour with ${failures} failed and ${cancellations} cancelled runs counts ${bucket.errorCount} errors`;
  const surplus = bucket.errorCount - failures;
  if (surplus < 0 || surplus > cancellations + rejections) return failed(`${counts}, which its runs do not explain.`);
  if (surplus > 0 && rejections > 0) return untold(`${counts}, but it has rejected runs too.`);
  return held(
    `${counts}: cancelled runs are ${surplus === 0 ? "not " : ""}errors. What the durations cover is not told.`,
  );
}
