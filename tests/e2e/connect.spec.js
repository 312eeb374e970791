import { readFileSync } from "node:fs";
import { join } from "node:path";
import { requestsFor } from "./support/api.js";
import { agentRoute, button, connect, enterDemo, goTo, heading, link, message } from "./support/app.js";
import { expect, test } from "./support/fixtures.js";
import { dist } from "./support/paths.js";

const stored = (page) =>
  page.evaluate(() => ({ tab: JSON.stringify(sessionStorage), device: JSON.stringify(localStorage) }));

test("a pasted workspace and token are accepted with what surrounds them", async ({ page }) => {
  await page.goto("/");
  for (const token of ["  demo  ", "demo\r\n", "Bearer demo", " bearer  demo\u200b"]) {
    await connect(page, { workspace: "  demo ", token });
    await expect(heading(page, "Agents")).toBeVisible();
    await expect(page).toHaveURL(/#\/demo\/agents$/);
    await button(page, "Disconnect").click();
  }
});

test("unusable input is refused with its cause, and what was typed stays", async ({ page, demo, guard }) => {
  guard.expectFailedRequests("/auth/health");
  await page.goto("/");
  const alert = page.getByRole("alert");

  for (const [typed, cause] of [
    [{ workspace: " " }, "Enter the workspace"],
    [{ workspace: ".." }, "Enter the workspace"],
    [{ token: "Bearer " }, "Enter a token"],
    [{ token: "dem…" }, "Copy it again in full"],
  ]) {
    await connect(page, typed);
    await expect(alert).toContainText(cause);
  }
  expect(await requestsFor(demo, "/v1")).toEqual([]);

  await connect(page, { workspace: "elsewhere" });
  await expect(alert).toContainText(/HTTP 40[34].*workspace/);
  await connect(page, { token: "mistyped" });
  await expect(alert).toContainText("The token was not accepted");
  await expect(page.getByLabel("Token")).toHaveValue("mistyped");
  expect((await stored(page)).tab).not.toContain("mistyped");

  await page.getByLabel("Token").fill("demo");
  await page.getByLabel("Token").press("Enter");
  await expect(heading(page, "Agents")).toBeVisible();
});

test("the token lives in this tab's storage alone, until Disconnect", async ({ page, context }) => {
  const token = "demo-session-kept-secret";
  const seen = [];
  page.on("request", (request) => seen.push(request.url()));
  page.on("console", (line) => seen.push(line.text()));
  await page.goto("/");
  await connect(page, { token });
  await page.getByLabel("Theme").selectOption("Dark");
  await link(page, "Order support").click();
  await page.reload();
  await expect(button(page, "Export CSV")).toBeVisible();

  const { tab, device } = await stored(page);
  expect(tab).toContain(token);
  expect([device, page.url(), await page.content(), ...seen].join()).not.toContain(token);
  expect(await context.cookies()).toEqual([]);

  await button(page, "Disconnect").click();
  await expect(page.getByLabel("Token")).toHaveValue("");
  await expect(page.getByText("Order support")).toHaveCount(0);
  expect((await stored(page)).tab).not.toContain(token);
  await page.reload();
  await expect(page.getByLabel("Token")).toHaveValue("");
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
});

test("a stored connection that is damaged or expired leads to the form", async ({ page, demo, guard }) => {
  guard.expectFailedRequests("/auth/health");
  await page.goto("/");
  await connect(page, { token: "demo-session-old" });
  await expect(heading(page, "Agents")).toBeVisible();
  // A read that is still on its way would meet the expiry before the reload does.
  await expect(page.getByRole("img", { name: /^Runs per day/ })).toHaveCount(4);

  await demo.expireToken("demo-session-old");
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("has expired");

  await page.evaluate(() => sessionStorage.setItem("retake.connection", '{"version":'));
  await page.reload();
  await connect(page);
  await expect(heading(page, "Agents")).toBeVisible();
});

test("a deep link survives the connect screen, a reload and Back", async ({ page }) => {
  const route = agentRoute("topics/handover?message=1902");
  await page.goto(`/#${route}`);
  await expect(page.getByLabel("Workspace")).toHaveValue("demo");
  await connect(page);
  await expect(message(page, 1902)).toBeInViewport();

  await page.reload();
  await expect(message(page, 1902)).toBeInViewport();

  await link(page, "Reliability").click();
  await expect(button(page, "Export CSV")).toBeVisible();
  await page.goBack();
  await expect(message(page, 1902)).toBeInViewport();
  await expect(page).toHaveURL(`/#${route}`);
});

test("an odd id stays one path segment, or is refused", async ({ page, demo, guard }) => {
  guard.expectFailedRequests("status of 404");
  await enterDemo(page);

  for (const id of ["a/b", "a?b=c", "a#b", "../../agents", "100% שלום"]) {
    const segment = encodeURIComponent(id);
    await goTo(page, agentRoute(`runs/${segment}`));
    await expect
      .poll(() => requestsFor(demo, "executionRecords"))
      .toContain(`/v1/tenants/demo/agents/order-support/executionRecords/${segment}`);
    await expect(page.getByRole("alert")).toContainText("not found");
  }

  for (const route of [agentRoute("runs/.."), agentRoute("runs", "%2E%2E"), agentRoute("settings"), "/demo/x"]) {
    await goTo(page, route);
    await expect(page.getByRole("alert")).toContainText("Page not found");
    await link(page, "Go to the agents").click();
    await expect(heading(page, "Agents")).toBeVisible();
  }
});

test("a link to another workspace asks first, and never gets this one's token", async ({ page, demo }) => {
  await enterDemo(page);
  await goTo(page, "/acme/agents/helper/runs");
  await expect(page.getByRole("alert")).toContainText("It is for “acme”, and you are connected to “demo”");

  await button(page, "Switch workspace").click();
  await expect(page.getByLabel("Workspace")).toHaveValue("acme");
  await expect(page.getByLabel("Token")).toHaveValue("");
  await expect(page).toHaveURL(/#\/acme\/agents\/helper\/runs$/);
  expect(await requestsFor(demo, "acme")).toEqual([]);
});

test.describe("config.json", () => {
  const DEFAULT_API = "https://api.fruxon.com";

  /** Answers for every https host from the demo, so that nothing leaves this machine. Lists what was asked. */
  async function standInForOtherHosts(page, demo) {
    const asked = [];
    await page.route(/^https:/, async (route) => {
      const { href, pathname, search } = new URL(route.request().url());
      asked.push(href);
      const answer = await fetch(demo.url + pathname + search, { headers: { authorization: "Bearer demo" } });
      await route.fulfill({ json: await answer.json(), headers: { "access-control-allow-origin": "*" } });
    });
    return asked;
  }

  const named = '{\r\n  "apiBase": "https://api.example/"\r\n}\r\n';
  const indexPage = () => ({ contentType: "text/html", body: readFileSync(join(dist, "index.html")) });
  const accepted = [
    ["with a byte-order mark, CRLF and a trailing slash", () => ({ body: `\ufeff${named}` }), "https://api.example"],
    ["missing", () => ({ status: 404 }), DEFAULT_API],
    ["answered with index.html", indexPage, DEFAULT_API],
  ];

  for (const [name, answer, api] of accepted) {
    test(`${name}, it leads to ${api} whatever the link says`, async ({ page, demo, guard }) => {
      guard.expectFailedRequests("config.json");
      const asked = await standInForOtherHosts(page, demo);
      await page.route("**/config.json", (route) => route.fulfill(answer()));

      await page.goto("/?apiBase=https://other.example#/demo/nowhere?apiBase=https://other.example");
      await expect(page.getByText(`is sent only to ${api}.`)).toBeVisible();
      await expect(button(page, "Try the demo")).toHaveCount(0);
      await connect(page);

      await expect(button(page, "Disconnect")).toBeVisible();
      expect(asked).toEqual([`${api}/v1/tenants/demo/auth/health`]);
    });
  }

  test("when broken, it is named, and the stored token goes to no other API", async ({ page, demo }) => {
    const asked = await standInForOtherHosts(page, demo);
    await enterDemo(page);

    for (const [body, cause] of [
      ['{"apiBase": "/",}', "config.json is not valid JSON"],
      ["", "config.json is not valid JSON"],
      ['{"apiBase": "api.example"}', "In config.json, apiBase must be an origin"],
      ['{"api_base": "/"}', "must be spelt apiBase"],
    ]) {
      await page.route("**/config.json", (route) => route.fulfill({ body }));
      await page.reload();
      await expect(page.getByRole("alert")).toContainText(cause);
      await expect(page.getByLabel("Token")).toHaveCount(0);
    }

    await page.unroute("**/config.json");
    await button(page, "Try again").click();
    await expect(heading(page, "Agents")).toBeVisible();
    expect(asked).toEqual([]);
  });
});
