// How the splitter's loader gets a screen's modules. scripts/pack.js makes it call `loadPacks`.

/** @type {Map<string, Promise<unknown>>} */
const started = new Map();

/** A download may take any time on a slow link, but not stand still for this long. */
const LONGEST_SILENCE_MS = 20_000;

/**
 * A pack's bytes. The app would wait on a download for good, so one that never answers has to fail.
 * @param {URL} url
 */
async function download(url) {
  const stalled = new AbortController();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  function wait() {
    clearTimeout(timer);
    timer = setTimeout(() => stalled.abort(new Error(`A module could not be fetched: ${url} stalled.`)), LONGEST_SILENCE_MS);
  }
  const watch = new TransformStream({
    transform(chunk, next) {
      wait();
      next.enqueue(chunk);
    },
  });
  try {
    wait();
    const response = await fetch(url, { signal: stalled.signal });
    if (!response.ok)
      throw new Error(`A module could not be fetched: the server answered ${response.status} for ${url}.`);
    return new Uint8Array(await new Response(response.body?.pipeThrough(watch)).arrayBuffer());
  } catch (error) {
    // An abort in the middle of the body would only read "Failed to fetch".
    throw stalled.signal.reason ?? error;
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Does `work` once for each name, unless it fails.
 * @param {string} name
 * @param {() => Promise<unknown>} work
 */
async function once(name, work) {
  try {
    await (started.get(name) ?? started.set(name, work()).get(name));
  } catch (error) {
    started.delete(name);
    throw error;
  }
}

/**
 * @param {string} name
 * @param {() => WebAssembly.Imports} imports
 */
async function loadPack(name, imports) {
  const url = new URL(`./pack_${name}.wasm`, import.meta.url);
  const bytes = await download(url);
  // A sign-in gateway or a fallback page answers 200 too.
  if (bytes[0] !== "{".charCodeAt(0)) throw new Error(`A module could not be fetched: ${url} holds something else.`);
  let end = bytes.indexOf("\n".charCodeAt(0)) + 1;
  const lengths = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  const modules = Object.entries(lengths).map(([module, length]) => {
    const code = bytes.subarray(end, (end += length));
    // Another pack may hold the same module, and a second instance would reset its statics.
    return once(module, () => WebAssembly.instantiate(code, imports()));
  });
  await Promise.all(modules);
}

/**
 * Modules reach each other through the main module's table, so they can come in any order.
 * @param {string[]} names
 * @param {() => WebAssembly.Imports} imports
 */
export function loadPacks(names, imports) {
  return Promise.all(names.map((name) => once(`pack_${name}`, () => loadPack(name, imports))));
}
