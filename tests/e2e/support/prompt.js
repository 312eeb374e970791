// Steps and locators that the prompt journeys share.

import { expect } from "@playwright/test";
import { agentRoute, button, connect } from "./app.js";

export const WRONG_RULE = "The return window is 30 days from delivery.";
export const RIGHT_RULE = "The return window is 30 days from delivery, and 60 days for Trail Club members.";

export const promptBox = (scope) => scope.getByRole("textbox", { name: "System prompt", exact: true });
export const dialog = (page) => page.getByRole("dialog");
export const watchPanel = (page) => page.getByRole("region", { name: "Since the last deploy" });

/** Opens the Prompt screen with a query such as `head=draft`. */
export async function openPrompt(page, query = "", { agent, token } = {}) {
  await page.goto(`/#${agentRoute(`prompt?${query}`, agent)}`);
  await connect(page, { token });
  await expect(page.getByRole("heading", { name: /^Customers get revision/ })).toBeVisible();
}

/** Puts `change(text)` in the text box, and returns it. */
export async function editPrompt(scope, change = (text) => text.replace(WRONG_RULE, RIGHT_RULE)) {
  await expect(promptBox(scope)).not.toHaveValue("");
  const text = change(await promptBox(scope).inputValue());
  await promptBox(scope).fill(text);
  return text;
}

export async function saveDraft(scope) {
  await button(scope, "Save draft").click();
  await expect(scope.getByText(/^Saved as version \d+$/)).toBeVisible();
}

/** The requests that could have changed an agent, as `METHOD path below the agent`. A preview saves nothing. */
export async function changesSent(demo) {
  const { requests } = await demo.log();
  const changes = requests.filter(
    ({ method, path }) => method !== "GET" && path.includes("/revisions") && !path.includes(":preview"),
  );
  return changes.map(({ method, path }) => `${method} ${path.slice(path.indexOf("revisions"))}`);
}

/** Calls the API as the console or a colleague would, and returns the answer's text with its digits intact. */
export async function asColleague(demo, method, path, body) {
  const headers = { authorization: "Bearer demo", "content-type": "application/json" };
  const response = await fetch(`${demo.url}/v1/tenants/demo/agents/${path}`, { method, headers, body });
  if (!response.ok) throw new Error(`${method} ${path} answered ${response.status}`);
  return response.text();
}
