// Jumping a journey's clock, without making a download in the background look stalled.

import { expect } from "@playwright/test";

const downloads = new WeakMap();

export function watchDownloads(context) {
  const underWay = new Set();
  downloads.set(context, underWay);
  context.on("request", (request) => request.url().endsWith(".wasm") && underWay.add(request));
  for (const end of ["requestfinished", "requestfailed"]) context.on(end, (request) => underWay.delete(request));
}

export async function jumpClock(page, by) {
  const underWay = () => downloads.get(page.context()).size;
  await expect.poll(underWay, { message: "downloads under way", intervals: [50] }).toBe(0);
  await page.clock.fastForward(by);
}
