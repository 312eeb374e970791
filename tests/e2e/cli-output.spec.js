// What the command prints, and where its token goes.

import { createServer } from "node:https";
import { once } from "node:events";
import { request } from "node:http";
import { cases, casesFile } from "./support/cases.js";
import { expect, test } from "./support/cli-fixtures.js";
import { listen } from "./support/listen.js";

const ESCAPE = "\u001b";
const TOKEN = "demo-session-very-secret";

/** A handler that passes each request on to the demo. */
const passOn =
  (demo, seen = []) =>
  (incoming, outgoing) => {
    seen.push(incoming.url);
    const { pathname, search } = new URL(incoming.url, demo.url);
    const { method, headers } = incoming;
    const forward = request(demo.url + pathname + search, { method, headers }, (answer) => {
      outgoing.writeHead(answer.statusCode, answer.headers);
      answer.pipe(outgoing);
    });
    incoming.pipe(forward.on("error", () => outgoing.destroy()));
  };

test("other people's words stay text in the log, the XML and the Markdown", async ({ page, machine }) => {
  const words = `${ESCAPE}[31mred${ESCAPE}]0;title\u0007\n::error::x\r::add-mask::y ##[group] ]]></failure> \`\`\` \u009b\uffff`;
  const hostile = { ...cases.fails, name: words, note: words, text: words, expect: [{ reply_contains: words }] };
  await machine.write("cases.json", casesFile([hostile]));
  const run = await machine.retake("test cases.json --attempts 1 --json r.json --junit r.xml --markdown r.md");
  expect(run.code, run.output).toBe(1);
  const xml = await machine.read("r.xml");
  for (const text of [run.output, xml, await machine.read("r.md")]) {
    expect(text).toContain("red");
    expect(text.replaceAll("\n", "")).not.toMatch(/\p{Cc}|::|##\[/u);
  }
  const parse = (text) =>
    [...new DOMParser().parseFromString(text, "text/xml").querySelectorAll("*")].map((node) => node.tagName);
  expect(await page.evaluate(parse, xml)).toEqual(["testsuites", "testsuite", "testcase", "failure"]);
  expect((await machine.json("r.json")).cases[0].attempts[0].turns[0].sent).toBe(words);
});

test("a terminal gets a bar with the cost, and colour unless NO_COLOR is set", async ({ machine }) => {
  await machine.write("cases.json", casesFile([cases.fails]));
  const onATerminal = (more) =>
    machine.shell("script -qec 'stty cols 120 rows 30; retake test cases.json --attempts 10' /dev/null", {
      TERM: "xterm",
      ...more,
    });
  const colour = new RegExp(`${ESCAPE}\\[3\\dm`);
  const { stdout } = await onATerminal();
  expect(stdout).toMatch(/\d+ of 10 attempts done, about \$0\.\d+ so far/);
  expect(stdout).toMatch(colour);
  expect((await onATerminal({ NO_COLOR: "1" })).stdout).not.toMatch(colour);
});

test("a long report is cut to fit a comment, and says so", async ({ machine }) => {
  const list = Array.from({ length: 8 }, (_, index) => ({
    ...cases.fails,
    id: `case-${index}`,
    note: "word ".repeat(2_000),
  }));
  await machine.write("cases.json", casesFile(list));
  await machine.retake("test cases.json --attempts 1 --markdown r.md");
  const text = await machine.read("r.md");
  expect(text.length).toBeLessThan(65_536);
  expect(text).toMatch(/^# The deployed revision passes 0 of 8 cases[^]*\n\n\*Parts of this report are left out.*\n$/);
});

test("the token is not printed when a server repeats it, and follows no redirect", async ({ own, demo, machine }) => {
  const elsewhere = [];
  const other = await own(listen(passOn(demo, elsewhere)));
  const server = await own(
    listen((incoming, outgoing) => {
      if (!incoming.url.includes(":forkConversation")) return passOn(demo)(incoming, outgoing);
      outgoing.writeHead(307, { location: other.url + incoming.url, "content-type": "application/json" });
      outgoing.end(JSON.stringify({ detail: `Moved, ${incoming.headers.authorization}` }));
    }),
  );
  await machine.write("cases.json", casesFile([cases.passes]));
  const line = `test cases.json --attempts 1 --base-url ${server.url} --json r.json --junit r.xml --markdown r.md`;
  const run = await machine.retake(line, { FRUXON_TOKEN: TOKEN });
  expect([run.code, elsewhere]).toEqual([3, []]);
  for (const text of [run.output, ...(await Promise.all(["r.json", "r.xml", "r.md"].map(machine.read)))]) {
    expect(text).toContain("Bearer [token]");
    expect(text).not.toContain(TOKEN);
  }
});

test("it goes through the proxy that the variables name, unless NO_PROXY names the host", async ({
  own,
  demo,
  machine,
}) => {
  const seen = [];
  const proxy = await own(listen(passOn(demo, seen)));
  expect((await machine.retake("prompt order-support", { HTTP_PROXY: proxy.url, NO_PROXY: "127.0.0.1" })).code).toBe(0);
  expect(seen).toEqual([]);
  expect((await machine.retake("prompt order-support", { http_proxy: proxy.url })).code).toBe(0);
  expect(seen).toContain(`${demo.url}/v1/tenants/demo/auth/health`);
});

test("it trusts the system's certificates, and names one that it does not", async ({ own, demo, machine }) => {
  test.skip(process.platform !== "linux", "SSL_CERT_FILE names the system's certificates on Linux only.");
  const made = await machine.shell(`openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -days 1 \
    -subj /CN=demo -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE`);
  expect(made.code, made.output).toBe(0);
  const [key, cert] = await Promise.all(["key.pem", "cert.pem"].map(machine.read));
  const server = createServer({ key, cert }, passOn(demo)).listen(0, "127.0.0.1");
  await own(once(server, "listening").then(() => ({ stop: () => server.close() })));
  const line = `prompt order-support --base-url https://127.0.0.1:${server.address().port}`;
  expect(await machine.retake(line)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("invalid peer certificate"),
  });
  expect((await machine.retake(line, { SSL_CERT_FILE: "cert.pem" })).code).toBe(0);
});
