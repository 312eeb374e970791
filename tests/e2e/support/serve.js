import { join } from "node:path";
import { root } from "./paths.js";
import { startProcess } from "./process.js";

/** Starts the server behind `./x run --api`, serving dist/ with /v1 proxied to the origin `api`. */
export async function startServe({ api }) {
  const args = [join(root, "scripts/serve.js"), "0", api];
  const { match, stop } = await startProcess(process.execPath, args, /Retake on (\S+) /);
  return { url: match[1], stop };
}
