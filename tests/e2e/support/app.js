import { expect } from "@playwright/test";

/** Waits until the app has replaced the placeholder, and not with a boot failure. */
export async function expectStarted(page) {
  await expect(page.locator("#boot")).toHaveCount(0);
  await expect(page.getByRole("button", { name: "Reload", exact: true })).toHaveCount(0);
}
