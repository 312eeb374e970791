import { join } from "node:path";
import { dist, target } from "./paths.js";
import { startProcess } from "./process.js";

/** Starts `retake-demo` on a free port, serving dist/. Its controls are described in demo/README.md. */
export async function startDemo(flags = []) {
  const pace = flags.some((flag) => flag.startsWith("--frame-delay-ms")) ? [] : ["--frame-delay-ms", "30"];
  const { match, stop } = await startProcess(
    join(target, "debug/retake-demo"),
    ["--port", "0", "--site", dist, ...pace, ...flags],
    /Retake demo on (http:\/\/127\.0\.0\.1:\d+)\D/,
  );
  const url = match[1];

  async function control(method, name, body) {
    const response = await fetch(`${url}/_demo/${name}`, {
      method,
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} /_demo/${name} answered ${response.status}: ${text}`);
    return text ? JSON.parse(text) : undefined;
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
  };
}
