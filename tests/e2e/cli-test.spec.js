// `retake test`: verdicts, exit codes and refusals.

import { readFile } from "node:fs/promises";
import { caseRow, cases, casesFile, chooseFile, finding, openCases, runAll } from "./support/cases.js";
import { expect, expectClean, test } from "./support/cli-fixtures.js";
import { verdicts } from "./support/cli.js";
import { received } from "./support/fork.js";
import { guardContext } from "./support/guard.js";
import { root } from "./support/paths.js";

const { fails, regressed, passes, consults } = cases;
const noChecks = { ...passes, id: "bare", name: "Bare", expect: [] };
const gone = { ...passes, id: "gone", name: "Gone", message: "999" };

test("the browser and the command give the same verdicts and the same sentence for one file", async ({
  page,
  context,
  demo,
  machine,
}) => {
  await guardContext(context);
  const sample = JSON.parse(await readFile(`${root}/demo/data/sample-cases.json`, "utf8"));
  const flaky = {
    ...fails,
    id: "flaky",
    name: "Now and then",
    topic: "wrong-delivery-promise",
    message: "1102",
    expect: [{ tool_called: "get_options" }],
  };
  const file = JSON.stringify({ ...sample, cases: [...sample.cases, flaky, noChecks, gone] });
  await machine.write("cases.json", file);
  const { code, lastLine } = await machine.retake("test cases.json --draft --attempts 2 --json report.json");
  const report = await machine.json("report.json");
  expect([code, report.version]).toEqual([3, 1]);
  expect(new Set(Object.values(verdicts(report)))).toEqual(
    new Set(["regressed", "fails", "flaky", "incomplete", "no_checks", "passes"]),
  );

  await openCases(page);
  await chooseFile(page, file);
  await runAll(page, 2);
  await expect(finding(page)).toHaveText(report.summary, { timeout: 30_000 });
  expect(lastLine).toContain(report.summary);
  for (const { name, verdict } of report.cases) {
    await expect(caseRow(page, name)).toContainText(new RegExp(verdict.replace("_", " "), "i"));
  }
  await expectClean(demo);
});

for (const [list, flags, code, last] of [
  [[passes, regressed, consults], "", 0, "The deployed revision passes all 3 cases. It took 3 real runs"],
  [[passes, fails], "", 1, "passes 1 of 2 cases; 1 fails"],
  [[passes, fails], " --only silent", 0, "passes 1 of 1 case"],
  [[passes, fails], " --draft --fail-on regression", 0, "The draft passes 1 of 2 cases; 1 fails"],
  [[passes, regressed], " --draft --fail-on regression", 1, "The draft breaks 1 of 2 cases"],
  [[fails, gone], "", 3, "1 is incomplete"],
  [[passes, noChecks], "", 3, "1 has no checks"],
  [[passes, fails, regressed], " --max-cost 0.025", 3, "The job did not come to a clean end"],
]) {
  test(`${list.map(({ id }) => id).join(", ")}${flags} exits with ${code}`, async ({ demo, machine }) => {
    await machine.write("cases.json", casesFile(list));
    const run = await machine.retake(`test cases.json --attempts 1 --junit out/junit.xml${flags}`);
    expect(run, run.output).toMatchObject({ code, lastLine: expect.stringContaining(last) });
    const junit = await machine.read("out/junit.xml");
    expect([junit.includes("<error"), /<(failure|error)/.test(junit)]).toEqual([code === 3, code !== 0]);
    const playedTheDraft = (await received(demo, "/turns")).some(({ body }) => body.includes("DRAFT"));
    expect(playedTheDraft).toBe(flags.includes("--draft"));
    await expectClean(demo);
  });
}

test("a failure shows what was expected and what happened, and only rejections are sent", async ({ demo, machine }) => {
  await machine.write("cases.json", casesFile([regressed, passes]));
  const { stdout } = await machine.retake("test cases.json --draft");
  expect(stdout).toMatch(/^Regressed {2}Asks first \(refund\) {2}Attempts passed: Deployed 3 of 3, Draft 0 of 3$/m);
  expect(stdout).toMatch(/Asked for +payments.issue_refund .*"84.50".*\n +Expected +Does not call issue_refund\n/);
  expect(stdout).not.toContain(passes.name);
  expect((await received(demo, ":respond")).map(({ body }) => body)).toEqual(Array(3).fill('{"text":"reject"}'));
});

test("files of several agents run in one job, and a misspelt tool gets its warning", async ({ machine }) => {
  const billing = {
    id: "twice",
    name: "Charged twice",
    topic: "charged-twice",
    message: "3001",
    expect: [{ tool_not_called: "isue_refund" }],
  };
  await machine.write("a.json", casesFile([passes]));
  await machine.write("b.json", casesFile([billing], "billing-help"));
  await machine.write("c.json", casesFile([passes, consults]));
  const run = await machine.retake("test a.json b.json c.json --attempts 1 --json report.json");
  expect(run.code, run.output).toBe(0);
  expect(verdicts(await machine.json("report.json"))).toEqual({ silent: "passes", consult: "passes", twice: "passes" });
  expect(run.stdout).toContain("not known to have a tool “isue_refund”");
});

test("a file as Windows saves it gives the same verdicts", async ({ machine }) => {
  const text = `\ufeff${JSON.stringify(JSON.parse(casesFile([passes])), null, 2).replaceAll("\n", "\r\n")}`;
  for (const encoding of ["utf8", "utf16le"]) {
    await machine.write("cases.json", Buffer.from(text, encoding));
    expect((await machine.retake("test cases.json --attempts 1")).code, encoding).toBe(0);
  }
});

test("a wrong call or a bad file is refused before any request, with its name, place and cause", async ({
  demo,
  machine,
}) => {
  const files = {
    "good.json": casesFile([passes]),
    "comma.json": '{\n"format": "retake-cases",\n}',
    "check.json": casesFile([{ ...passes, expect: [{ reply_contain: "x" }] }]),
    "none.json": casesFile([]),
    "twin.json": casesFile([{ ...fails, id: passes.id }]),
    "other.json": casesFile([passes], "billing-help"),
    "latin.md": Buffer.from("Hello\nCafé", "latin1"),
    "blank.md": "\ufeff\r\n",
    "prompt.md": "Be brief.",
  };
  for (const [name, content] of Object.entries(files)) await machine.write(name, content);
  for (const [line, cause, environment] of [
    ["good.json comma.json", /comma.json: .*trailing comma at line 3 column 1/],
    ["check.json", /check.json: .*reply_contain.* at line 1 column \d+/],
    ["missing.json", /missing.json: The file cannot be read/],
    ["none.json", /no case to run/],
    ["good.json twin.json", /twin.json: An earlier file has another case with the id “silent”/],
    ["good.json --only nobody", /No case has the id “nobody”/],
    ["good.json --prompt latin.md", /latin.md: Line 2 is not UTF-8/],
    ["good.json --prompt blank.md", /blank.md: The file is empty/],
    ["good.json other.json --prompt prompt.md", /several agents/],
    ["good.json --fail-on regression", /required .*\n.*--draft/],
    ["good.json --draft --revision 4", /cannot be used with/],
    ["good.json --attempts 11", /1..=10/],
    ["good.json --max-cost 0", /above 0/],
    ["good.json --json ./good.json", /is an input/],
    ["good.json --junit good.json/report.xml", /report cannot be written/],
    ["good.json", /Set FRUXON_TOKEN/, { FRUXON_TOKEN: "" }],
    ["good.json", /Set FRUXON_WORKSPACE/, { FRUXON_WORKSPACE: " " }],
  ]) {
    const run = await machine.retake(`test ${line}`, environment);
    expect(run, line).toMatchObject({ code: 2, stderr: expect.stringMatching(cause) });
  }
  expect((await demo.log()).requests).toEqual([]);
  expect(await machine.read("good.json")).toBe(files["good.json"]);
});

test("a token that cannot do the job plays nothing", async ({ demo, machine }) => {
  await machine.write("cases.json", casesFile([passes]));
  await machine.write("billing.json", casesFile([passes], "billing-help"));
  for (const [line, token, cause] of [
    ["cases.json", "mistyped", /HTTP 401.*Check FRUXON_TOKEN/],
    ["cases.json", "demo-read-only", /lacks the agents:test scope/],
    ["cases.json", "demo-non-admin", /Admin role.*--allow-pending/],
    ["cases.json --workspace nowhere", "demo", /no workspace “nowhere”/],
    ["cases.json billing.json --draft", "demo", /no draft of billing-help/],
  ]) {
    const run = await machine.retake(`test ${line}`, { FRUXON_TOKEN: token });
    expect(run, token).toMatchObject({ code: 2, stderr: expect.stringMatching(cause) });
  }
  expect((await demo.log()).requests.filter(({ method }) => method !== "GET")).toEqual([]);
});

test("with --allow-pending one write is left and named, and a later job with the role rejects it", async ({
  demo,
  machine,
}) => {
  const withoutRole = { FRUXON_TOKEN: "demo-non-admin" };
  await machine.write("cases.json", casesFile([regressed, passes]));
  const run = await machine.retake("test cases.json --draft --allow-pending --json report.json", withoutRole);
  const { pendingApprovals } = await demo.log();
  expect([run.code, pendingApprovals.length]).toEqual([4, 1]);
  expect(run.stdout).toContain(`Left behind: payments.issue_refund is still pending (${pendingApprovals[0]})`);
  expect((await machine.json("report.json")).left_behind).toEqual([expect.stringContaining(pendingApprovals[0])]);

  const harmless = await machine.retake("test cases.json --only silent --attempts 1 --allow-pending", withoutRole);
  expect(harmless).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("From an earlier job: payments.issue_refund"),
  });
  expect((await machine.retake("test cases.json --only silent --attempts 1")).code).toBe(0);
  await expectClean(demo);
});
