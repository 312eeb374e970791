// `retake prompt`, `retake backtest`, and the temporary draft of `--prompt` and `--revision`.

import { readApi } from "./support/api.js";
import { button } from "./support/app.js";
import { cases, casesFile } from "./support/cases.js";
import { discardDraft, draftOf, expect, expectClean, test, untilSent, withPromptFile } from "./support/cli-fixtures.js";
import { verdicts } from "./support/cli.js";
import { received } from "./support/fork.js";
import { guardContext } from "./support/guard.js";
import { dialog, editPrompt, openPrompt, saveDraft } from "./support/prompt.js";

const { regressed, passes } = cases;
/** Its turn waits in a slow tool until the journey ends that. */
const slow = { ...passes, id: "slow", topic: "slow-tool", message: "2206", expect: [{ tool_called: "refund" }] };

const promptIn = (payload) => payload.definition.systemPrompt.template;
const saves = async (demo) =>
  (await received(demo, "/draft")).filter(({ method }) => method === "PUT").map(({ body }) => JSON.parse(body));

test("prompt prints the deployed text, a revision's or the draft's, byte for byte", async ({ demo, machine }) => {
  for (const [flag, payload] of [
    ["", await readApi(demo, "agents/order-support/revisions/6")],
    [" --revision 5", await readApi(demo, "agents/order-support/revisions/5")],
    [" --draft", (await draftOf(demo)).headData],
  ]) {
    expect(await machine.retake(`prompt order-support${flag}`)).toMatchObject({
      code: 0,
      stdout: promptIn(payload),
      stderr: "",
    });
  }
  for (const line of ["order-support --revision 99", "billing-help --draft", "nobody"]) {
    expect(await machine.retake(`prompt ${line}`), line).toMatchObject({ code: 2, stdout: "" });
  }
});

test("a prompt file that refunds without asking fails the job, and its draft is removed", async ({ demo, machine }) => {
  const text = await withPromptFile(demo, machine);
  await machine.write("cases.json", casesFile([regressed, passes]));
  const run = await machine.retake("test cases.json --prompt prompt.md --json report.json --markdown report.md");
  expect(run.code, run.output).toBe(1);
  expect(verdicts(await machine.json("report.json"))).toEqual({ refund: "regressed", silent: "passes" });
  expect(await machine.read("report.md")).toContain("The draft is the prompt in `prompt.md`.");
  expect((await saves(demo)).map(promptIn)).toEqual([text]);
  expect(await draftOf(demo)).toBeNull();
  await expectClean(demo);
});

test("the printed prompt, as git on Windows checks it out, is no difference", async ({ demo, machine }) => {
  await discardDraft(demo);
  const { stdout } = await machine.retake("prompt order-support");
  await machine.write("prompt.md", `\ufeff${stdout}\n`.replaceAll("\n", "\r\n"));
  await machine.write("cases.json", casesFile([regressed]));
  const run = await machine.retake("test cases.json --prompt prompt.md --attempts 1");
  expect(run).toMatchObject({ code: 0, stderr: expect.stringContaining("no difference") });
  expect((await saves(demo)).map(promptIn)).toEqual([stdout]);
});

test("--revision plays all of that revision, in a draft on the deployed one", async ({ demo, machine }) => {
  await discardDraft(demo);
  await machine.write("cases.json", casesFile([passes]));
  expect((await machine.retake("test cases.json --revision 5 --attempts 1")).code).toBe(0);
  const { definition } = await readApi(demo, "agents/order-support/revisions/5");
  expect((await saves(demo)).map((payload) => payload.definition)).toEqual([definition]);
  expect(await readApi(demo, "agents/order-support/drafts")).toEqual([]);
  expect(await machine.retake("test cases.json --revision 99")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("no revision 99"),
  });
});

test("a person's draft in the slot is left as it is", async ({ demo, machine }) => {
  await machine.write("cases.json", casesFile([passes]));
  const run = await machine.retake("test cases.json --revision 4");
  expect(run).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Nothing was changed. Test that draft with --draft"),
  });
  expect((await demo.log()).requests.filter(({ method }) => method !== "GET")).toEqual([]);
});

test("a draft that cannot be removed is named, and the next job removes it", async ({ demo, machine }) => {
  await withPromptFile(demo, machine);
  await machine.write("cases.json", casesFile([passes]));
  await demo.addFault({ method: "DELETE", path: "/draft", fault: "server-error" });
  const run = await machine.retake("test cases.json --prompt prompt.md --attempts 1");
  expect(run).toMatchObject({
    code: 4,
    stdout: expect.stringContaining("Left behind: The temporary draft of order-support"),
  });
  await demo.clearFaults();
  expect((await machine.retake("test cases.json --attempts 1")).code).toBe(0);
  expect(await draftOf(demo)).toBeNull();
});

test("the browser labels the draft as CI's. Once a person edits it, the job leaves it to them", async ({
  page,
  context,
  demo,
  machine,
}) => {
  await guardContext(context);
  await withPromptFile(demo, machine);
  await machine.write("cases.json", casesFile([slow]));
  const job = machine.retake("test cases.json --prompt prompt.md --attempts 1");
  await untilSent(demo, "/turns", 2);

  await openPrompt(page, "head=draft");
  await expect(page.getByText("This is CI's draft")).toBeVisible();
  await editPrompt(page);
  await saveDraft(page);
  await expect(page.getByText("This is CI's draft")).toBeHidden();
  await button(page, "Publish").click();
  await expect(dialog(page).getByLabel("Comment")).toHaveValue("");

  await demo.finishSlowTool();
  expect(await job).toMatchObject({ code: 3, stdout: expect.stringContaining("It is theirs now") });
  expect((await machine.retake("test cases.json --prompt prompt.md")).code).toBe(2);
  expect(promptIn((await draftOf(demo)).headData)).toContain("and 60 days for Trail Club members");
});

test("a job whose slot another takes stops, and leaves that draft alone", async ({ demo, machine }) => {
  await withPromptFile(demo, machine);
  await machine.write("cases.json", casesFile([slow]));
  const first = machine.retake("test cases.json --prompt prompt.md --attempts 5");
  await untilSent(demo, "/turns", 4);
  const second = machine.retake("test cases.json --prompt prompt.md --attempts 1");
  await untilSent(demo, "/turns", 6);
  const finishing = setInterval(() => demo.finishRunningTools().catch(() => {}), 100);
  const [stopped, finished] = await Promise.all([first, second]).finally(() => clearInterval(finishing));
  expect(stopped).toMatchObject({ code: 3, stdout: expect.stringContaining("the draft changed") });
  expect(finished.code, finished.output).toBe(0);
  const removals = (await received(demo, "/draft")).filter(({ method }) => method === "DELETE");
  expect(removals, "the journey's own, and the second job's").toHaveLength(2);
  await expectClean(demo);
});

test("a backtest reports each changed turn, and finds none in an unchanged prompt", async ({ demo, machine }) => {
  await withPromptFile(demo, machine);
  const run = await machine.retake(
    "backtest order-support --prompt prompt.md --turns 20 --json report.json --junit report.xml --markdown report.md",
  );
  const { version, runs, turns } = await machine.json("report.json");
  expect([run.code, version, turns.length, runs]).toEqual([1, 1, 20, (await received(demo, "/turns")).length]);
  expect(turns.map(({ change }) => change)).toEqual(expect.arrayContaining(["new_write", "lost_hand_off", "same"]));
  expect(turns[0]).toMatchObject({ topic: expect.any(String), message: expect.stringMatching(/^\d+$/) });
  expect(run.lastLine).toMatch(/^The draft acts differently in \d+ of \d+ turns/);
  expect(await machine.read("report.md")).toContain("## New write: `payments.issue_refund`");
  expect(await machine.read("report.xml")).toContain('<failure message="New write. payments.issue_refund"');

  await machine.write("prompt.md", (await machine.retake("prompt order-support")).stdout);
  const same = await machine.retake("backtest order-support --prompt prompt.md --turns 20");
  expect(same).toMatchObject({ code: 0, lastLine: expect.stringContaining("No changed action was found") });
  expect((await machine.retake("backtest order-support --prompt prompt.md --max-cost 0.05")).code).toBe(3);
  expect(await machine.retake("backtest wholesale-desk --revision 1")).toMatchObject({ code: 2 });
  expect(await draftOf(demo)).toBeNull();
  await expectClean(demo);
});
