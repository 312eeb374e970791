// Trunk's post-build hook: minifies the app's scripts, which Trunk cannot parse, and writes a .br and a .gz beside
// each file, for servers that can send them.

import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, constants, gzipSync } from "node:zlib";
import { transformSync } from "esbuild";

const site = process.env.TRUNK_STAGING_DIR;
if (!site) throw new Error("TRUNK_STAGING_DIR is not set. Run ./x build instead of this script.");

for (const name of readdirSync(site, { recursive: true, encoding: "utf8" })) {
  const path = join(site, name);
  if (!statSync(path).isFile()) continue;
  if (name.endsWith(".js") && !name.startsWith("embed")) {
    writeFileSync(path, transformSync(readFileSync(path), { minify: true, format: "esm" }).code);
  }
  const content = readFileSync(path);
  // Brotli's default quality is already its highest.
  writeFileSync(`${path}.br`, brotliCompressSync(content));
  writeFileSync(`${path}.gz`, gzipSync(content, { level: constants.Z_BEST_COMPRESSION }));
}
