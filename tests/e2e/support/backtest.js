// Steps and locators that the backtest's journeys and its benchmark share.

import { button, rowsOf } from "./app.js";

export const changes = (page) => rowsOf(page, "Changes");
export const turnsField = (page) => page.getByRole("spinbutton", { name: "Turns", exact: true });

export async function startBacktest(page, turns) {
  if (turns) await turnsField(page).fill(String(turns));
  await button(page, "Start backtest").click();
}
