// Assumptions about the connection and about single resources.

import { arrayOf } from "./client.js";
import { failed, held, untold } from "./verdict.js";

/** @typedef {import("./verdict.js").Check} Check */

/** Only a header's value: nothing is sent there. */
const FOREIGN_ORIGIN = "https://retake.example";
const LONGEST_RETRY_WAIT_S = 5;

/** @type {Check} */
export async function crossOrigin({ client }) {
  const needed = ["authorization", "content-type", "if-match"];
  // The question that a browser asks before it saves a draft. It has no token, and changes nothing.
  const { ok, headers } = await client.fetch(`${client.agent}/revisions/1/draft`, {
    method: "OPTIONS",
    headers: {
      origin: FOREIGN_ORIGIN,
      "access-control-request-method": "PUT",
      "access-control-request-headers": needed.join(","),
    },
  });
  const allows = (/** @type {string} */ what, /** @type {string} */ value) => {
    const allowed = (headers.get(`access-control-allow-${what}`) ?? "").toLowerCase().split(/\s*,\s*/);
    return allowed.includes(value) || (allowed.includes("*") && value !== "authorization");
  };
  if (!ok || !allows("origin", FOREIGN_ORIGIN)) return held("Not from just any origin: serve Retake behind a proxy.");
  const refused = [...needed.filter((name) => !allows("headers", name)), ...(allows("methods", "put") ? [] : ["PUT"])];
  if (refused.length > 0) return failed(`Only in part: not with ${refused.join(" or ")}. Serve Retake behind a proxy.`);
  return held("They are allowed.");
}

/** @type {Check} */
export async function rateLimits({ client }) {
  if (client.rateLimits.length === 0) return untold("No request was limited, and the check provokes no limit.");
  const long = client.rateLimits.find((wait) => Number(wait) > LONGEST_RETRY_WAIT_S);
  if (long) return failed(`A 429 asked for a wait of ${long} seconds.`);
  return held(`No 429 asked for more than ${LONGEST_RETRY_WAIT_S} seconds. An idempotency key is not tried.`);
}

/** @type {Check} */
export async function draftBases({ client }) {
  const drafts = arrayOf(await client.get(`${client.agent}/drafts`), "drafts");
  if (drafts.length === 0) return untold("This token has no draft of the agent.");
  if (drafts.every((draft) => Number.isInteger(draft.baseRevision))) return held("Each one does.");
  return failed("One does not, so a draft on an older revision will not be found.");
}

/** @type {Check} */
export async function dialogueProfile({ client }) {
  const { currentRevision } = await client.get(client.agent);
  if (!currentRevision) return untold("No revision is deployed.");
  const profile = (await client.get(`${client.agent}/revisions/${currentRevision}`)).definition?.dialogueProfile;
  if (!profile) return untold("The deployed revision has none.");
  return held(`It has the keys ${Object.keys(profile).join(", ")}. The editor will link to the console for it.`);
}
