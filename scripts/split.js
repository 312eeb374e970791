// Trunk cannot split a module, so this replaces its one module with a main module, one for each screen that
// src/main.rs marks, and chunks of the code that several screens share.

import { execFile } from "node:child_process";
import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { build } from "esbuild";
import { packChunks } from "./pack.js";

const run = promisify(execFile);

const target = process.env.CARGO_TARGET_DIR ?? "target";
const LINKED = join(target, "wasm32-unknown-unknown/release/retake.wasm");
const WORK = join(target, "split");

/** What the compiler uses by default. The split modules do not declare it, so wasm-opt has to be told. */
const FEATURES = ["bulk-memory", "multivalue", "nontrapping-float-to-int", "reference-types"];

/**
 * @param {string[]} names Modules in the work folder.
 * @param {string} site
 */
async function optimise(names, site) {
  const flags = ["-Oz", "--strip-debug", ...FEATURES.map((feature) => `--enable-${feature}`)];
  const waiting = names.values();
  const worker = async () => {
    for (const name of waiting) await run("wasm-opt", [...flags, join(WORK, name), "-o", join(site, name)]);
  };
  await Promise.all(Array.from({ length: availableParallelism() }, worker));
}

/**
 * wasm-bindgen ends the name of each import with a hash, in the module and in its glue. Hashes do not compress, and
 * cost 5 kB. Numbers of the same length do, and leave the module's offsets as they are.
 * @param {string[]} paths
 */
async function numberImports(paths) {
  /** @type {string[]} */
  const seen = [];
  /** @type {(name: string, stem: string) => string} */
  const numbered = (name, stem) => {
    if (!seen.includes(name)) seen.push(name);
    const namesakes = seen.filter((other) => other.slice(0, -16) === stem);
    return stem + String(namesakes.indexOf(name)).padStart(16, "0");
  };
  for (const path of paths) {
    const bytes = await readFile(path, "latin1");
    await writeFile(path, bytes.replace(/(__wbg_\w+?_)[0-9a-f]{16}/g, numbered), "latin1");
  }
}

/** @param {string} site Trunk's staging folder. */
export async function splitByScreen(site) {
  await rm(WORK, { recursive: true, force: true });
  await mkdir(WORK, { recursive: true });
  await run("wasm-split-cli", [LINKED, WORK, "--out-name", "retake"]);

  // The other modules reach the main one through the linker's exports, so those have to stay as they are.
  const main = join(WORK, "retake.wasm");
  const keepExports = ["--keep-lld-exports", "--no-demangle"];
  await run("wasm-bindgen", [main, "--target", "web", "--no-typescript", ...keepExports, "--out-dir", WORK]);
  await rm(main);

  await numberImports([join(WORK, "retake_bg.wasm"), join(WORK, "retake.js")]);

  const modules = (await readdir(WORK)).filter((name) => name.endsWith(".wasm"));
  await optimise(modules, site);
  await packChunks(site, join(WORK, "__wasm_split.js"));

  await build({ entryPoints: ["boot/boot.js"], outdir: site, minify: true, format: "esm" });
  // Bundling puts the splitter's loader into the glue, which saves a round trip at start.
  await build({
    entryPoints: [join(WORK, "retake.js")],
    outdir: site,
    bundle: true,
    minify: true,
    format: "esm",
    // wasm-bindgen lists the loader once for each screen.
    logOverride: { "duplicate-object-key": "silent" },
  });
}
