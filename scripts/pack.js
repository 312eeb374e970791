// The splitter writes a chunk for each set of screens that share some code, which makes hundreds of tiny files. Each
// would cost a request, and they compress badly alone. So every screen gets one pack with what it needs.

import { readFile, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";

/** Each file costs about 4 kB in compression, so small chunks are repeated in every screen's pack. A larger one is not. */
const LARGEST_REPEATED_BYTES = 64_000;

/**
 * A module that is shown inside another leaves out what that one has brought.
 * @type {Record<string, string | undefined>}
 */
const SHOWN_INSIDE = {
  changes: "reliability",
  panel: "transcript",
  results: "panel",
  workbench: "results",
  running: "cases",
  replaying: "backtest",
  replayed: "backtest",
  shipping: "prompt",
  guarding: "review",
};

/** The splitter's loader names a chunk's screens in a comment above it, and exports a function for each screen. */
const CHUNK = /^\/\* (.+) \*\/\nconst __(chunk_\d+) /gm;
const SCREEN = /^export const __wasm_split_load_(\w+) /gm;

/** @typedef {{ name: string, bytes: Buffer, screens: string[] }} Module */

/**
 * The packs that a screen needs, by name.
 * @param {string} screen
 * @param {Module[]} modules
 * @returns {Map<string, Module[]>}
 */
function packsOf(screen, modules) {
  const around = SHOWN_INSIDE[screen];
  const packs = around ? packsOf(around, modules) : new Map();
  const brought = new Set([...packs.values()].flat());
  for (const module of modules.filter((module) => module.screens.includes(screen) && !brought.has(module))) {
    const isShared = module.screens.length > 1 && module.bytes.length > LARGEST_REPEATED_BYTES;
    const pack = isShared ? module.name : screen;
    packs.set(pack, [...(packs.get(pack) ?? []), module]);
  }
  return packs;
}

/**
 * A pack is a line of JSON with each module's name and length, and then the modules. boot/modules.js reads it.
 * @param {Module[]} modules
 */
function packed(modules) {
  const contents = Object.fromEntries(modules.map(({ name, bytes }) => [name, bytes.length]));
  return Buffer.concat([Buffer.from(`${JSON.stringify(contents)}\n`), ...modules.map(({ bytes }) => bytes)]);
}

/**
 * Replaces the split modules in `site` with packs, and has the splitter's loader fetch those.
 * @param {string} site
 * @param {string} loaderPath
 */
export async function packModules(site, loaderPath) {
  const loader = await readFile(loaderPath, "utf8");
  const screens = [...loader.matchAll(SCREEN)].map(([, screen]) => screen);
  const chunks = [...loader.matchAll(CHUNK)].map(([, names, name]) => ({ name, screens: names.split(", ") }));
  const [bridgeToRust, fetching] = loader.split("function makeLoad(");
  if (screens.length === 0 || chunks.length === 0 || !fetching) throw new Error("The splitter's loader has changed.");

  /** @type {Module[]} */
  const modules = [];
  for (const module of [...chunks, ...screens.map((screen) => ({ name: `split_${screen}`, screens: [screen] }))]) {
    const path = join(site, `${module.name}.wasm`);
    modules.push({ ...module, bytes: await readFile(path) });
    await rm(path);
  }

  const lines = [`import { loadPacks } from ${JSON.stringify(resolve("boot/modules.js"))};`, bridgeToRust];
  for (const screen of screens) {
    const packs = packsOf(screen, modules);
    // Hosts compress a file by its extension, so a pack keeps that of its modules.
    for (const [name, held] of packs) await writeFile(join(site, `pack_${name}.wasm`), packed(held));
    const load = `() => loadPacks(${JSON.stringify([...packs.keys()])}, getSharedImports)`;
    lines.push(`export const __wasm_split_load_${screen} = wrapAsyncCb(${load});`);
  }
  await writeFile(loaderPath, lines.join("\n"));
}
