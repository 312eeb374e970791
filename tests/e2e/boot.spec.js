import { expectStarted } from "./support/app.js";
import { expect, test } from "./support/fixtures.js";
import { guardContext } from "./support/guard.js";
import { startStatic } from "./support/static.js";

const WASM = /\/retake_bg\.wasm/;
const SCRIPT = /\/retake\.js/;

test("a placeholder shows until the wasm arrives", async ({ page }) => {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(WASM, (route) => released.then(() => route.continue()));

  await page.goto("/", { waitUntil: "commit" });
  await expect(page.getByRole("heading", { name: "Retake" })).toBeVisible();
  await expect(page.getByRole("status")).toHaveText("Loading…");
  await expect(page.getByText("has not started")).toHaveCount(0);

  release();
  await expectStarted(page);
});

const failures = [
  ["the wasm is blocked", WASM, (route) => route.abort(), "could not be fetched"],
  ["the wasm is missing", WASM, (route) => route.fulfill({ status: 404 }), "answered 404"],
  ["the wasm is a web page", WASM, (route) => route.fulfill({ contentType: "text/html", body: "<p>" }), "WebAssembly"],
  ["the script is blocked", SCRIPT, (route) => route.abort(), SCRIPT],
];

for (const [name, file, answer, cause] of failures) {
  test(`when ${name}, the page says so and Reload recovers`, async ({ page, guard }) => {
    guard.expectFailedRequests(file);
    await page.route(file, answer);
    await page.goto("/");

    const alert = page.getByRole("alert");
    await expect(alert.getByRole("heading")).toHaveText("Retake could not load");
    await expect(alert).toContainText(cause);
    await expect(page.getByRole("status")).toHaveCount(0);

    await page.unroute(file);
    await alert.getByRole("button", { name: "Reload" }).click();
    await expectStarted(page);
  });
}

const staleCases = [
  ["all its files are", /\/app-\w+\//],
  ["only its boot script is", /\/boot\.js/],
];

for (const [name, files] of staleCases) {
  test(`a stale page asks for a reload when ${name} gone`, async ({ page, guard }) => {
    guard.expectFailedRequests(files);
    await page.route(files, (route) => route.fulfill({ status: 404 }));
    await page.goto("/");
    // The stylesheet holds the message back for a few seconds, with an animation.
    await page.evaluate(() => document.getAnimations().forEach((animation) => animation.finish()));

    await expect(page.getByRole("alert")).toContainText("Retake has not started. Reload the page.");
    await expect(page.getByText("Loading…")).toHaveCount(0);

    await page.unroute(files);
    await page.reload();
    await expectStarted(page);
  });
}

test("a panic replaces the page with its first message, as text", async ({ page }) => {
  await page.goto("/");
  await expectStarted(page);

  await page.evaluate(() => {
    for (const detail of ["no row <b>7</b>", "unreachable"]) {
      window.dispatchEvent(new CustomEvent("retake:panic", { detail }));
    }
  });

  const alert = page.getByRole("alert");
  await expect(alert).toContainText("no row <b>7</b>");
  await expect(alert).toContainText("An open fork is kept");
  await expect(page.getByRole("button")).toHaveText(["Reload"]);
});

test("the same build starts under a sub-path, and fetches each file once", async ({ page, own }) => {
  const site = await own(startStatic({ path: "/tools/retake/", config: { apiBase: "/" } }));
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));

  await page.goto(site.url);
  await expectStarted(page);

  expect(requests.filter((url) => !url.startsWith(site.url))).toEqual([]);
  expect(requests.filter((url) => WASM.test(url))).toHaveLength(1);
  expect(requests.filter((url) => SCRIPT.test(url))).toHaveLength(1);
});

test("the page's own policy stops an inline script, and the guard notices", async ({ browser, demo }) => {
  // A context of its own, because the usual guard would fail this test.
  const context = await browser.newContext();
  const guard = await guardContext(context);
  const page = await context.newPage();
  await page.goto(demo.url);

  const ran = await page.evaluate(() => {
    document.head.append(Object.assign(document.createElement("script"), { text: "window.ran = true" }));
    return window.ran;
  });

  expect(ran).toBeUndefined();
  await expect.poll(guard.problems).toContainEqual(expect.stringContaining("Policy violation: script-src"));
  await context.close();
});
