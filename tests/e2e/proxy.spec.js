// What the app needs from a proxy in front of the API, asked of both that we ship.

import { once } from "node:events";
import { text } from "node:stream/consumers";
import { expectStarted } from "./support/app.js";
import { expect, test } from "./support/fixtures.js";
import { listen } from "./support/listen.js";
import { startNginx } from "./support/nginx.js";
import { startServe } from "./support/serve.js";

for (const [name, startProxy] of Object.entries({ nginx: startNginx, "./x run --api": startServe })) {
  test.describe(name, () => {
    async function proxyTo(own, handler) {
      const api = await own(listen(handler));
      return { api, proxy: await own(startProxy({ api: api.url })) };
    }

    /** Opens a stream whose headers have been sent, and nothing else. */
    async function openStream(own) {
      let upstream;
      const { proxy } = await proxyTo(own, (_request, response) => {
        upstream = response.writeHead(200, { "content-type": "text/event-stream" });
        upstream.flushHeaders();
      });
      const response = await fetch(`${proxy.url}/v1/stream`);
      return { upstream, reader: response.body.pipeThrough(new TextDecoderStream()).getReader() };
    }

    test("passes on the path, token and body unchanged, and no cookie", async ({ own }) => {
      const { api, proxy } = await proxyTo(own, async (request, response) => {
        response.end(JSON.stringify({ path: request.url, headers: request.headers, body: await text(request) }));
      });
      const path = "/v1/agents/a%2Fb%20c/revisions/*/sessions:forkConversation?revision=*&q=%26";
      const body = '{"id":9007199254740995}';

      const response = await fetch(proxy.url + path, {
        method: "POST",
        headers: { authorization: "Bearer demo", cookie: "other=1" },
        body,
      });

      const seen = await response.json();
      expect(seen).toMatchObject({
        path,
        body,
        headers: { authorization: "Bearer demo", host: new URL(api.url).host },
      });
      expect(seen.headers).not.toHaveProperty("cookie");
    });

    test("passes on each frame at once, and closes the stream when the reader leaves", async ({ own }) => {
      const { upstream, reader } = await openStream(own);
      for (const frame of ["data: 1\n\n", "data: 2\n\n"]) {
        upstream.write(frame);
        expect((await reader.read()).value).toBe(frame);
      }
      await Promise.all([once(upstream, "close"), reader.cancel()]);
    });

    test("cuts the stream when the API does", async ({ own }) => {
      const { upstream, reader } = await openStream(own);
      upstream.destroy();
      await expect(reader.read()).rejects.toThrow();
    });

    test("answers 502 to a POST that got no answer, and does not repeat it", async ({ own }) => {
      let posts = 0;
      const { proxy } = await proxyTo(own, (request) => {
        posts += 1;
        request.destroy();
      });
      const response = await fetch(`${proxy.url}/v1/turns`, { method: "POST", body: "{}" });
      expect({ status: response.status, posts }).toEqual({ status: 502, posts: 1 });
    });

    test("serves the app, pointed at its own origin", async ({ page, demo, own }) => {
      const proxy = await own(startProxy({ api: demo.url }));
      await page.goto(proxy.url);
      await expectStarted(page);

      const config = await fetch(`${proxy.url}/config.json`);
      expect(config.headers.get("content-type")).toContain("application/json");
      expect(await config.json()).toMatchObject({ apiBase: "/" });
    });
  });
}
