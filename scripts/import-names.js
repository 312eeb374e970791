// wasm-bindgen ends each import's name with a hash, in the module and again in the glue. Hashes do not compress, so
// the bundler shortens the names in the glue, and this gives the module the same ones.

/** The names that are shortened, such as `__wbg_focus_2f77051f98540625`. */
export const HASHED_IMPORT = /^__wbg_.+_[0-9a-f]{16}$/;

const HEADER_BYTES = 8;
const IMPORT_SECTION = 2;
const FUNCTION_IMPORT = 0;

/**
 * A number as WebAssembly writes it: seven bits to a byte, lowest first.
 * @param {number} number
 * @returns {number[]}
 */
const leb128 = (number) => (number < 128 ? [number] : [(number & 127) | 128, ...leb128(number >> 7)]);

/** @param {Buffer} bytes */
const withLength = (bytes) => Buffer.concat([Buffer.from(leb128(bytes.length)), bytes]);

/** @param {Buffer} bytes */
function readerOf(bytes) {
  let at = 0;
  /** @returns {number} */
  const number = () => (bytes[at] < 128 ? bytes[at++] : (bytes[at++] & 127) + 128 * number());
  const sized = (length = number()) => bytes.subarray(at, (at += length));
  return { number, sized, isDone: () => at >= bytes.length };
}

/**
 * @param {Buffer} section
 * @param {Record<string, string | false>} newNames
 */
function renamed(section, newNames) {
  const read = readerOf(section);
  const parts = [Buffer.from(leb128(read.number()))];
  while (!read.isDone()) {
    const [from, name, kind, type] = [read.sized(), read.sized().toString(), read.number(), read.number()];
    if (kind !== FUNCTION_IMPORT) throw new Error(`The main module imports ${name}, which is no function.`);
    parts.push(withLength(from), withLength(Buffer.from(newNames[name] || name)), Buffer.from([kind, ...leb128(type)]));
  }
  return Buffer.concat(parts);
}

/**
 * @param {Buffer} module
 * @param {Record<string, string | false>} newNames
 */
export function withImportsRenamed(module, newNames) {
  const read = readerOf(module.subarray(HEADER_BYTES));
  const parts = [module.subarray(0, HEADER_BYTES)];
  while (!read.isDone()) {
    const [id, section] = [read.number(), read.sized()];
    parts.push(Buffer.from([id]), withLength(id === IMPORT_SECTION ? renamed(section, newNames) : section));
  }
  return Buffer.concat(parts);
}
