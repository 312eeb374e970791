// A release build downloads each screen's code when it is needed.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { cp, mkdtemp, readFile, rename, rm, writeFile } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { SERIES, holdRequests, requestsFor } from "./support/api.js";
import { agentRoute, button, enterDemo, forkAt, forkPanel, goTo, link, message, rowsOf } from "./support/app.js";
import { expectDrawn } from "./support/charts.js";
import { startDemo } from "./support/demo.js";
import { expect, test } from "./support/fixtures.js";
import { buildFolder, dist, root } from "./support/paths.js";

const SCREEN_CODE = /\/pack_\w+\.wasm$/;
const RUNS_CODE = /\/pack_lists\.wasm$/;

test.skip(!existsSync(join(dist, "index.html.br")), "dist/ is a debug build, which is one module");

function recordRequests(page) {
  const urls = [];
  page.on("request", (request) => urls.push(request.url()));
  return (pattern) => urls.filter((url) => pattern.test(url));
}

/** A copy of dist/, on which `deploy` does what a new release does: another folder comes, and the old one goes. */
async function copyOfSite() {
  const site = await mkdtemp(join(tmpdir(), "retake-site-"));
  await cp(dist, site, { recursive: true, filter: (path) => !/index\.html\.(br|gz)$/.test(path) });
  async function deploy(folder) {
    const [old, page] = [buildFolder(site), join(site, "index.html")];
    await writeFile(page, (await readFile(page, "utf8")).replaceAll(old, folder));
    await rename(join(site, old), join(site, folder));
  }
  return { site, deploy, stop: () => rm(site, { recursive: true }) };
}

const brokenDownloads = [
  ["the connection drops", (route) => route.abort()],
  ["the host answers 503", (route) => route.fulfill({ status: 503 })],
  ["a gateway answers with a page", (route) => route.fulfill({ contentType: "text/html", body: "<p>Sign in</p>" })],
];

for (const [name, answer] of brokenDownloads) {
  test(`when ${name}, a screen says so and can be tried again`, async ({ page, guard }) => {
    guard.expectFailedScreens();
    await page.route(SCREEN_CODE, answer);
    await enterDemo(page, agentRoute("runs"));

    const alert = page.getByRole("alert");
    await expect(alert).toContainText("Its code could not be downloaded");
    await expect(button(page, "Reload")).toHaveCount(0);

    await page.unroute(SCREEN_CODE);
    await button(alert, "Try again").click();
    await expect(rowsOf(page, "Runs").first()).toBeVisible();
    await expect(alert).toHaveCount(0);
  });
}

test("after a new deploy, an open tab offers a reload, mixes no builds and keeps its fork", async ({
  page,
  own,
  guard,
}) => {
  guard.expectFailedScreens();
  const { site, deploy } = await own(copyOfSite());
  const demo = await own(startDemo([], site));
  const requested = recordRequests(page);
  // The screen must not have been fetched ahead.
  const { release } = await holdRequests(page, RUNS_CODE);
  await page.goto(`${demo.url}/#${agentRoute("topics/damaged-refund")}`);
  await button(page, "Try the demo").click();
  await button(await forkAt(page, "9007199254740996"), "Send").click();
  const heldWrite = forkPanel(page).getByRole("group", { name: "Held write" });
  await expect(heldWrite).toContainText("9007199254741997");

  await deploy("app-0123456789abcdef");
  release();
  await link(page, "Runs").click();
  const alert = page.getByRole("alert").filter({ hasText: "Retake has been updated" });
  await expect(alert).toBeVisible();
  expect(requested(/app-0123456789abcdef/)).toEqual([]);

  await button(alert, "Reload").click();
  await expect(rowsOf(page, "Runs").first()).toBeVisible();
  expect(requested(/app-0123456789abcdef\/pack_lists/)).toHaveLength(1);

  await goTo(page, agentRoute("topics/damaged-refund"));
  await expect(heldWrite).toContainText("9007199254741997");
  expect((await demo.log()).writes).toEqual([]);
});

test("the likely next screen is fetched only after the charts are painted, and only once", async ({ page }) => {
  const requested = recordRequests(page);
  const { held, release } = await holdRequests(page, SERIES);
  await enterDemo(page, agentRoute("reliability"));
  await expect.poll(() => held.length).toBeGreaterThan(0);
  // This is longer than the app waits before it counts a page as idle.
  await page.waitForTimeout(1_500);
  const packs = requested(SCREEN_CODE).map((url) => url.split("/").at(-1));
  // A chunk is code that it shares with other screens.
  expect(packs.filter((name) => !name.startsWith("pack_chunk"))).toEqual(["pack_reliability.wasm"]);

  release();
  await expectDrawn(page);
  await expect.poll(() => requested(RUNS_CODE)).toHaveLength(1);

  await link(page, "Runs").click();
  await expect(rowsOf(page, "Runs").first()).toBeVisible();
  expect(requested(RUNS_CODE)).toHaveLength(1);
});

const firstCalls = [
  ["the overview", "/demo/agents", "/agents?", (page) => expect(rowsOf(page, "Agents")).toHaveCount(4)],
  ["the charts", agentRoute("reliability"), "reliabilityTimeseries", expectDrawn],
];

for (const [name, route, call, expectShown] of firstCalls) {
  test(`the first call for ${name} does not wait for the screen's code, and is not repeated`, async ({
    page,
    demo,
  }) => {
    const { held, release } = await holdRequests(page, SCREEN_CODE);
    await enterDemo(page, route);
    await expect.poll(() => requestsFor(demo, call)).not.toEqual([]);
    const [first] = await requestsFor(demo, call);
    expect(held).not.toEqual([]);
    await expect(page.getByRole("status", { name: "Loading" }).first()).toBeVisible();

    release();
    await expectShown(page);
    expect(await requestsFor(demo, first)).toHaveLength(1);
  });
}

test("screens load from a host that does not know the type of a .wasm file", async ({ page }) => {
  await page.route(SCREEN_CODE, (route) => {
    const path = join(dist, new URL(route.request().url()).pathname);
    return route.fulfill({ path, contentType: "application/octet-stream" });
  });
  await enterDemo(page, agentRoute("topics/wrong-return-window"));
  await expect(message(page, 1004)).toBeVisible();
});

test("no file names a folder of the machine that built it", () => {
  const folders = [
    root,
    process.env.CARGO_HOME,
    process.env.RUSTUP_HOME,
    `${homedir()}/.`,
    "/registry/src/",
    "/toolchains/",
  ];
  const files = readdirSync(join(dist, buildFolder())).filter((file) => !/\.(br|gz)$/.test(file));
  expect(files).toContain("pack_lists.wasm");
  for (const file of files) {
    const content = readFileSync(join(dist, buildFolder(), file));
    expect(
      folders.filter((folder) => folder && content.includes(folder)),
      file,
    ).toEqual([]);
  }
});
