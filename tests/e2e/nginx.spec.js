import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./support/fixtures.js";
import { nginxHasBrotli, startNginx } from "./support/nginx.js";
import { buildFolder, dist } from "./support/paths.js";

const buildFiles = () =>
  readdirSync(join(dist, buildFolder()))
    .filter((file) => /\.(css|js|svg|wasm)$/.test(file))
    .map((file) => `${buildFolder()}/${file}`);
const wasmFile = () => `${buildFolder()}/retake_bg.wasm`;

async function headersOf(url, headers) {
  const response = await fetch(url, { headers });
  await response.arrayBuffer();
  return Object.fromEntries(response.headers);
}

test("every answer has the page's policy, narrowed, and the other security headers", async ({ page, demo, own }) => {
  const nginx = await own(startNginx({ api: demo.url }));
  await page.goto(nginx.url);
  const pagePolicy = await page.locator("meta[http-equiv]").getAttribute("content");

  for (const path of ["", wasmFile(), "config.json", "embed/retake-host.js", "missing", "v1/tenants/demo/agents"]) {
    expect(await headersOf(`${nginx.url}/${path}`), `/${path}`).toMatchObject({
      "content-security-policy": `${pagePolicy.replace(" https:", "")}; frame-ancestors 'none'`,
      "referrer-policy": "no-referrer",
      "x-content-type-options": "nosniff",
    });
  }
});

test("only files that exist in a build's folder are cached for good", async ({ demo, own }) => {
  const nginx = await own(startNginx({ api: demo.url }));
  const caching = async (path) => (await headersOf(`${nginx.url}/${path}`))["cache-control"];

  for (const file of buildFiles()) expect(await caching(file), file).toContain("immutable");
  for (const path of ["", "index.html", "config.json", "embed/retake-host.js", "app-0123456789abcdef/boot.js"]) {
    expect(await caching(path), `/${path}`).toBe("no-cache");
  }
  expect(await caching("v1/tenants/demo/agents")).toBe("no-store");
});

for (const encoding of ["gzip", "br"]) {
  test(`the wasm is sent with its type, precompressed with ${encoding}`, async ({ demo, own }) => {
    test.skip(encoding === "br" && !nginxHasBrotli, "this nginx has no brotli module");
    const nginx = await own(startNginx({ api: demo.url }));
    expect(await headersOf(`${nginx.url}/${wasmFile()}`, { "accept-encoding": encoding })).toMatchObject({
      "content-type": "application/wasm",
      "content-encoding": encoding,
      vary: "Accept-Encoding",
    });
  });
}

test("a host that may embed the app is named in the policy and in config.json", async ({ demo, own }) => {
  const host = "http://localhost:4000";
  const nginx = await own(startNginx({ api: demo.url, embedOrigins: [host] }));
  const config = await fetch(`${nginx.url}/config.json`);
  expect(config.headers.get("content-security-policy")).toContain(`frame-ancestors ${host}`);
  expect(await config.json()).toEqual({ apiBase: "/", embedOrigins: [host] });
});
