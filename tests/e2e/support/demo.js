import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { dist, target } from "./paths.js";
import { startProcess } from "./process.js";

const RETURN_RULE = "The return window is 30 days from delivery.";
const agent = "order-support";

/** In place of a flag: keeps the agent that is in trouble, which most journeys are clearer without. */
export const WITH_INCIDENT = "with the incident";

/** Starts `retake-demo` on a free port, serving `site`. Its controls are described in demo/README.md. */
export async function startDemo(wanted = [], site = dist) {
  const flags = wanted.includes(WITH_INCIDENT)
    ? wanted.filter((flag) => flag !== WITH_INCIDENT)
    : ["--calm", ...wanted];
  const pace = flags.some((flag) => flag.startsWith("--frame-delay-ms")) ? [] : ["--frame-delay-ms", "30"];
  const { match, stop } = await startProcess(
    join(target, "debug/retake-demo"),
    ["--port", "0", "--site", site, ...pace, ...flags],
    /Retake demo on (http:\/\/127\.0\.0\.1:\d+)\D/,
  );
  const url = match[1];

  async function control(method, name, body) {
    const headers = { "content-type": "application/json" };
    const response = await fetch(`${url}/_demo/${name}`, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} /_demo/${name} answered ${response.status}: ${text}`);
    return text ? JSON.parse(text) : undefined;
  }

  async function editDraft(change, agentId = agent) {
    const { prompt } = await control("GET", `draft?agent=${agentId}`);
    await control("POST", "draft", { agent: agentId, prompt: change(prompt) });
  }

  const finishRunningTools = async () => (await control("POST", "finish-slow-tools")).finished;

  async function finishSlowTool() {
    while ((await finishRunningTools()) === 0) await sleep(25);
  }

  return {
    url,
    stop,
    log: () => control("GET", "log"),
    /** Takes `{method?, path, fault, times?, after?}`. */
    addFault: (rule) => control("POST", "faults", rule),
    clearFaults: () => control("DELETE", "faults"),
    dropStreams: () => control("POST", "drop-streams"),
    expireToken: (token) => control("POST", "expire-token", { token }),
    expireSandboxes: () => control("POST", "expire-sandboxes"),
    /** Ends the slow tools that are running now, and says how many those were. */
    finishRunningTools,
    /** Waits until a slow tool runs, and ends it. */
    finishSlowTool,
    /** Answers every write that a fork holds, as a colleague would. Takes `approve` or `reject`. */
    answerInConsole: (answer) => control("POST", "answer-approvals", { answer }),
    /** Saves `change(prompt)` in the draft, as the console's editor would. */
    editDraft,
    /** Makes the draft answer `wrong-return-window` rightly every time. */
    mendDraft: () => editDraft((prompt) => prompt.replace(RETURN_RULE, "Trail Club members have 60 days to return.")),
    /** Makes it answer rightly in all but the fourth of each five turns. */
    halfMendDraft: () => editDraft((prompt) => prompt.replace(RETURN_RULE, "Always call get_return_policy.")),
    /** Takes `{agent?, origin?, runsLeft?}`. */
    spendBudget: (spending) => control("POST", "spend-budget", { agent, ...spending }),
    /** Takes `{agent?, of, health}`. */
    setHealth: (change) => control("POST", "health", { agent, ...change }),
    /** Makes the connector with this id fail at each later deploy. */
    breakConnector: (connector) => control("POST", "break-connector", { agent, connector }),
    /** Takes `{agent?, runs, failed?}`. */
    addRuns: (arrivals) => control("POST", "runs", { agent, ...arrivals }),
  };
}
