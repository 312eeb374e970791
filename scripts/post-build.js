// Trunk's post-build hook. A debug build is only gathered into its folder, so that it stays quick.

import { createHash } from "node:crypto";
import { copyFile, mkdir, readdir, readFile, rename, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { brotliCompress, constants, gzip } from "node:zlib";
import { splitByScreen } from "./split.js";

/** What hosts and other pages know by name. All else belongs to one build. */
const STABLE_NAMES = ["index.html", "embed"];

/**
 * Moves the build's files into a folder named by their content. A screen's code is fetched from beside the script that
 * asks for it, so an open tab gets the code of its own build or none.
 * @param {string} site
 */
async function gatherInFolder(site) {
  const names = (await readdir(site)).filter((name) => !STABLE_NAMES.includes(name)).sort();
  const hash = createHash("sha256");
  for (const name of names) {
    const path = join(site, name);
    if ((await stat(path)).isFile()) hash.update(name).update(await readFile(path));
  }
  const folder = `app-${hash.digest("hex").slice(0, 16)}`;

  await mkdir(join(site, folder));
  let page = await readFile(join(site, "index.html"), "utf8");
  for (const name of names) {
    await rename(join(site, name), join(site, folder, name));
    page = page.replaceAll(`"./${name}`, `"./${folder}/${name}`);
  }
  await writeFile(join(site, "index.html"), page);
}

/**
 * Writes a .br and a .gz beside a file, for servers that can send them.
 * @param {string} path
 */
async function precompress(path) {
  if (!(await stat(path)).isFile()) return;
  const content = await readFile(path);
  // Brotli's default quality is already its highest. Its smallest blocks suit a module, whose sections differ.
  const params = { [constants.BROTLI_PARAM_LGBLOCK]: 16 };
  await writeFile(`${path}.br`, await promisify(brotliCompress)(content, { params }));
  await writeFile(`${path}.gz`, await promisify(gzip)(content, { level: constants.Z_BEST_COMPRESSION }));
}

/**
 * Makes the page load itself anew after each build. Trunk's own script for that is inline, which the content security
 * policy forbids.
 * @param {string} site
 */
async function addReloader(site) {
  await copyFile("boot/reload.js", join(site, "reload.js"));
  const page = await readFile(join(site, "index.html"), "utf8");
  const script = '<script type="module" src="./reload.js"></script>';
  await writeFile(join(site, "index.html"), page.replace("</head>", `${script}</head>`));
}

const site = process.env.TRUNK_STAGING_DIR;
if (!site) throw new Error("TRUNK_STAGING_DIR is not set. Run ./x build instead of this script.");

if (process.env.TRUNK_PROFILE === "release") {
  await splitByScreen(site);
  await gatherInFolder(site);
  const names = await readdir(site, { recursive: true });
  await Promise.all(names.map((name) => precompress(join(site, name))));
} else {
  if (process.env.RETAKE_RELOAD) await addReloader(site);
  await gatherInFolder(site);
}
