// How the splitter's loader gets a screen's modules. scripts/pack.js makes it call these.

/** @type {Map<string, Promise<Uint8Array<ArrayBuffer>>>} */
const packs = new Map();

/** A download may take any time on a slow link, but not stand still for this long. */
const LONGEST_SILENCE_MS = 20_000;

/**
 * A module's bytes. The splitter's loader waits on a download for good, so one that never answers has to fail.
 * @param {URL} url
 */
export async function download(url) {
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
  } finally {
    clearTimeout(timer);
  }
}

/**
 * The bytes of one module in a pack. A pack is downloaded once, unless that fails.
 * @param {URL} url
 * @param {number} start
 * @param {number} end
 */
export async function fetchPacked(url, start, end) {
  const pack = packs.get(url.href) ?? download(url);
  packs.set(url.href, pack);
  try {
    const module = (await pack).subarray(start, end);
    // A sign-in gateway or a fallback page answers 200 too.
    if (!WebAssembly.validate(module)) throw new Error(`A module could not be fetched: ${url} holds something else.`);
    return module;
  } catch (error) {
    packs.delete(url.href);
    throw error;
  }
}

/**
 * Unlike `WebAssembly.instantiateStreaming`, this also works with a host that does not know the type of a .wasm file.
 * @param {Promise<Uint8Array<ArrayBuffer>>} source
 * @param {WebAssembly.Imports} imports
 */
export async function instantiateModule(source, imports) {
  return WebAssembly.instantiate(await source, imports);
}
