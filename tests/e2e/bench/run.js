// Runs the named benchmarks, or all of them. Every other script in this folder is one:
// its default export measures and prints. It is passed `{ against }`, another build's folder to compare with, if any.
// Code that they share lives in ../support.

import { existsSync, readdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";

function misuse(message) {
  console.error(message);
  process.exit(2);
}

function readArguments() {
  try {
    return parseArgs({ options: { against: { type: "string" } }, allowPositionals: true });
  } catch (error) {
    return misuse(error.message);
  }
}

const available = readdirSync(new URL(".", import.meta.url))
  .filter((file) => file.endsWith(".js") && file !== "run.js")
  .map((file) => file.slice(0, -".js".length));

const { values, positionals: asked } = readArguments();
const unknown = asked.find((name) => !available.includes(name));
if (unknown !== undefined) misuse(`No benchmark is called '${unknown}'. Choose from: ${available.join(", ")}.`);
const against = values.against && resolve(values.against);
if (against && !existsSync(join(against, "index.html")))
  misuse(`--against takes a built site, and ${against} has no index.html.`);

console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}`);
for (const name of asked.length > 0 ? asked : available) {
  console.log(`\n## ${name}\n`);
  const { default: benchmark } = await import(`./${name}.js`);
  const start = performance.now();
  await benchmark({ against });
  console.log(`(${name} took ${Math.round((performance.now() - start) / 1000)} s)`);
}
