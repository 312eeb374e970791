// A sandbox's event stream.

import { RequestError } from "./client.js";

const OPEN_TIMEOUT_MS = 30_000;

/** @typedef {{kind: string, text: string, at?: number}} Frame */

/**
 * Resolves once the stream is open, and then hands each frame to `onFrame` until it ends or is closed.
 * @param {import("./client.js").Client} client
 * @param {string} session
 * @param {(frame: Frame) => void} onFrame
 */
export async function openStream(client, session, onFrame) {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), OPEN_TIMEOUT_MS);
  const opening = client.fetch(`${session}/stream`, { signal: controller.signal });
  const { ok, status, body } = await opening.finally(() => clearTimeout(timer));
  if (!ok || !body) throw new RequestError(`The sandbox's stream answered ${status}`, status);

  const stream = { isOpen: true, close: () => controller.abort() };
  // However it ends, the caller sees that it is no longer open.
  const end = () => (stream.isOpen = false);
  readEvents(body, (data) => onFrame(parseObject(data))).then(end, end);
  return stream;
}

/**
 * @param {ReadableStream<BufferSource>} body
 * @param {(data: string) => void} onData
 */
async function readEvents(body, onData) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let isDone = false; !isDone;) {
    const { value, done } = await reader.read();
    isDone = done;
    // The last event may lack its blank line.
    const events = (rest + (value ?? "\n\n")).split(/\r?\n\r?\n/);
    rest = events.pop() ?? "";
    for (const event of events) {
      const lines = event.split(/\r?\n/).filter((line) => line.startsWith("data:"));
      if (lines.length > 0) onData(lines.map((line) => line.slice("data:".length)).join("\n"));
    }
  }
}

/**
 * One unreadable frame must not end the watch over the turn's writes.
 * @param {string} json
 * @returns {any}
 */
export function parseObject(json) {
  try {
    return JSON.parse(json) ?? {};
  } catch {
    return {};
  }
}
