// Runs the named benchmarks, or all of them. Every other script in this folder is one:
// its default export measures and prints. Code that they share lives in ../support.

import { readdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";

const available = readdirSync(new URL(".", import.meta.url))
  .filter((file) => file.endsWith(".js") && file !== "run.js")
  .map((file) => file.slice(0, -".js".length));

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !available.includes(name));
if (unknown !== undefined) {
  console.error(`No benchmark is called '${unknown}'. Choose from: ${available.join(", ")}.`);
  process.exit(2);
}

console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}`);
for (const name of asked.length > 0 ? asked : available) {
  console.log(`\n## ${name}\n`);
  const { default: benchmark } = await import(`./${name}.js`);
  await benchmark();
}
