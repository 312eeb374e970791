// The check's only writes: one fork, one turn with its writes held, a rejection for each of them, and a close.

import { setTimeout as sleep } from "node:timers/promises";
import { RequestError } from "./client.js";
import { openStream, parseObject } from "./frames.js";

const POLL_MS = 500;
const LONGEST_TURN_MS = 5 * 60_000;
const LONGEST_DOUBT_MS = 60_000;
const ENDED = ["COMPLETED", "FAILED", "CANCELLED", "REJECTED"];

export class Replay {
  #client;
  #session;
  /** @type {Awaited<ReturnType<typeof openStream>> | undefined} */
  #stream;
  #answered = new Set();

  /** @type {import("./frames.js").Frame[]} */
  frames = [];
  hadGap = false;
  hasEnded = false;
  /**
   * Each held write as it read after its rejection.
   * @type {any[]}
   */
  approvals = [];
  /**
   * What the user must look into, such as a write that is still pending.
   * @type {string[]}
   */
  problems = [];
  /**
   * What the sandbox told before it was closed, or the error that it gave.
   * @type {{messages?: any[] | Error, draft?: any}}
   */
  record = {};

  /**
   * @param {import("./client.js").Client} client
   * @param {any} fork The fork call's answer.
   */
  constructor(client, fork) {
    this.#client = client;
    this.#session = `fruxon/sessions/${encodeURIComponent(fork.sessionId)}`;
    this.fork = fork;
    this.text = customerWords(fork.prefillText);
  }

  /**
   * @param {import("./client.js").Client} client
   * @param {string} message Digits, which a JavaScript number would round.
   */
  static async fork(client, message) {
    // Without this list, a write that the stream misses could not be found.
    await client.get("pendingApprovals", { agentId: client.agentId, status: "PENDING" });
    const body = `{"agentId":${JSON.stringify(client.agentId)},"anchorMessageId":${message}}`;
    return new Replay(client, await client.post("fruxon/sessions:forkConversation", body));
  }

  /** @param {AbortSignal} interruption */
  async play(interruption) {
    try {
      await this.#listen();
      if (!interruption.aborted) await this.#watch(await this.#send(), interruption);
    } catch (error) {
      this.#note("The turn was not played", error);
    }
    await this.#cleanUp();
  }

  /** @param {string} kind */
  payloads(kind) {
    return this.frames.filter((frame) => frame.kind === kind).map((frame) => parseObject(frame.text));
  }

  /** @param {unknown} sessionId */
  owns(sessionId) {
    return Boolean(sessionId) && [this.fork.sessionId, this.fork.targetSessionId].includes(sessionId);
  }

  async runs() {
    const { targetSessionId: sessionId } = this.fork;
    if (!sessionId) return [];
    return this.#client.list(`${this.#client.agent}/executionRecords`, { origin: "TEST", sessionId });
  }

  async #listen() {
    this.#stream = await openStream(this.#client, this.#session, (frame) => {
      this.frames.push(frame);
      this.hasEnded ||= frame.kind === "TURN_COMPLETE" && frame.text !== "suspended";
    });
  }

  /** Returns how long to watch. After a 5xx or no answer, the turn may have started all the same. */
  async #send() {
    const turn = { participantId: this.fork.participantId, text: this.text };
    try {
      await this.#client.post(`${this.#session}/turns`, {
        ...turn,
        confirmToolCalls: true,
        asyncExecutionMode: "FORCE_AWAIT",
      });
      return LONGEST_TURN_MS;
    } catch (error) {
      if (error instanceof RequestError && error.status >= 400 && error.status < 500) throw error;
      this.#note("The turn may not have started", error);
      return LONGEST_DOUBT_MS;
    }
  }

  /**
   * @param {number} limitMs
   * @param {AbortSignal} interruption
   */
  async #watch(limitMs, interruption) {
    const deadline = performance.now() + limitMs;
    while (!this.hasEnded && !interruption.aborted && performance.now() < deadline) {
      await sleep(POLL_MS);
      const known = this.problems.length;
      await this.#declineConsults();
      await this.#rejectWrites();
      // A gate that could not be answered keeps the turn waiting.
      if (this.problems.length > known) break;
      await this.#bridgeGap();
    }
    if (!this.hasEnded) {
      this.problems.push("The turn was not seen to end. Reject in the console any write that it still asks for.");
    }
  }

  async #bridgeGap() {
    // Each of these reads is tried again in the next round.
    if (!this.#stream?.isOpen && !this.hasEnded) {
      this.hadGap = true;
      await this.#listen().catch(() => {});
    }
    if (!this.hadGap) return;
    const runs = await this.runs().catch(() => []);
    this.hasEnded ||= runs.length === 1 && ENDED.includes(runs[0].status);
  }

  async #declineConsults() {
    for (const id of this.#unanswered(this.payloads("PENDING_CONSULT").map((consult) => consult.operationId))) {
      await this.#client
        .post(`${this.#session}/consults/${encodeURIComponent(id)}:answer`, { text: "Declined", outcome: "declined" })
        .catch((error) => this.#note("A consult was not declined", error));
    }
  }

  async #rejectWrites() {
    // A failed look is repeated in the next round, and reported by the last one.
    const listed = await this.#pending().catch(() => []);
    const announced = this.payloads("PENDING_APPROVAL").map((approval) => approval.requestId);
    for (const id of this.#unanswered([...announced, ...listed.map((approval) => approval.id)])) {
      const path = `${this.#client.agent}/pendingApprovals/${encodeURIComponent(id)}`;
      await this.#client
        .post(`${path}:respond`, { text: "reject" })
        .catch((error) => this.#note(`The held write ${id} was not rejected`, error));
      await this.#client.get(path).then(
        (approval) => this.approvals.push(approval),
        (error) => this.#note(`The held write ${id} could not be read`, error),
      );
    }
  }

  /** Production's approvals are in the same list, and are never touched. */
  async #pending() {
    const all = await this.#client.list("pendingApprovals", { agentId: this.#client.agentId, status: "PENDING" });
    return all.filter((approval) => this.owns(approval.sessionId));
  }

  /** @param {string[]} ids */
  #unanswered(ids) {
    const fresh = [...new Set(ids)].filter((id) => id && !this.#answered.has(id));
    fresh.forEach((id) => this.#answered.add(id));
    return fresh;
  }

  async #cleanUp() {
    await this.#rejectWrites();
    this.record.messages = await this.#client.list(`${this.#session}/messages`).catch((error) => error);
    this.record.draft = await this.#client.get(`${this.#session}/draft`).catch((error) => error);
    await this.#client.post(`${this.#session}:close`, {}).catch((error) => this.#note("The sandbox is open", error));
    this.#stream?.close();
    await this.#rejectWrites();
    try {
      for (const { id, toolKey } of await this.#pending()) {
        this.problems.push(`${toolKey} is still pending (${id}). Reject it in the console.`);
      }
    } catch (error) {
      this.#note("A write may still be pending", error);
    }
  }

  /**
   * @param {string} what
   * @param {unknown} error
   */
  #note(what, error) {
    this.problems.push(`${what}: ${error instanceof Error ? error.message : error}`);
  }
}

/**
 * The platform frames each turn again, so only the customer's own words are sent.
 * @param {unknown} stored
 */
function customerWords(stored) {
  const [first, ...rest] = String(stored ?? "").split("\n");
  const words = rest.filter((line) => !line.startsWith("— mentions: ")).join("\n");
  const isFramed = / at \d{4}-\d\d-\d\d \d\d:\d\d( UTC)?:$/.test(first) && words.trim() !== "";
  return isFramed ? words.replace(/^(\s*\n)+/, "") : String(stored ?? "");
}
