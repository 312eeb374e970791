import AxeBuilder from "@axe-core/playwright";

/** What axe finds on the page, as a line for each element. `runOnly` lists tags or rules, in place of the default. */
export async function accessibilityFaults(page, runOnly) {
  // Describing each element that passes takes axe long, and so does the extra tab that it opens for frames.
  const axe = new AxeBuilder({ page }).options({ runOnly, resultTypes: ["violations"] }).setLegacyMode();
  const { violations } = await axe.analyze();
  return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}
