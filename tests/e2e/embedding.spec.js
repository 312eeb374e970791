// The demo answers as both 127.0.0.1 and localhost, which gives a host page and its frame two sites.

import { requestsFor } from "./support/api.js";
import {
  agentRoute,
  button,
  connect,
  customerMessage,
  forkAt,
  heading,
  link,
  message,
  nextPaint,
} from "./support/app.js";
import { jumpClock } from "./support/clock.js";
import { startDemo } from "./support/demo.js";
import { expect, test } from "./support/fixtures.js";

const AUTH = { type: "retake:auth", workspace: "demo", token: "demo-session-from-host" };
const WAITING = "Waiting for the host page to sign in…";

const appOrigin = (demo) => demo.url.replace("127.0.0.1", "localhost");
const retake = (page) => page.getByTitle("Retake", { exact: true }).contentFrame();
const retakeFrame = (page) => page.mainFrame().childFrames()[0];

/** The example host without its script, so that a test can play the host's part. It notes what it is told. */
async function openSilentHost(page, origin = "") {
  await page.route("**/host/example.js", (route) => route.fulfill({ contentType: "text/javascript", body: "" }));
  await page.goto(`${origin}/host/`);
  await page.evaluate(() => {
    window.heard = [];
    window.addEventListener("message", ({ data }) => window.heard.push(data));
  });
}

const addFrame = (page, src, title = "Retake") =>
  page.evaluate(
    (attributes) => document.querySelector("main").append(Object.assign(document.createElement("iframe"), attributes)),
    { src, title, width: 1000, height: 800 },
  );

/** Posts from a window to Retake's frame, and waits until the frame has had the message. */
async function post(page, sender, data) {
  const frame = retakeFrame(page);
  await frame.evaluate(() => {
    window.delivered = new Promise((resolve) => window.addEventListener("message", () => resolve(), { once: true }));
  });
  const { origin } = new URL(frame.url());
  await sender.evaluate(([data, origin]) => top.frames[0].postMessage(data, origin), [data, origin]);
  await frame.evaluate(() => window.delivered);
  await nextPaint(frame);
}

test("the host signs Retake in, steers it, follows its route and sets its theme", async ({ page, demo }) => {
  const app = retake(page);
  await page.goto(`/host/#${agentRoute("topics/handover?message=1902")}`);
  await expect(message(app, 1902)).toBeInViewport();
  expect(new URL(retakeFrame(page).url()).origin).toBe(appOrigin(demo));
  await expect(app.getByRole("banner")).toHaveCount(0);
  await expect(button(app, "Disconnect")).toHaveCount(0);

  await link(page, "All agents").click();
  await link(app, "Billing help").click();
  await expect(page).toHaveURL(new RegExp(`/host/#${agentRoute("reliability", "billing-help")}\\?`));
  await page.evaluate(() => history.back());
  await expect(heading(app, "Agents")).toBeVisible();
  await expect(page).toHaveURL("/host/#/demo/agents");

  await page.getByLabel("Theme").selectOption("Dark");
  await expect(app.locator("html")).toHaveCSS("color-scheme", "dark");
  await page.getByLabel("Theme").selectOption("Light");
  await expect(app.locator("html")).toHaveCSS("color-scheme", "light");
});

test("an expired token is renewed, the reads are repeated, and the fork stays", async ({ page, demo, guard }) => {
  guard.expectFailedRequests("status of 401");
  const app = retake(page);
  await page.goto(`/host/#${agentRoute("topics/damaged-refund")}`);
  const panel = await forkAt(app, "9007199254740996");
  await customerMessage(app).fill("My own words");
  await button(panel, "Send").click();
  await expect(button(panel, "Approve")).toBeEnabled();

  await button(page, "Expire token").click();
  await expect(page.getByRole("status")).toContainText("Token 1 has expired");
  await link(app, "Runs").click();
  await expect(app.getByRole("table", { name: "Runs" })).toBeVisible();
  await expect(page.getByRole("status")).toHaveText("Gave Retake token 2.");
  await expect(app.getByRole("alert")).toHaveCount(0);

  await button(app, "Show it").click();
  await expect(customerMessage(app)).toHaveValue("My own words");
  await button(panel, "Approve").click();
  await expect(panel.getByRole("group", { name: "Deployed 1" })).toContainText("Replied");
  expect((await demo.log()).writes).toHaveLength(1);
  expect(await requestsFor(demo, "forkConversation")).toHaveLength(1);
});

test("until its parent signs it in, a frame shows nothing and uses no stored token", async ({ page, demo, own }) => {
  // Another port is another origin of the same site, so this frame does see the tab's storage.
  const host = await own(startDemo());
  await page.route("**/config.json", (route) => route.fulfill({ json: { apiBase: "/", embedOrigins: [host.url] } }));
  await page.goto("/#/demo/nowhere");
  await connect(page, { token: "demo-session-stored" });
  await expect(button(page, "Disconnect")).toBeVisible();
  const before = await requestsFor(demo, "/v1");

  const app = retake(page);
  const storage = () => retakeFrame(page).evaluate(() => JSON.stringify([sessionStorage, localStorage]));
  await openSilentHost(page, host.url);
  await addFrame(page, `${demo.url}/#/demo/agents`);
  await expect(app.getByText(WAITING)).toBeVisible();
  expect(await storage()).toContain("demo-session-stored");
  await expect.poll(() => page.evaluate(() => window.heard)).toEqual([{ type: "retake:ready" }]);

  // A sibling has the parent's own allowed origin, so only the window tells them apart.
  await addFrame(page, `${host.url}/host/`, "Sibling");
  await expect(heading(page.getByTitle("Sibling").contentFrame(), "Example host")).toBeVisible();
  await post(page, page.mainFrame().childFrames()[1], AUTH);
  for (const noise of [null, "retake:auth", { type: "retake:later" }]) await post(page, page, noise);
  await expect(app.getByText(WAITING)).toBeVisible();
  await expect(app.getByLabel("Token")).toHaveCount(0);
  expect(await requestsFor(demo, "/v1")).toEqual(before);

  await post(page, page, { ...AUTH, token: 7 });
  await expect(app.getByRole("alert")).toContainText("retake:auth cannot be used");
  await post(page, page, AUTH);
  await expect(link(app, "Order support")).toBeVisible();
  await expect(app.getByRole("alert")).toHaveCount(0);
  expect(await storage()).not.toContain(AUTH.token);
});

test("a parent that embedOrigins does not name is neither heard nor told anything", async ({ page, demo }) => {
  const config = { apiBase: "/", embedOrigins: ["https://console.example"] };
  await page.route("**/config.json", (route) => route.fulfill({ json: config }));
  await openSilentHost(page);
  await addFrame(page, appOrigin(demo));
  const alert = retake(page).getByRole("alert");
  await expect(alert).toContainText("Add its origin to embedOrigins");

  await post(page, page, AUTH);
  await post(page, page, { type: "retake:theme", theme: "dark" });
  await expect(alert).toBeVisible();
  await expect(retake(page).locator("html")).toHaveAttribute("data-theme", "system");
  expect(await requestsFor(demo, "/v1")).toEqual([]);
  expect(await page.evaluate(() => window.heard)).toEqual([]);
});

test("the host script stops after a few bad tokens, keeps early calls, and destroys", async ({ page, demo, guard }) => {
  guard.expectFailedRequests("/auth/health");
  const app = retake(page);
  const downloads = [];
  page.on("request", (request) => request.url().endsWith(".wasm") && downloads.push(request));
  await openSilentHost(page);
  await page.evaluate(
    async ([url, route]) => {
      const { mountRetake } = await import("/embed/retake-host.js");
      Object.assign(window, { token: "refused", reasons: [] });
      const getToken = async (reason) => window.reasons.push(reason) && window.token;
      window.retake = mountRetake({ container: document.querySelector("main"), url, workspace: "demo", getToken });
      window.retake.setTheme("dark");
      window.retake.navigate(route);
    },
    [appOrigin(demo), agentRoute("topics/wrong-return-window")],
  );
  await expect(app.getByRole("alert")).toContainText("The token was not accepted");
  expect(await page.evaluate(() => window.reasons)).toEqual(["ready", "expired", "expired"]);

  await page.evaluate(() => (window.token = "demo"));
  await button(app, "Try again").click();
  await expect(app.locator("html")).toHaveAttribute("data-theme", "dark");
  await demo.addFault({ method: "POST", path: "/turns", fault: "no-answer" });
  await button(await forkAt(app, 1004), "Send").click();
  await expect.poll(async () => (await demo.log()).openStreams).toBe(1);

  // The loader logs an error if its frame goes during a download.
  await expect.poll(() => downloads.some((request) => request.url().includes("pack_workbench"))).toBe(true);
  await Promise.all(downloads.map(async (request) => (await request.response()).finished()));
  await page.evaluate(() => window.retake.destroy());
  await expect(page.locator("iframe")).toHaveCount(0);
  await expect.poll(async () => (await demo.log()).openStreams).toBe(0);
});

/** Mounts Retake with a `getToken` that fails while `window.failing` is set. */
async function mountFlakyHost(page, demo, failing) {
  await openSilentHost(page);
  await page.evaluate(
    async ([url, failing]) => {
      const { mountRetake } = await import("/embed/retake-host.js");
      Object.assign(window, { failing, issued: 0 });
      const getToken = () => (window.failing ? Promise.reject(new Error("Down")) : `demo-session-${++window.issued}`);
      mountRetake({ container: document.querySelector("main"), url, workspace: "demo", getToken, onError() {} });
    },
    [appOrigin(demo), failing],
  );
}

test("when getToken fails, at the start or later, Try again asks the host again", async ({ page, demo, guard }) => {
  guard.expectFailedRequests("status of 401");
  const app = retake(page);
  const signInAlert = app.getByRole("alert").filter({ hasText: "could not get a token" });
  await mountFlakyHost(page, demo, true);
  await expect(signInAlert).toBeVisible();
  await page.evaluate(() => (window.failing = false));
  await button(app, "Try again").click();
  await expect(app.getByRole("img", { name: "Runs per day" })).toHaveCount(4);

  await page.evaluate(() => (window.failing = true));
  await demo.expireToken("demo-session-1");
  await link(app, "Order support").click();
  await expect(signInAlert).toBeVisible();
  const chartsAlert = app.getByRole("alert").filter({ hasText: "Could not load the charts" });
  await expect(chartsAlert).toBeVisible();
  await expect(app.getByText("Enter a valid token")).toHaveCount(0);

  await page.evaluate(() => (window.failing = false));
  await button(chartsAlert, "Try again").click();
  await expect(button(app, "Export CSV")).toBeVisible();
  await expect(app.getByRole("alert")).toHaveCount(0);
});

test("a host that never answers is named, and asked again", async ({ page, demo }) => {
  await page.clock.install();
  await openSilentHost(page);
  await addFrame(page, appOrigin(demo));
  await expect(retake(page).getByText(WAITING)).toBeVisible();
  await jumpClock(page, "00:10");
  await expect(retake(page).getByRole("alert")).toContainText("has not sent a token");
  await button(retake(page), "Try again").click();
  await expect.poll(() => page.evaluate(() => window.heard.at(-1))).toEqual({ type: "retake:auth-expired" });
});

test("a write that met an expired token is offered again, and not repeated", async ({ page, demo, guard }) => {
  guard.expectFailedRequests("status of 401");
  const app = retake(page);
  await page.goto(`/host/#${agentRoute("topics/wrong-return-window")}`);
  const panel = await forkAt(app, 1004);
  await demo.addFault({ method: "POST", path: "/turns", fault: "unauthorized", times: 1 });
  await button(panel, "Send").click();
  await expect(page.getByRole("status")).toHaveText("Gave Retake token 2.");
  await expect(panel.getByRole("alert")).toContainText("HTTP 401");
  expect(await requestsFor(demo, "/turns")).toHaveLength(1);

  await button(panel.getByRole("alert"), "Try again").click();
  await expect(panel).toContainText("Replied");
  expect(await requestsFor(demo, "/turns")).toHaveLength(2);
});

test("Copy link gives the host's own address", async ({ page, context, demo }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.goto(`/host/#${agentRoute("topics/wrong-return-window")}`);
  await button(message(retake(page), 1004), "Copy link").click();
  await expect(button(retake(page), "Copied")).toBeVisible();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect(copied).toBe(`${demo.url}/host/#${agentRoute("topics/wrong-return-window?message=1004")}`);
});

test("each Back undoes one step, in the sidebar or the frame, also after the host reloads", async ({ page }) => {
  const app = retake(page);
  const [health, wrong] = [button(app, "Export CSV"), message(app, 1004)];
  await page.goto("/host/");
  await expect(heading(app, "Agents")).toBeVisible();
  await link(page, "Order support health").click();
  await expect(health).toBeVisible();
  await link(app, "Runs").click();
  await expect(page).toHaveURL(`/host/#${agentRoute("runs?range=30d")}`);
  await link(page, "A wrong answer").click();
  await expect(wrong).toBeVisible();
  await link(page, "A held refund").click();
  await expect(message(app, "9007199254740996")).toBeVisible();

  await page.goBack();
  await expect(wrong).toBeVisible();
  await page.reload();
  await expect(wrong).toBeVisible();
  for (const shown of [app.getByRole("table", { name: "Runs" }), health, heading(app, "Agents")]) {
    await page.goBack();
    await expect(shown).toBeVisible();
  }
});
