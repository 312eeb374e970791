import { rewrite } from "./support/api.js";
import { agentRoute, button, enterDemo, message, rowsOf } from "./support/app.js";
import { expect, test } from "./support/fixtures.js";

const MESSAGES = /\/messages\?/;
const find = (page) => page.getByRole("searchbox", { name: "Find in conversation" });
const customer = (content) => ({ role: "USER", author: "PARTICIPANT", content });
const reply = (content) => ({ role: "ASSISTANT", author: "AGENT", content });

/** Opens a conversation of these rows, whose ids count from 1. */
async function openWith(page, rows) {
  const items = rows.map((row, index) => ({ id: String(index + 1), ...row })).toReversed();
  await page.route(MESSAGES, (route) => route.fulfill({ json: { items } }));
  await enterDemo(page, agentRoute("topics/silent"));
  await expect(page.getByRole("article").first()).toBeVisible();
}

test("a customer's turn is shown as it was typed", async ({ page }) => {
  const typed = [
    "The box is 60*45*15 cm, code _B92_",
    "2. blue\n5. green\n+ 31 20 555\n> 80 euro\n# 4\n--\nSent from a phone",
    "[Booking]: K-2291\nC:\\orders\\*.pdf <ida@example.com>  ~5 kg or ~7 kg",
  ];
  await openWith(page, typed.map(customer));
  for (const [index, text] of typed.entries()) {
    expect(
      await message(page, index + 1)
        .getByRole("paragraph")
        .innerText(),
    ).toBe(text);
  }
});

test("a reply loses no word or number, and has a view of its raw text", async ({ page }) => {
  const text = "2. Pack it\n5. Post it\n\n[Booking]: K-2291\n\n**注意：**请, about ~5 kg or ~7 kg";
  await openWith(page, [reply(text)]);
  const row = message(page, 1);
  await expect(row.getByRole("listitem")).toHaveText(["2. Pack it", "5. Post it"]);
  await expect(row.getByRole("paragraph")).toHaveText(["[Booking]: K-2291", "注意：请, about ~5 kg or ~7 kg"]);
  await expect(row.getByRole("strong")).toHaveText("注意：");

  await button(row, "Raw text").click();
  await expect(button(row, "Raw text")).toHaveAttribute("aria-pressed", "true");
  expect(await row.getByRole("paragraph").innerText()).toBe(text);
  await button(row, "Raw text").click();
  await expect(row.getByRole("listitem")).toHaveCount(2);
});

test("a wide table scrolls, and its words stay whole", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  const word = "Donaudampfschifffahrtsgesellschaftskapitän";
  await openWith(page, [reply(`|Item|Carrier|\n|-|-|\n|Waterproof|${word}|`)]);
  const lines = (name) =>
    page.getByRole("cell", { name }).evaluate((cell) => {
      const range = new Range();
      range.selectNodeContents(cell);
      return range.getClientRects().length;
    });
  expect([await lines("Waterproof"), await lines(word)]).toEqual([1, 1]);
  const frame = message(page, 1).getByRole("group", { name: "Table" });
  expect(await frame.evaluate((element) => element.scrollWidth > element.clientWidth)).toBe(true);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

test("the search for an agent ignores accents and the kind of apostrophe", async ({ page }) => {
  await rewrite(page, /\/agents\?/, ({ items }) => (items[0].displayName = "Zoë’s Café"));
  await enterDemo(page);
  await page.getByRole("searchbox", { name: "Search agents" }).fill("zoe's cafe");
  await expect(rowsOf(page, "Agents").getByRole("link")).toHaveText(["Zoë’s Café"]);
});

test("find opens what hides a match, and brings the match itself into view", async ({ page }) => {
  await openWith(page, [
    customer(`${"word ".repeat(1_000_000)}needle 1`),
    reply(`${"A line\n".repeat(4_000)}needle 2`),
    reply(`${"A paragraph\n\n".repeat(200)}needle 3`),
    reply("See [the form](https://example.com/needle)"),
    ...Array.from({ length: 20 }, () => customer("Later")),
  ]);
  await find(page).fill("needle");
  for (const id of [4, 3, 2, 1, 4]) {
    await expect(message(page, id).getByRole("mark")).toBeInViewport({ ratio: 1 });
    await find(page).press("Enter");
  }
});
