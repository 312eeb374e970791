// Steps that many journeys share.

import { expect } from "@playwright/test";

/** Waits until the app has replaced the placeholder, and not with a boot failure. */
export async function expectStarted(page) {
  await expect(page.locator("#boot")).toHaveCount(0);
  await expect(page.getByRole("button", { name: "Reload", exact: true })).toHaveCount(0);
}

// `scope` is a page, a frame or a locator. Names match exactly, since "Send" is also part of longer ones.
export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const link = (scope, name) => scope.getByRole("link", { name, exact: true });
export const heading = (scope, name) => scope.getByRole("heading", { name, exact: true });
export const select = (scope, name) => scope.getByRole("combobox", { name, exact: true });
export const message = (scope, id) => scope.locator(`article[data-message-id="${id}"]`);
export const forkPanel = (scope) => scope.getByRole("region", { name: "Fork", exact: true });
export const customerMessage = (scope) => forkPanel(scope).getByRole("textbox", { name: "Customer message" });

/** A table's rows, without its header. */
export const rowsOf = (scope, name) => scope.getByRole("table", { name, exact: true }).locator("tbody > tr");

/** One of the labelled figures above the charts or on a run's page: its value, then its details. */
export const figure = (page, label) =>
  page
    .getByRole("term")
    .filter({ hasText: new RegExp(`^${label}$`) })
    .locator("~ dd");

/** The route of one of an agent's pages, such as `runs?status=FAILED`. */
export const agentRoute = (rest, agent = "order-support") => `/demo/agents/${agent}/${rest}`;

/** The query within the page's hash. */
export const routeQuery = (page) => Object.fromEntries(new URLSearchParams(page.url().split("?")[1]));

/** Follows a link within the running app. */
export const goTo = (page, route) => page.evaluate((hash) => void (location.hash = hash), route);

/** Opens a route, and connects with the demo's one click. */
export async function enterDemo(page, route = "/demo/agents") {
  await page.goto(`/#${route}`);
  await button(page, "Try the demo").click();
  await expect(button(page, "Disconnect")).toBeVisible();
}

/** Fills in the connect screen and submits it. */
export async function connect(page, { workspace = "demo", token = "demo" } = {}) {
  await page.getByLabel("Workspace").fill(workspace);
  await page.getByLabel("Token").fill(token);
  await button(page, "Connect").click();
}

/** Forks at a row, and waits until the customer's words can be edited. */
export async function forkAt(scope, id) {
  await button(message(scope, id), "Fork here").click();
  await expect(customerMessage(scope)).not.toHaveValue("");
  return forkPanel(scope);
}

/** Waits until no panel is loading. */
export async function expectLoaded(scope) {
  await expect(scope.getByRole("status", { name: "Loading" })).toHaveCount(0);
}

/** Waits until the browser has painted what has happened so far. */
export const nextPaint = (page) =>
  page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));

export const windowButton = (page) => page.getByRole("button", { name: /^Window:/ });

/** Opens the panel of Window, Filters, Diff or Actions unless it is open, and returns it. */
export async function popover(page, name) {
  const opener = page.locator(".popover > button").filter({ hasText: new RegExp(`^${name}`) });
  if ((await opener.getAttribute("aria-expanded")) === "false") await opener.click();
  return opener.locator("+ .popover-panel");
}

export const chooseWindow = async (page, label) => button(await popover(page, "Window"), label).click();
export const filter = async (page, name) => select(await popover(page, "Filters"), name);
export const setFilter = async (page, name, value) => (await filter(page, name)).selectOption(value);

/** What the agent did at a row: its actions, and the folded line of its other calls. */
export const activity = (scope, id) => scope.locator(`[data-row="${id}"] .turn-activity`);
