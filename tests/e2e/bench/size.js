// The size of each file in dist/, and of all that the first screen needs.

import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { dist } from "../support/paths.js";

const BUDGET_BYTES = 450_000;
const ENCODINGS = { raw: "", gzip: ".gz", brotli: ".br" };

const bytes = (files, suffix) => files.reduce((sum, file) => sum + statSync(join(dist, file + suffix)).size, 0);

const kilobytes = (files) =>
  Object.fromEntries(
    Object.entries(ENCODINGS).map(([name, suffix]) => [`${name} kB`, Math.round(bytes(files, suffix) / 100) / 10]),
  );

export default function size() {
  const files = readdirSync(dist, { recursive: true })
    .filter((file) => statSync(join(dist, file)).isFile() && !/\.(br|gz)$/.test(file))
    .sort((a, b) => bytes([b], ".br") - bytes([a], ".br"));
  // The app loads nothing lazily; only embed/ is for other pages.
  const firstScreen = files.filter((file) => !file.startsWith("embed/"));

  console.table({
    ...Object.fromEntries(files.map((file) => [file, kilobytes([file])])),
    "First screen": kilobytes(firstScreen),
  });
  const share = Math.round((100 * bytes(firstScreen, ".br")) / BUDGET_BYTES);
  console.log(`The first screen takes ${share}% of its budget of ${BUDGET_BYTES / 1000} kB in brotli.`);
}
