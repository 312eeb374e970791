import { holdRequests, requestsFor, rewrite } from "./support/api.js";
import {
  agentRoute,
  button,
  connect,
  customerMessage,
  enterDemo,
  forkAt,
  forkPanel,
  goTo,
  heading,
  link,
  message,
  nextPaint,
  popover,
  rowsOf,
  setFilter,
} from "./support/app.js";
import { expect, test } from "./support/fixtures.js";

const MESSAGES = /\/messages\?/;
const OLDER_MESSAGES = /\/messages\?.*pageToken/;

const topic = (rest) => agentRoute(`topics/${rest}`);
const scroller = (page) => page.getByRole("region", { name: "Messages" });
const shownIds = (page) => page.locator("article").evaluateAll((rows) => rows.map((row) => row.dataset.messageId));
const find = (page) => page.getByRole("searchbox", { name: "Find in conversation" });
const found = (page) => page.getByRole("search");
const direction = (element) => getComputedStyle(element).direction;
const customerRow = (id, content, more) => ({ id: String(id), role: "USER", author: "PARTICIPANT", content, ...more });

test("conversations can be paged, filtered and searched", async ({ page }) => {
  const rows = rowsOf(page, "Conversations");
  await enterDemo(page, agentRoute("topics"));
  await expect(rows.first()).toContainText("Maya Okonkwo");
  await expect(rows).toHaveCount(100);
  await button(page, "Load more").click();
  await expect(rows).toHaveCount(200);

  await setFilter(page, "State", "Abandoned");
  await expect(rows.first()).toContainText("Track a parcel held at customs");
  await expect(rows.filter({ hasNotText: "Abandoned" })).toHaveCount(0);

  await page.getByRole("searchbox", { name: "Search conversations" }).fill("41 days");
  await expect(page.getByText("No conversations match")).toBeVisible();
  await setFilter(page, "State", "Any");
  await link(page, "Return a jacket 41 days after delivery").click();
  await expect(message(page, 1004)).toBeVisible();
  await page.goBack();
  await expect(page.getByRole("searchbox", { name: "Search conversations" })).toHaveValue("41 days");
  await expect(rows).toHaveCount(1);
});

test("sandboxes are hidden unless asked for, even a whole page of them", async ({ page }) => {
  const rows = rowsOf(page, "Conversations");
  await rewrite(page, /\/topics\?pageSize=100$/, ({ items }) => items.forEach((item) => (item.isSandbox = true)));
  await enterDemo(page, agentRoute("topics"));
  await expect(page.getByText(/^100 conversations, from 200 read/)).toBeVisible();
  await expect(rows.filter({ hasText: "Sandbox" })).toHaveCount(0);

  await popover(page, "Filters");
  await page.getByRole("checkbox", { name: "Show sandbox conversations" }).check();
  await expect(rows.filter({ hasText: "Sandbox" })).toHaveCount(100);
});

test("rows say who wrote them, where episodes begin, and why they cannot be forked", async ({ page, demo }) => {
  await enterDemo(page, topic("handover"));
  await expect(message(page, 1913)).toBeInViewport();
  await expect(page.getByText(/^New episode.*The one before went idle/)).toHaveCount(1);
  const authors = { 1902: "Customer", 1903: "Agent", 1905: "Platform", 1906: "Colleague", 1909: "Unknown author" };
  for (const [id, author] of Object.entries(authors)) {
    await expect(message(page, id)).toHaveAccessibleName(`${author} message`);
  }
  await expect(message(page, 1902)).toContainText(/Rafael Monteiro.*\d\d:\d\d UTC/);
  await expect(message(page, 1902).getByRole("paragraph")).toHaveText(/^This is the second time/);

  const fork = button(message(page, 1905), "Fork here");
  await expect(fork).toBeDisabled();
  await fork.press("Enter");
  await expect(message(page, 1905).getByText("The platform wrote this message")).toBeInViewport({ ratio: 1 });
  await fork.press("Escape");
  await expect(message(page, 1905).getByText("The platform wrote this message")).toBeHidden();

  await button(page, "Disconnect").click();
  await connect(page, { token: "demo-read-only" });
  await expect(button(message(page, 1913), "Fork here")).toHaveAccessibleDescription(/needs the agents:test scope/);
  expect(await requestsFor(demo, "forkConversation")).toEqual([]);
});

test("rows come once each and in id order, whatever their times and pages", async ({ page }) => {
  const row = (id, more) => customerRow(id, `Row ${id}`, { createdAt: 1_780_000_000_000, ...more });
  const newest = [row(102, { occurredAt: 1_000_000_000_000 }), row(101, { role: "ORACLE", author: "ROBOT" }), row(100)];
  let pages = 0;
  await page.route(MESSAGES, (route) => {
    pages += 1;
    const items = [newest, [row(100), row(99)], [row(98)]][pages - 1];
    // The third page repeats the second's token, so it is the last.
    return route.fulfill({ json: { items, nextPageToken: pages === 1 ? "first" : "same" } });
  });
  await enterDemo(page, topic("silent"));

  await expect(page.getByText("The conversation begins here")).toBeVisible();
  await expect.poll(() => shownIds(page)).toEqual(["98", "99", "100", "101", "102"]);
  await expect(message(page, 101)).toContainText("Unknown author");
  expect(pages).toBe(3);
});

test("where the API stops paging short of its own total, nothing claims that the rows are all", async ({ page }) => {
  const json = { items: [customerRow(100, "The last row")], nextPageToken: "same", totalCount: 400 };
  await page.route(MESSAGES, (route) => route.fulfill({ json }));
  await enterDemo(page, `${topic("silent")}?message=7`);
  await expect(page.getByText("Older messages are missing")).toBeVisible();
  await page.getByRole("searchbox", { name: "Find in conversation" }).fill("row");
  await expect(page.getByText("Searched the latest 1 of 400 messages")).toBeVisible();
  await expect(page.getByText(/begins here|is not in this conversation|Paging back/)).toHaveCount(0);

  json.items = [customerRow(300, "A much later row")];
  await button(page, "Refresh").click();
  await expect(page.getByText("Messages may be missing above the newest ones")).toBeVisible();
});

test("markup is inert text, and only a web link is a link", async ({ page }) => {
  const fetched = [];
  page.on("request", (request) => fetched.push(request.url()));
  await enterDemo(page, topic("markup"));

  const pasted = message(page, 2101);
  await expect(heading(page, "Ask about a suspicious email with <b>HTML</b> in it")).toBeVisible();
  await expect(pasted).toContainText(`<img src=x onerror="alert('markup')"> <script>alert('markup')</script>`);
  await expect(pasted).toContainText("[Pay the customs fee](javascript:alert('markup'))");
  await expect(pasted).toContainText("![Logo](/p.png?d=secret)");
  await expect(pasted.locator("a, b, img, script")).toHaveCount(0);

  const reply = message(page, 2102);
  await expect(reply.getByRole("strong")).toHaveText("not from us");
  await expect(reply.getByRole("listitem")).toHaveCount(2);
  await expect(reply.locator(".prose a")).toHaveAttribute("href", "https://larkfell.example/help/scams");
  await expect(reply.locator(".prose a")).toHaveAttribute("rel", "noopener noreferrer");
  expect(fetched.filter((url) => /secret|\/x$/.test(url))).toEqual([]);
});

test("right-to-left text reads from the right, and the layout stays", async ({ page }) => {
  await enterDemo(page, topic("languages"));
  expect(await message(page, 2001).getByRole("paragraph").evaluate(direction)).toBe("rtl");
  expect(await message(page, 2005).getByRole("paragraph").evaluate(direction)).toBe("ltr");
  await expect(message(page, 2005)).toContainText("👨‍👩‍👧🏕️🥾🎒");
  const forkEdge = async (id) => (await button(message(page, id), "Fork here").boundingBox()).x;
  expect(await forkEdge(2001)).toBe(await forkEdge(2005));

  await forkAt(page, 2002);
  await expect(customerMessage(page)).toHaveValue("ההזמנה #LF-48098 לא הגיעה!");
  expect(await customerMessage(page).evaluate(direction)).toBe("rtl");
});

test("a row's copied link opens at that row, and a wrong one says so", async ({ page, context, demo }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await enterDemo(page, topic("handover"));
  await button(message(page, 1902), "Copy link").click();
  await expect(button(message(page, 1902), "Copied")).toBeVisible();
  const address = await page.evaluate(() => navigator.clipboard.readText());
  expect(address).toBe(`${demo.url}/#${topic("handover?message=1902")}`);

  await goTo(page, topic("handover?message=1913"));
  await expect(message(page, 1913)).toBeInViewport();
  await page.goto(address);
  await expect(message(page, 1902)).toBeInViewport();

  await goTo(page, topic("handover?message=7"));
  await expect(page.getByRole("alert")).toContainText("Message 7 is not in this conversation");
  await goTo(page, topic("handover?message=last"));
  await expect(page.getByRole("alert")).toContainText("It must be a message's number");
});

test("a huge or deeply nested message is collapsed, with its size", async ({ page }) => {
  const items = [
    customerRow(3, "Still readable"),
    customerRow(2, `${">".repeat(10_000)} deep`, { role: "ASSISTANT", author: "AGENT" }),
    customerRow(1, "word ".repeat(1_000_000)),
  ];
  await page.route(MESSAGES, (route) => route.fulfill({ json: { items } }));
  await enterDemo(page, topic("silent"));

  await expect(message(page, 3)).toContainText("Still readable");
  await expect(message(page, 2)).toContainText(/of 11 kB, as plain text\. It is nested over \d+ levels deep/);
  await expect(message(page, 1)).toContainText("Showing 1 kB of 5.0 MB");
  await button(message(page, 1), "Show more").click();
  await expect(message(page, 1)).toContainText("Showing 100 kB of 5.0 MB");
  await button(message(page, 1), "Collapse").click();
  await expect(message(page, 1)).toContainText("Showing 1 kB of 5.0 MB");
});

test("keys move between rows, find, fork and explain, but not while typing", async ({ page }) => {
  await enterDemo(page, topic("wrong-return-window?message=1002"));
  await expect(message(page, 1002)).toBeVisible();
  for (const [key, id] of [
    ["k", 1001],
    ["k", 1001],
    ["j", 1002],
    ["j", 1003],
  ]) {
    await page.keyboard.press(key);
    await expect(message(page, id)).toBeFocused();
  }

  await page.keyboard.press("?");
  await expect(page.getByRole("dialog", { name: "Keyboard shortcuts" })).toBeVisible();
  await page.keyboard.press("f");
  await page.keyboard.press("Escape");
  await expect(message(page, 1003)).toBeFocused();

  await page.keyboard.press("/");
  await page.keyboard.type("jkf?/");
  await expect(find(page)).toHaveValue("jkf?/");
  await expect(found(page)).toContainText("No matches");
  await expect(forkPanel(page)).toHaveCount(0);

  await message(page, 1004).press("f");
  await expect(customerMessage(page)).toBeFocused();
  await page.keyboard.type("jkf?/");
  await expect(customerMessage(page)).toHaveValue(/jkf\?\//);
});

test.describe("in a long conversation", () => {
  const long = (query = "") => agentRoute(`topics/long${query}`, "billing-help");
  const numbered = (page, number) => message(page, 50_000_000 + number);

  test.describe("of 1,000 rows", () => {
    test.use({ demoFlags: ["--long-topic", "1000"] });

    test("the reader's row holds still while older ones load", async ({ page }) => {
      const { held, release } = await holdRequests(page, OLDER_MESSAGES);
      await enterDemo(page, long());
      await expect(numbered(page, 1000)).toBeInViewport();
      expect(held).toHaveLength(0);

      await scroller(page).evaluate((element) => element.scrollTo(0, 0));
      await expect(numbered(page, 902)).toBeInViewport();
      await expect.poll(() => held.length).toBe(1);
      await nextPaint(page);
      const top = async () => (await numbered(page, 902).boundingBox()).y;
      const before = await top();

      release();
      await expect(numbered(page, 900)).toBeAttached();
      await nextPaint(page);
      expect(Math.abs((await top()) - before)).toBeLessThanOrEqual(2);
    });

    test("a link to an old row pages back with progress, which can be cancelled", async ({ page }) => {
      const { held, release } = await holdRequests(page, OLDER_MESSAGES);
      await enterDemo(page, long("?message=50000051"));
      await expect(page.getByText("Loading back to the linked message: 100 messages loaded of 1,000")).toBeVisible();

      await button(page, "Cancel").click();
      await expect(page.getByText("Paging back")).toHaveCount(0);
      release();
      await find(page).fill("Message");
      await expect(found(page)).toContainText(/Searched the latest [12]00 of 1,000 messages/);
      await expect(numbered(page, 1000)).toBeInViewport();
      expect(held).toHaveLength(1);

      await page.reload();
      await expect(numbered(page, 51)).toBeInViewport();
      await expect(page.getByText("Paging back")).toHaveCount(0);
    });
  });

  test.describe("of 5,000 rows", () => {
    test.use({ demoFlags: ["--long-topic", "5000"] });

    test("find says how far it has searched and loads the rest, and few rows are in the page", async ({ page }) => {
      await enterDemo(page, long());
      await find(page).fill("MESSAGE 495");
      await expect(found(page)).toContainText("1 of 10Searched the latest 100 of 5,000 messages");
      await expect(numbered(page, 4959).getByRole("mark")).toBeInViewport();
      await find(page).press("Enter");
      await expect(found(page)).toContainText("2 of 10");
      await expect(numbered(page, 4958)).toBeInViewport();

      await button(page, "Load the rest").click();
      await expect(found(page)).toContainText("2 of 11Searched all 5,000 messages");
      await expect(numbered(page, 4958)).toBeInViewport();
      await button(page, "Previous match").click();
      await button(page, "Previous match").click();
      await expect(found(page)).toContainText("11 of 11");
      await expect(numbered(page, 495)).toBeInViewport();
      expect((await shownIds(page)).length).toBeLessThanOrEqual(200);

      await scroller(page).press("Home");
      await expect(numbered(page, 1)).toBeInViewport();
      await scroller(page).press("End");
      await expect(numbered(page, 5000)).toBeInViewport();
      expect((await shownIds(page)).length).toBeLessThanOrEqual(200);
    });
  });
});
