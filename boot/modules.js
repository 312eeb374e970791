// How the splitter's loader gets a screen's modules. scripts/pack.js makes it call these.

/** @type {Map<string, Promise<Uint8Array<ArrayBuffer>>>} */
const packs = new Map();

/** @param {URL} url */
async function download(url) {
  const response = await fetch(url);
  if (!response.ok)
    throw new Error(`A module could not be fetched: the server answered ${response.status} for ${url}.`);
  return new Uint8Array(await response.arrayBuffer());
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
 * @param {Promise<Response | Uint8Array<ArrayBuffer>>} source
 * @param {WebAssembly.Imports} imports
 */
export async function instantiateModule(source, imports) {
  const module = await source;
  if (!(module instanceof Response)) return WebAssembly.instantiate(module, imports);
  if (module.ok && module.headers.get("content-type") !== "application/wasm") {
    return WebAssembly.instantiate(await module.arrayBuffer(), imports);
  }
  return WebAssembly.instantiateStreaming(module, imports);
}
