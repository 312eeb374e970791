// What to check, read from the environment. Nothing that names a server has a default.

/** A mistake that stops the check before it starts. */
export class Refusal extends Error {}

/**
 * @typedef {object} Settings
 * @property {string} api With no trailing slash.
 * @property {string} workspace
 * @property {string} token
 * @property {string} agent
 * @property {string} [message] The id of the message to fork.
 */

const REQUIRED = {
  RETAKE_API: "the API's address",
  RETAKE_WORKSPACE: "the workspace's slug",
  RETAKE_TOKEN: "a token",
  RETAKE_AGENT: "an agent's id",
};

/**
 * @param {NodeJS.ProcessEnv} environment
 * @returns {Settings}
 */
export function readSettings(environment) {
  /** @param {string} name */
  const read = (name) => environment[name]?.trim() ?? "";
  const missing = Object.entries(REQUIRED).filter(([name]) => !read(name));
  if (missing.length > 0) {
    throw new Refusal(`Set ${missing.map(([name, meaning]) => `${name} (${meaning})`).join(", ")}.`);
  }
  if (!/^https?:\/\/[^?#@\s]+$/i.test(read("RETAKE_API")) || !URL.canParse(read("RETAKE_API"))) {
    throw new Refusal("RETAKE_API must be an address that starts with https:// or http://, with no query or password.");
  }
  const token = read("RETAKE_TOKEN").replace(/^Bearer\s+/i, "");
  if (!/^[!-~]+$/.test(token)) throw new Refusal("RETAKE_TOKEN has a space or a character that no token has.");
  for (const name of ["RETAKE_WORKSPACE", "RETAKE_AGENT"]) {
    if (/^\.\.?$/.test(read(name))) throw new Refusal(`${name} cannot be '${read(name)}'.`);
  }
  const message = read("RETAKE_FORK_MESSAGE");
  if (!/^([1-9]\d*)?$/.test(message)) {
    throw new Refusal("RETAKE_FORK_MESSAGE must be a message's id: the number after message= in its link.");
  }
  return {
    api: read("RETAKE_API").replace(/\/+$/, ""),
    workspace: read("RETAKE_WORKSPACE").toLowerCase(),
    token,
    agent: read("RETAKE_AGENT"),
    message: message || undefined,
  };
}

/** @param {string} api */
export function isUnencrypted(api) {
  const { protocol, hostname } = new URL(api);
  return protocol === "http:" && !/^(localhost|127\.[\d.]+|\[::1\])$/.test(hostname);
}
