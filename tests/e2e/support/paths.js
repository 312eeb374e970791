import { readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../../..", import.meta.url));
export const dist = join(root, "dist");
export const target = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");

/** The name of the folder that holds the build's files. */
export const buildFolder = (site = dist) => readdirSync(site).find((name) => name.startsWith("app-"));
