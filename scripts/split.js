// Trunk cannot split a module, so this replaces its one module with a main module, one for each screen that
// src/main.rs marks, and chunks of the code that several screens share.

import { execFile } from "node:child_process";
import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { build } from "esbuild";
import { HASHED_IMPORT, withImportsRenamed } from "./import-names.js";
import { packModules } from "./pack.js";

const run = promisify(execFile);

const target = process.env.CARGO_TARGET_DIR ?? "target";
const LINKED = join(target, "wasm32-unknown-unknown/release/retake.wasm");
const WORK = join(target, "split");

/** What the compiler uses by default. The split modules do not declare it, so wasm-opt has to be told. */
const FEATURES = ["bulk-memory", "multivalue", "nontrapping-float-to-int", "reference-types"];

/** These make a module shorter by making similar functions differ, so its compressed copy grows. */
const SKIPPED_PASSES = ["code-folding", "code-pushing", "local-cse", "merge-similar-functions"];

const WASM_OPT_FLAGS = [
  // Binaryen's recipe for rebuilding the control flow, and optimising what comes of it.
  ...["--flatten", "--rereloop", "-Oz", "-Oz"],
  ...SKIPPED_PASSES.map((pass) => `--skip-pass=${pass}`),
  "--one-caller-inline-max-function-size=30",
  // The first kilobyte of memory is the far end of Rust's stack.
  "--low-memory-unused",
  "--reorder-functions-by-name",
  ...["--strip-debug", "--strip-producers", "--strip-target-features"],
  ...FEATURES.map((feature) => `--enable-${feature}`),
];

/**
 * @param {string[]} names Modules in the work folder.
 * @param {string} site
 */
async function optimise(names, site) {
  const waiting = names.values();
  const worker = async () => {
    for (const name of waiting) await run("wasm-opt", [...WASM_OPT_FLAGS, join(WORK, name), "-o", join(site, name)]);
  };
  await Promise.all(Array.from({ length: availableParallelism() }, worker));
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

  const modules = (await readdir(WORK)).filter((name) => name.endsWith(".wasm"));
  await optimise(modules, site);
  await packModules(site, join(WORK, "__wasm_split.js"));

  await build({ entryPoints: ["boot/boot.js"], outdir: site, minify: true, format: "esm" });
  // Bundling puts the splitter's loader into the glue, which saves a round trip at start.
  const { mangleCache } = await build({
    entryPoints: [join(WORK, "retake.js")],
    outdir: site,
    bundle: true,
    minify: true,
    format: "esm",
    mangleProps: HASHED_IMPORT,
    mangleCache: {},
    // wasm-bindgen lists the loader once for each screen.
    logOverride: { "duplicate-object-key": "silent" },
  });
  const optimised = join(site, "retake_bg.wasm");
  await writeFile(optimised, withImportsRenamed(await readFile(optimised), mangleCache));
}
