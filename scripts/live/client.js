// The live check's own small client. It shares no code with the app, so it does not share the app's mistakes.

import { setTimeout as sleep } from "node:timers/promises";

const TIMEOUT_MS = 30_000;
const MOST_PAGES = 20;
const LONGEST_RETRY_WAIT_S = 10;

/** A request that got no usable answer. `status` is 0 if it got none at all. */
export class RequestError extends Error {
  /**
   * @param {string} message
   * @param {number} status
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @typedef {Record<string, string | number | boolean | string[] | undefined>} Query */

export class Client {
  #root;
  #token;
  /**
   * The `Retry-After` of each 429 so far.
   * @type {(string | null)[]}
   */
  rateLimits = [];

  /** @param {import("./settings.js").Settings} settings */
  constructor({ api, workspace, token, agent }) {
    this.#root = `${api}/v1/tenants/${encodeURIComponent(workspace)}`;
    this.#token = token;
    this.agentId = agent;
    this.agent = `agents/${encodeURIComponent(agent)}`;
  }

  /**
   * One request, whatever its status. A redirect is not followed, since it leads to an address that nobody chose.
   * @param {string} path
   * @param {RequestInit} [options]
   */
  async fetch(path, options = {}) {
    const headers = options.headers ?? { authorization: `Bearer ${this.#token}`, "content-type": "application/json" };
    const signal = options.signal ?? AbortSignal.timeout(TIMEOUT_MS);
    try {
      const response = await fetch(`${this.#root}/${path}`, { ...options, headers, signal, redirect: "manual" });
      if (response.status === 429) this.rateLimits.push(response.headers.get("retry-after"));
      return response;
    } catch (error) {
      const { message, cause } = /** @type {Error & {cause?: Error}} */ (error);
      throw new RequestError(`${describe(path, options.method)} got no answer (${cause?.message || message})`, 0);
    }
  }

  /**
   * @param {string} path
   * @param {Query} [query]
   * @returns {Promise<any>} The JSON answer, or undefined for an empty one.
   */
  async get(path, query = {}) {
    const pairs = Object.entries(query).flatMap(([key, value]) => [value ?? []].flat().map((one) => [key, `${one}`]));
    const address = pairs.length > 0 ? `${path}?${new URLSearchParams(pairs)}` : path;
    let response = await this.fetch(address);
    for (let retries = 0; response.status === 429 && retries < 2; retries++) {
      await response.body?.cancel();
      await sleep(1000 * Math.min(Number(response.headers.get("retry-after")) || 1, LONGEST_RETRY_WAIT_S));
      response = await this.fetch(address);
    }
    return read(response, describe(path));
  }

  /**
   * Every row of a paged list.
   * @param {string} path
   * @param {Query} [query]
   * @returns {Promise<any[]>}
   */
  async list(path, query = {}) {
    const rows = [];
    const seen = new Set();
    let pageToken;
    while (seen.size < MOST_PAGES) {
      const page = await this.get(path, { ...query, pageSize: 100, pageToken });
      if (seen.has(page.nextPageToken)) return rows;
      rows.push(...itemsOf(page));
      pageToken = page.nextPageToken;
      if (!pageToken) return rows;
      seen.add(pageToken);
    }
    throw new RequestError(`${describe(path)} has more than ${MOST_PAGES} pages`, 200);
  }

  /**
   * Sent once, and never repeated.
   * @param {string} path
   * @param {object | string} body A string is sent as it is.
   */
  async post(path, body) {
    const response = await this.fetch(path, {
      method: "POST",
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
    return read(response, describe(path, "POST"));
  }
}

/**
 * @param {any} page
 * @returns {any[]}
 */
export const itemsOf = (page) => arrayOf(page.items ?? [], "items");

/**
 * @param {unknown} value
 * @param {string} name
 * @returns {any[]}
 */
export function arrayOf(value, name) {
  if (!Array.isArray(value)) throw new TypeError(`${name} is not a list`);
  return value;
}

/** @param {string} path */
const describe = (path, method = "GET") => `${method} ${path.split("?")[0]}`;

/**
 * @param {Response} response
 * @param {string} request
 */
async function read(response, request) {
  const text = await response.text().catch(() => {
    throw new RequestError(`The answer to ${request} was cut off`, 0);
  });
  let body;
  try {
    body = text.trim() ? JSON.parse(text) : undefined;
  } catch {
    if (response.ok) throw new TypeError(`${request} did not answer with JSON`);
  }
  if (response.ok) return body;
  const detail = body?.detail ?? body?.message;
  throw new RequestError(`${request} answered ${response.status}${detail ? `: ${detail}` : ""}`, response.status);
}
