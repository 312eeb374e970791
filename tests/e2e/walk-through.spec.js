// The README's walk-through, word for word: each step presses the controls that the README sets in italics, in its order.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { button, expectLoaded, forkPanel, link } from "./support/app.js";
import { caseRows, finding } from "./support/cases.js";
import { WITH_INCIDENT } from "./support/demo.js";
import { causes } from "./support/failures.js";
import { expect, test } from "./support/fixtures.js";
import { expectLog, radio, side } from "./support/fork.js";
import { root } from "./support/paths.js";
import { changesSent, dialog, editPrompt, watchPanel } from "./support/prompt.js";

test.use({ demoFlags: [WITH_INCIDENT] });

/** Each step's title, the controls that it names, and the texts that it quotes. */
async function readSteps() {
  const section = (await readFile(join(root, "README.md"), "utf8"))
    .split(/^## /m)
    .find((text) => text.startsWith("From failing"));
  const all = (pattern, text) => [...text.matchAll(pattern)].map((match) => match[1].replace(/\s+/g, " "));
  return [...section.matchAll(/^\d\. \*\*(.+?)\.\*\*((?:.|\n {3})+)/gm)].map(([, title, text]) => ({
    title,
    controls: all(/\*([^*]+)\*/g, text),
    quotes: all(/`([^`]+)`/g, text),
  }));
}

test("from failing runs to a tested fix, a deploy and the recovery", async ({ page, demo }) => {
  test.slow();
  const panel = forkPanel(page);
  const passes = (name) => side(page, name).first().locator(".check-count");
  const overviewRow = page.getByRole("row").filter({ hasText: "Repair desk" });
  const control = (name) =>
    name === "Open forks"
      ? page.getByRole("button", { name: /^Open forks/ })
      : button(page, name).or(link(page, name)).or(radio(page, name)).first();

  /** What the reader sees or types after a control, by the step and the control's name. */
  const after = {
    "Find the cause": {
      "Try the demo": () => expect(overviewRow).toContainText("Failing now"),
      "Repair desk": () => expect(page.getByText(/^Errors rose from .* after revision 3/)).toBeVisible(),
      "See the causes": () => expect(causes(page).first()).toContainText("The repair archive"),
    },
    "Replay a failed turn": {
      "Add check": ([phrase]) => panel.getByRole("textbox", { name: "Phrase" }).fill(phrase),
      Send: () => expect(passes("Deployed")).toHaveText("0 of 1"),
    },
    "Mend the prompt": {
      "Edit prompt": async ([start]) => {
        await expect(panel.getByText("No draft yet")).toBeVisible();
        await editPrompt(panel, (prompt) =>
          prompt
            .split("\n")
            .filter((line) => !line.startsWith(start))
            .join("\n"),
        );
      },
      "Save draft": () => expect(panel.getByText("Saved as version 1")).toBeVisible(),
      Send: async () => {
        await expect(passes("Draft")).toHaveText("1 of 1");
        await expect(passes("Deployed")).toHaveText("0 of 1");
      },
    },
    "See what else your edit changes": {
      "Start backtest": () =>
        expect(finding(page)).toHaveText("No changed action was found in 30 turns.", { timeout: 30_000 }),
    },
    "Keep the turn as a test": {
      "Save as case": ([name]) => dialog(page).getByRole("textbox", { name: "Name" }).fill(name),
      "Run all": () => expect(caseRows(page)).toContainText(["Improved"]),
    },
    Deploy: {
      Publish: () => expect(dialog(page)).toContainText("Tested: 1 of 1 case passes"),
      "Publish revision": () => expect(page.getByText("Revision 4 is published and not deployed.")).toBeVisible(),
      "Deploy revision 4": async () => {
        // The README's minute brings 200 runs.
        await expect(watchPanel(page)).toContainText("2 of 200 failed", { timeout: 40_000 });
        await expect(watchPanel(page).getByText("Lower", { exact: true })).toBeVisible();
      },
    },
    "Watch it recover": {
      Agents: () => expect(overviewRow).toContainText("Recovered"),
    },
  };

  const steps = await readSteps();
  expect(steps.map(({ title }) => title)).toEqual(Object.keys(after));
  await page.goto("/");
  for (const { title, controls, quotes } of steps) {
    expect(controls).toEqual(expect.arrayContaining(Object.keys(after[title])));
    await test.step(title, async () => {
      for (const name of controls) {
        await control(name).click();
        await after[title][name]?.(quotes);
      }
      await expectLoaded(page);
    });
  }
  expect(await changesSent(demo)).toEqual(["PUT revisions/3/draft", "POST revisions", "POST revisions/4:deploy"]);
  await expectLog(demo, { writes: 0, pendingApprovals: 0 });
});
