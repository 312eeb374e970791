// scripts/split.js puts this in place of the browser's function, which refuses a module of any type but
// application/wasm. Some hosts send another, and the splitter's loader would then fail on every screen.

const { instantiateStreaming } = WebAssembly;

/**
 * @param {Response | Promise<Response>} source
 * @param {WebAssembly.Imports} imports
 */
async function instantiateAnyType(source, imports) {
  const response = await source;
  // The browser keeps compiled code only for a response that comes straight from the network.
  if (!response.ok || response.headers.get("content-type") === "application/wasm") {
    return instantiateStreaming(response, imports);
  }
  return WebAssembly.instantiate(await response.arrayBuffer(), imports);
}

export { instantiateAnyType as "WebAssembly.instantiateStreaming" };
