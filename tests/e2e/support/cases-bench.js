// A long run of cases in the browser, for the benchmarks.

import { caseRows, cases, casesFile, chooseFile, finding, runAll, timeRun } from "./cases.js";
import { connectedPage, withDemo } from "./measure.js";

const PATIENCE = { timeout: 600_000 };

/** Of the usual kinds, a quarter hold a write, and a quarter a consult. */
export const manyCases = (count, kinds = Object.values(cases)) =>
  Array.from({ length: count }, (_, index) => ({ ...kinds[index % kinds.length], id: `case-${index}` }));

/** Each `measure` has a demo and a page of its own. */
export const withImported = (count, measure, kinds) =>
  withDemo(["--frame-delay-ms", "0"], async (browser, demo) => {
    const { page, devtools } = await connectedPage(browser, demo);
    await page.goto("/#/demo/agents/order-support/cases");
    await chooseFile(page, casesFile(manyCases(count, kinds)));
    await caseRows(page).first().waitFor();
    return measure({ page, devtools, demo });
  });

export async function timeCases(page) {
  const seconds = await timeRun(page, () => runAll(page, 1));
  const sentence = await finding(page).textContent(PATIENCE);
  if (/incomplete|not run|running/.test(sentence)) throw new Error(`The run was not whole: ${sentence}`);
  return seconds;
}
