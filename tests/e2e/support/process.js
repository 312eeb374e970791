import { spawn } from "node:child_process";

const START_TIMEOUT_MS = 20_000;

/**
 * Starts a server and waits until its output matches `ready`.
 * Returns that match, and a `stop` that waits for the exit.
 */
export async function startProcess(command, args, ready) {
  const child = spawn(command, args, { stdio: ["ignore", "pipe", "pipe"] });
  const closed = new Promise((resolve) => child.once("close", resolve));
  const kill = () => child.kill();
  // A script that throws must not leave its server behind.
  process.once("exit", kill);
  const stop = async () => {
    process.off("exit", kill);
    kill();
    await closed;
  };

  let output = "";
  let timer;
  try {
    const match = await new Promise((resolve, reject) => {
      const fail = (why) => reject(new Error(`${command} ${why}\n${output}`));
      timer = setTimeout(fail, START_TIMEOUT_MS, "did not start in time");
      child.once("error", (error) => fail(`could not be run: ${error.message}`));
      closed.then((code) => fail(`exited with ${code}`));
      for (const stream of [child.stdout, child.stderr]) {
        stream.on("data", (chunk) => {
          output += chunk;
          const found = ready.exec(output);
          if (found) resolve(found);
        });
      }
    });
    return { match, stop };
  } catch (error) {
    await stop();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}
