import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../../..", import.meta.url));
export const dist = join(root, "dist");
export const target = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");
