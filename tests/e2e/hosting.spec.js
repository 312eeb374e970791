import { agentRoute, button, connect, forkAt, link, message } from "./support/app.js";
import { expectDrawn } from "./support/charts.js";
import { expect, test } from "./support/fixtures.js";
import { startNginx } from "./support/nginx.js";
import { startStatic } from "./support/static.js";

test("the main job works under a sub-path of a plain file server", async ({ page, context, demo, own }) => {
  await demo.halfMendDraft();
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const site = await own(startStatic({ path: "/tools/retake/", config: { apiBase: "/" } }));
  // The page's policy allows no other plain-http origin, so the browser stands in for a proxy.
  await page.route("**/v1/**", (route) => {
    const { pathname, search } = new URL(route.request().url());
    return route.continue({ url: demo.url + pathname + search });
  });
  await page.goto(site.url);
  await connect(page);
  await link(page, "Order support").click();
  await expectDrawn(page);

  await link(page, "Conversations").click();
  await link(page, "Return a jacket 41 days after delivery").click();
  await page.reload();
  await button(message(page, 1004), "Copy link").click();
  await expect
    .poll(() => page.evaluate(() => navigator.clipboard.readText()))
    .toBe(`${site.url}#${agentRoute("topics/wrong-return-window?message=1004")}`);

  const panel = await forkAt(page, 1004);
  await panel.getByRole("radio", { name: "Draft" }).check();
  await button(panel, "Send").click();
  await expect(panel.getByRole("group", { name: "Draft 1" })).toContainText("Good news, Maya");
});

test("a fork streams through nginx, and its write waits for Approve", async ({ page, demo, own }) => {
  const nginx = await own(startNginx({ api: demo.url }));
  await page.goto(`${nginx.url}/#${agentRoute("topics/damaged-refund")}`);
  await connect(page);
  const panel = await forkAt(page, "9007199254740996");
  await button(panel, "Send").click();

  // The server keeps the stream open here, so a buffering proxy would show nothing.
  await expect(panel.getByRole("group", { name: "Held write" })).toContainText("9007199254741997");
  expect((await demo.log()).writes).toEqual([]);

  await button(panel, "Approve").click();
  await expect(panel.getByRole("group", { name: "Deployed 1" })).toContainText("Replied");
  await expect(page.getByText("steps may be missing")).toHaveCount(0);
  expect((await demo.log()).writes).toHaveLength(1);
});
