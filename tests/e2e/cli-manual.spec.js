// The commands that the README and the manual show, run as they stand there.

import { cp, readFile } from "node:fs/promises";
import { join } from "node:path";
import { cases, casesFile } from "./support/cases.js";
import { expect, expectClean, test, withPromptFile } from "./support/cli-fixtures.js";
import { WITH_INCIDENT } from "./support/demo.js";
import { root } from "./support/paths.js";

async function codeBlock(page, mark) {
  const blocks = (await readFile(join(root, page), "utf8")).split("```").filter((_, index) => index % 2 === 1);
  return blocks.find((block) => block.includes(mark)).replace(/^\w*\n/, "");
}

test.use({ demoFlags: [WITH_INCIDENT] });

test("the README's five lines find the regression", async ({ demo, machine }) => {
  const lines = (await codeBlock("README.md", "retake test")).trim().split("\n");
  expect(lines).toHaveLength(5);
  await cp(join(root, "demo/data"), join(machine.folder, "demo/data"), { recursive: true });
  // The program is built already.
  const script = lines.filter((line) => !line.startsWith("cargo install")).join("\n");
  const run = await machine.shell(script.replace("http://127.0.0.1:8080", demo.url));
  expect(run, run.output).toMatchObject({
    code: 1,
    lastLine: expect.stringContaining("The draft breaks 1 of 2 cases"),
  });
  await expectClean(demo);
});

for (const [mark, report, says] of [
  [".github/workflows", "summary.md", "**Regressed**"],
  [".gitlab-ci.yml", "retake.xml", "<failure"],
  ["retake backtest", "backtest.md", "## New write"],
]) {
  test(`the manual's job with ${mark} fails a prompt that refunds without asking`, async ({ demo, machine }) => {
    await machine.write("prompts/order-support.md", await withPromptFile(demo, machine));
    await machine.write("cases/order-support.json", casesFile([cases.regressed, cases.passes]));
    const [command] = /(exec )?retake (test|backtest) .*/.exec(await codeBlock("docs/ci.md", mark));
    const run = await machine.shell(command, { GITHUB_STEP_SUMMARY: "summary.md" });
    expect(run.code, run.output).toBe(1);
    expect(await machine.read(report)).toContain(says);
    await expectClean(demo);
  });
}
