import { existsSync } from "node:fs";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { listen } from "./listen.js";
import { dist, root } from "./paths.js";
import { startProcess } from "./process.js";

const BROTLI_MODULE = "/usr/lib/nginx/modules/ngx_http_brotli_static_module.so";
export const nginxHasBrotli = existsSync(BROTLI_MODULE);

/** deploy/nginx.conf with its SET lines filled in, as an operator would. */
async function siteConfig(settings) {
  let config = await readFile(join(root, "deploy/nginx.conf"), "utf8");
  for (const [directive, value] of Object.entries(settings)) {
    if (!value) continue;
    const line = new RegExp(`^ +(# )?${directive.replace("$", "\\$")} .*;$`, "m");
    // Going on could leave the real API as the upstream.
    if (!line.test(config)) throw new Error(`deploy/nginx.conf has no ${directive} line`);
    config = config.replace(line, () => `${directive} ${value};`);
  }
  return config;
}

/** What /etc/nginx/nginx.conf does on a real host, for one foreground process that writes only to its folder. */
function mainConfig(site) {
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
  return `
    ${nginxHasBrotli ? `load_module ${BROTLI_MODULE};` : ""}
    daemon off;
    master_process off;
    pid nginx.pid;
    error_log stderr notice;
    events {}
    http {
      error_log stderr warn;
      access_log off;
      ${temporary.map((name) => `${name}_temp_path ${name};`).join("\n")}
      ${site}
    }`;
}

/** nginx cannot pick a port, so borrow one from the system. */
async function freeAddress() {
  const { url, stop } = await listen();
  await stop();
  return new URL(url).host;
}

/** Starts real nginx on deploy/nginx.conf, serving dist/ with /v1 proxied to the origin `api`. */
export async function startNginx({ api, embedOrigins = [] }) {
  if (!api) throw new Error("startNginx needs the origin of an API");
  const address = await freeAddress();
  const site = await siteConfig({
    listen: address,
    root: `"${dist}"`,
    proxy_pass: api,
    brotli_static: nginxHasBrotli && "on",
    "set $retake_frame_ancestors": embedOrigins.length > 0 && `"${embedOrigins.join(" ")}"`,
    "set $retake_embed_origins": embedOrigins.length > 0 && `'${JSON.stringify(embedOrigins)}'`,
  });

  const folder = await mkdtemp(join(tmpdir(), "retake-nginx-"));
  const removeFolder = () => rm(folder, { recursive: true, force: true });
  try {
    await writeFile(join(folder, "nginx.conf"), mainConfig(site));
    // nginx logs its version once its port is open.
    const args = ["-p", folder, "-c", "nginx.conf", "-e", "stderr"];
    const { stop } = await startProcess("nginx", args, /\[notice\].* nginx\/\d/);
    return { url: `http://${address}`, stop: () => stop().then(removeFolder) };
  } catch (error) {
    await removeFolder();
    throw error;
  }
}
