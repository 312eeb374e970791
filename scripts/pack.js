// The splitter writes a chunk for each set of screens that share some code, which makes dozens of tiny files. Each
// would cost a request, and they compress badly alone. So small chunks are joined end to end, into one pack a screen.

import { appendFile, readFile, rm, stat, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";

/** A screen may fetch a pack for just one of its chunks, so larger ones stay files of their own. */
const LARGEST_PACKED_BYTES = 64_000;

/** A chunk goes to the first of these that needs it. So a visit that starts here fetches next to nothing in vain. */
const FIRST_SCREENS = ["reliability", "overview", "transcript"];

/** The loader names a chunk's screens in a comment above it. */
const CHUNK = /^\/\* (.+) \*\/\nconst __(chunk_\d+) /gm;

/**
 * @param {string} loader
 * @param {string} old
 * @param {string} text
 */
function rewrite(loader, old, text) {
  if (!loader.includes(old)) throw new Error(`The splitter's loader has changed: it no longer holds ${old}`);
  return loader.replaceAll(old, text);
}

/**
 * Packs the small chunks in `site`, and points the splitter's loader at the packs.
 * @param {string} site
 * @param {string} loaderPath
 */
export async function packChunks(site, loaderPath) {
  const address = (/** @type {string} */ file) => `new URL("./${file}", import.meta.url)`;
  let loader = await readFile(loaderPath, "utf8");
  const chunks = [...loader.matchAll(CHUNK)];
  if (chunks.length === 0) throw new Error("The splitter's loader has changed: it names no chunk.");

  for (const [, names, chunk] of chunks) {
    const path = join(site, `${chunk}.wasm`);
    const module = await readFile(path);
    if (module.length > LARGEST_PACKED_BYTES) continue;

    const screens = names.split(", ");
    // Hosts compress a file by its extension, so a pack keeps that of its modules.
    const pack = `pack_${FIRST_SCREENS.find((screen) => screens.includes(screen)) ?? screens[0]}.wasm`;
    await appendFile(join(site, pack), module);
    await rm(path);
    const { size: end } = await stat(join(site, pack));
    const call = `fetchPacked(${address(pack)}, ${end - module.length}, ${end})`;
    loader = rewrite(loader, `fetch(${address(`${chunk}.wasm`)})`, call);
  }

  loader = rewrite(loader, "fetch(new URL(", "download(new URL(");
  loader = rewrite(loader, "WebAssembly.instantiateStreaming(", "instantiateModule(");
  const helpers = `import { download, fetchPacked, instantiateModule } from ${JSON.stringify(resolve("boot/modules.js"))};\n`;
  await writeFile(loaderPath, helpers + loader);
}
