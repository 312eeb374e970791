// Runs the `retake` program in a folder of its own.

import { spawn } from "node:child_process";
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { target } from "./paths.js";

/** The caller's own API and proxy are left out, so that no test can reach them. */
export const inherited = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(FRUXON|RETAKE|CLICOLOR|SSL_CERT)|_PROXY$|^NO_COLOR$/i.test(name)),
);

/** The promise gives `{code, stdout, stderr, output, lastLine}`, and has `kill(signal)`. */
export function start(command, args, options) {
  const child = spawn(command, args, options);
  const texts = { stdout: "", stderr: "", output: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (chunk) => {
      texts[name] += chunk;
      texts.output += chunk;
    });
  }
  const ended = new Promise((resolve) =>
    child.once("close", (code) => resolve({ code, ...texts, lastLine: texts.stdout.trimEnd().split("\n").at(-1) })),
  );
  return Object.assign(ended, { kill: (signal) => child.kill(signal), child });
}

/** A machine with the program on its PATH, pointed at `url`. Its notes outlast each run. */
export async function newMachine(url, profile = "debug") {
  const folder = await mkdtemp(join(tmpdir(), "retake-cli-"));
  const env = {
    ...inherited,
    PATH: join(target, profile) + delimiter + process.env.PATH,
    HOME: folder,
    XDG_STATE_HOME: join(folder, "state"),
    FRUXON_BASE_URL: url,
    FRUXON_WORKSPACE: "demo",
    FRUXON_TOKEN: "demo",
  };
  const started = [];
  const spawnHere = (command, args, more) => {
    started.push(start(command, args, { cwd: folder, env: { ...env, ...more } }));
    return started.at(-1);
  };
  const read = (name) => readFile(join(folder, name), "utf8");
  return {
    folder,
    env,
    /** `line` is the arguments, with spaces between them. `more` adds to the environment. */
    retake: (line, more) => spawnHere("retake", line.split(" "), more),
    shell: (script, more) => spawnHere("bash", ["-e", "-c", script], more),
    read,
    json: async (name) => JSON.parse(await read(name)),
    async write(name, content) {
      await mkdir(dirname(join(folder, name)), { recursive: true });
      await writeFile(join(folder, name), content);
    },
    async stop() {
      await Promise.all(started.map((run) => (run.kill("SIGKILL"), run)));
      await rm(folder, { recursive: true });
    },
  };
}

/** Each case's verdict in a JSON report, by its id. */
export const verdicts = (report) => Object.fromEntries(report.cases.map(({ id, verdict }) => [id, verdict]));
