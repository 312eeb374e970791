// `retake doctor`, on the demo. It is started through `./x test live`, whose variables have to keep working.

import { mkdtempSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { readApi } from "./support/api.js";
import { inherited, start as startProgram } from "./support/cli.js";
import { startDemo } from "./support/demo.js";
import { root } from "./support/paths.js";

const REFUND = "9007199254740995";

let demo;
let notes;
const start = async (...flags) => (demo = await startDemo(flags));
test.beforeEach(() => void (notes = mkdtempSync(join(tmpdir(), "retake-live-"))));
test.afterEach(async () => {
  rmSync(notes, { recursive: true });
  await demo.stop();
});

function check(settings = {}) {
  const target = {
    RETAKE_API: demo.url,
    RETAKE_WORKSPACE: "demo",
    RETAKE_TOKEN: "demo",
    RETAKE_AGENT: "order-support",
  };
  return startProgram(join(root, "x"), ["test", "live"], {
    env: { ...inherited, XDG_STATE_HOME: notes, ...target, ...settings },
  });
}

/** The first cells of the table "What we only assume". */
async function documentedAssumptions() {
  const page = await readFile(join(root, "docs/api.md"), "utf8");
  const section = page.split(/^## /m).find((text) => text.startsWith("What we only assume"));
  return [...section.matchAll(/^\| (.+?) \|/gm)].map((match) => match[1]).slice(1);
}

const rowsThat = (word, output) => [...output.matchAll(new RegExp(`^${word} +(.+)$`, "gm"))].map((match) => match[1]);
const posts = async () => (await demo.log()).requests.filter(({ method }) => !["GET", "OPTIONS"].includes(method));
const expectNothingLeft = async () =>
  expect(await demo.log()).toMatchObject({ writes: [], pendingApprovals: [], openSessions: [] });

test("it only reads, and gives each documented assumption a verdict", async () => {
  await start();
  const { code, output } = await check({ RETAKE_WORKSPACE: " Demo", RETAKE_TOKEN: "Bearer demo-read-only\n" });
  expect(code, output).toBe(0);
  expect(rowsThat("(?:held|could not be told)", output)).toEqual(await documentedAssumptions());
  expect(output).toContain("A week starts on Thursday");
  expect(output).toContain("only runs in the window count");
  expect(output).toContain("cancelled runs are not errors");
  expect(output).not.toContain("demo-read-only");
  expect(await posts()).toEqual([]);
  expect(rowsThat("lacks", output).map((row) => row.split(",")[0])).toEqual(["agents:test", "drafts:write"]);
});

test("it tells when cut buckets count whole", async () => {
  await start("--whole-buckets");
  expect(await check()).toMatchObject({ code: 0, output: expect.stringContaining("a cut bucket counts whole") });
});

test("given a message, it forks once, rejects the write, and leaves production's approval alone", async () => {
  await start();
  const { code, output } = await check({ RETAKE_FORK_MESSAGE: REFUND });
  expect(code, output).toBe(0);
  expect(output).not.toMatch(/needs a fork|held no write/);
  expect(rowsThat("held", output)).toContain("Which words `:respond` looks for");
  expect((await posts()).map(({ body }) => body)).toEqual([
    `{"agentId":"order-support","anchorMessageId":${REFUND}}`,
    expect.stringMatching(/"text":"A refund please.*"confirmToolCalls":true/),
    '{"text":"reject"}',
    "{}",
  ]);
  await expectNothingLeft();
  expect((await readApi(demo, "pendingApprovals?status=PENDING")).items).toHaveLength(1);
});

test("it declines a consult, and finds a write that is held while the stream is down", async () => {
  await start();
  const checking = check({ RETAKE_FORK_MESSAGE: "2203" });
  await demo.finishSlowTool();
  await expect.poll(async () => (await posts()).at(-1).path).toContain(":answer");
  await demo.addFault({ path: "/stream", fault: "server-error" });
  await demo.dropStreams();
  await demo.finishSlowTool();
  const { code, output } = await checking;
  expect(code, output).toBe(0);
  expect(output).toContain('"reject" rejects');
  await expectNothingLeft();
});

for (const [flag, row] of [
  ["--misfile-approvals", /two session ids/],
  ["--hide-fork-runs", /runs are listed under/],
]) {
  test(`it fails when the demo breaks an assumption with ${flag}`, async () => {
    await start(flag);
    const { code, output } = await check({ RETAKE_FORK_MESSAGE: REFUND });
    expect(code, output).toBe(1);
    expect(rowsThat("failed", output)).toEqual([expect.stringMatching(row)]);
    await expectNothingLeft();
  });
}

test("an answer of another shape fails, and a refusal tells nothing", async () => {
  await start();
  for (const [fault, word, exit] of [
    ["wrong-types", "failed", 1],
    ["forbidden", "could not be told", 0],
  ]) {
    await demo.clearFaults();
    await demo.addFault({ path: "/reliabilityTimeseries", fault });
    const { code, output } = await check();
    expect(code, output).toBe(exit);
    expect(rowsThat(word, output)).toContain("Where buckets start");
  }
});

test("it names a write that it could not reject", async () => {
  await start();
  const { code, output } = await check({ RETAKE_FORK_MESSAGE: REFUND, RETAKE_TOKEN: "demo-non-admin" });
  const { pendingApprovals, writes } = await demo.log();
  expect(output).toContain(`payments.issue_refund is still pending (${pendingApprovals[0]})`);
  expect([code, writes]).toEqual([1, []]);
  expect(rowsThat("seems to lack", output)).toEqual([expect.stringContaining("the Admin role")]);
});

test("Ctrl+C during the turn closes the sandbox, and says that the turn may go on", async () => {
  await start();
  const checking = check({ RETAKE_FORK_MESSAGE: "2206" });
  await expect.poll(async () => (await posts()).length).toBe(2);
  checking.kill("SIGINT");
  expect(await checking).toMatchObject({ code: 1, output: expect.stringContaining("The turn was not seen to end") });
  await expectNothingLeft();
});

test("it has no default address, and says what is wrong with a setting", async () => {
  await start();
  for (const [settings, cause] of [
    [{ RETAKE_API: "" }, "Set RETAKE_API"],
    [{ RETAKE_API: demo.url.replace("http://", "") }, "starts with https://"],
    [{ RETAKE_FORK_MESSAGE: "1e3" }, "a message's id"],
  ]) {
    expect(await check(settings)).toMatchObject({ code: 2, output: expect.stringContaining(cause) });
  }
  expect((await demo.log()).requests).toEqual([]);
  expect(await check({ RETAKE_TOKEN: "mistyped" })).toMatchObject({ code: 2, output: expect.stringContaining("401") });
  expect(await check({ RETAKE_AGENT: "nobody" })).toMatchObject({ code: 2, output: expect.stringContaining("404") });
});
