// The reliability charts are canvases, so journeys reach them by position and by what is drawn.

import { expect } from "@playwright/test";

/** The part of a chart that takes the pointer and the keys. */
export const plot = (page, title = "Runs and errors") => page.getByRole("application", { name: `${title} over time` });

export const canvas = (page, title = "Runs and errors") => page.getByRole("img", { name: `${title} chart` });

/** The middle of one of `count` equal buckets, relative to the plot. */
export async function bucketPosition(area, index, count) {
  const { width, height } = await area.boundingBox();
  return { x: ((index + 0.5) / count) * width, y: height / 2 };
}

/** Counts redraws, each of which begins by clearing its canvas. Call it before the page opens. */
export async function countRedraws(page) {
  await page.addInitScript(() => {
    const { clearRect } = CanvasRenderingContext2D.prototype;
    window.redraws = 0;
    CanvasRenderingContext2D.prototype.clearRect = function (...area) {
      window.redraws += 1;
      clearRect.apply(this, area);
    };
  });
  return () => page.evaluate(() => window.redraws);
}

/** How many pixels have a series' colour, between two shares of the plot's width. */
export function inkedPixels(page, title, { series, from = 0, to = 1 }) {
  return canvas(page, title).evaluate(
    (element, { series, from, to }) => {
      const colour = getComputedStyle(element).getPropertyValue(`--series-${series}`).match(/\d+/g).map(Number);
      const own = element.getBoundingClientRect();
      const area = element.parentElement.querySelector("[role=application]").getBoundingClientRect();
      const column = (share) => Math.round((area.left - own.left + share * area.width) * devicePixelRatio);
      // Reading a canvas often makes the browser draw it another way, so this reads a copy.
      const copy = new OffscreenCanvas(element.width, element.height).getContext("2d");
      copy.drawImage(element, 0, 0);
      const { data } = copy.getImageData(column(from), 0, column(to) - column(from), element.height);
      let count = 0;
      for (let at = 0; at < data.length; at += 4) {
        if (data[at + 3] > 100 && colour.every((value, channel) => Math.abs(data[at + channel] - value) < 8)) count++;
      }
      return count;
    },
    { series, from, to },
  );
}

/** Waits until a chart shows its first series in the current theme's colour. */
export async function expectDrawn(page, title = "Duration") {
  await expect.poll(() => inkedPixels(page, title, { series: 0 })).toBeGreaterThan(0);
}
