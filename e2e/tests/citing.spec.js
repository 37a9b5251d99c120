import { once } from "node:events";
import { createServer } from "node:http";
import { awake, expect, inspect, position, select, test } from "../site.js";

const ADA = "/collections/demo/recordings/ada-quill";

test("a selected passage gets a lasting link and citations, and its player can be put on another site", async ({ page }) => {
  await page.goto(ADA);
  await awake(page);
  await select(page, "taught", "mayor,");
  await page.screenshot({ path: "screenshots/selection.png" });
  await page.getByRole("link", { name: "Cite this passage" }).click();
  await expect(page.locator("blockquote")).toHaveText("Ada Quill: taught the mayor,");
  await expect(page.getByText("Ada Quill, interview by Daniel Ferris, May 16, 1978, Voices of Sallow Bend (fiction), 0:10–0:11, http")).toBeVisible();
  await inspect(page, "cite");
  const frame = await page.getByText("<iframe").innerText();
  await page.locator(".copyable a").click();
  await awake(page);
  await expect(page.locator(".quoted")).toHaveText(["taught", "the", "mayor,"]);
  await expect.poll(() => position(page)).toBeGreaterThan(10.9);

  const host = createServer((_, response) => response.setHeader("content-type", "text/html").end(frame)).listen(0, "localhost");
  await once(host, "listening");
  await page.goto(`http://localhost:${host.address().port}`);
  const player = page.frameLocator("iframe");
  await awake(player);
  await player.getByRole("button", { name: "Play" }).click();
  await expect.poll(() => position(player)).toBeGreaterThan(10.9);
  await page.goto(frame.match(/src="(.*?)"/)[1].replaceAll("&amp;", "&"));
  await inspect(page, "embedded");
  host.close().closeAllConnections();
});

test.describe("without JavaScript, on a phone", () => {
  test.use({ javaScriptEnabled: false, viewport: { width: 390, height: 844 } });

  test("a visitor browses by date, order and subject, and cites a passage by its times", async ({ page }) => {
    await page.goto("/collections/demo");
    await page.getByLabel("Order").selectOption("Newest first");
    await page.getByRole("button", { name: "Apply", exact: true }).click();
    const dates = (await page.locator(".results .facts").allInnerTexts()).flatMap((it) => it.match(/\d{4}-\d\d-\d\d/) ?? []);
    expect([dates.length, dates]).toEqual([10, dates.toSorted().toReversed()]);
    await page.getByRole("navigation", { name: "Timeline" }).getByRole("link", { name: /^1978 to 1979:/ }).click();
    await expect(page.locator(".results > li")).toHaveCount(dates.filter((date) => /^197[89]/.test(date)).length);
    await page.getByRole("link", { name: "School", exact: true }).first().click();
    await page.getByRole("link", { name: /^Ada Quill: / }).click();
    await page.getByRole("link", { name: "Cite or embed" }).click();
    await page.getByLabel("From").fill("0:08");
    await page.getByLabel("To", { exact: true }).fill("0:09");
    await page.getByRole("button", { name: "Cite" }).click();
    await expect(page.locator("blockquote")).toHaveText("Ada Quill: Forty-four years.");
  });
});
