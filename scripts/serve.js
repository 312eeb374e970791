// `./x run --api URL`: serves dist/ with /v1 proxied, so that the API need not allow cross-origin calls.

import { fileURLToPath } from "node:url";
import express from "express";
import { createProxyServer } from "httpxy";

/** @param {string} message */
function quit(message) {
  console.error(message);
  process.exit(1);
}

const [port, api] = process.argv.slice(2);
if (!URL.canParse(api)) quit(`'${api}' is not a URL.`);

const proxy = createProxyServer({ target: api, changeOrigin: true });
// Node holds headers back until the first byte of the body. The app waits for a stream's
// headers before it sends the turn that makes that byte.
proxy.on("proxyRes", (_answer, _request, response) => {
  response.once("pipe", () => /** @type {import("node:http").ServerResponse} */ (response).flushHeaders());
});

const app = express();
app.disable("x-powered-by");

app.all("/v1/*rest", async (request, response) => {
  // Cookies ignore ports, so these belong to other programs on this machine.
  delete request.headers.cookie;
  try {
    await proxy.web(request, response);
  } catch (error) {
    const { message, code } = /** @type {NodeJS.ErrnoException} */ (error);
    const detail = `${api} did not answer: ${message || code}`;
    console.error(detail);
    if (response.headersSent) response.destroy();
    else response.status(502).json({ title: "Bad Gateway", status: 502, detail });
  }
});
app.get("/config.json", (_request, response) => response.json({ apiBase: "/" }));
app.use(express.static(fileURLToPath(new URL("../dist", import.meta.url))));

const server = app.listen(Number(port), "127.0.0.1", (error) => {
  if (error) quit(`Cannot listen on port ${port}: ${error.message}. Choose another with --port.`);
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  console.log(`Retake on http://127.0.0.1:${address.port} with /v1 proxied to ${api}`);
});
