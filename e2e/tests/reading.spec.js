import path from "node:path";
import { awake, expect, inspect, position, test } from "../site.js";

test("a visitor searches, and a hit plays from where it is said", async ({ page, site }) => {
  await page.goto("/");
  await inspect(page, "home");
  await page.goto(site.browse);
  await inspect(page, "collection");
  await page.getByLabel("Search what is said").fill("ferry");
  await page.getByRole("button", { name: "Search", exact: true }).click();
  await inspect(page, "results");

  await page.getByLabel("Search what is said").fill("beets");
  await page.keyboard.press("Enter");
  await page.getByRole("link", { name: /beets/ }).first().click();
  await awake(page);
  await expect(page.locator("mark.now")).toContainText("beets");
  await page.getByRole("button", { name: "Pause" }).click();
  await expect(page.locator(".now")).toBeInViewport();
  await inspect(page, "recording");
});

test("the transcript seeks on a click and follows the voice", async ({ page, request }) => {
  const found = await (await request.get("/api/v1/search?q=Patience&collection=demo&limit=1")).json();
  const [{ url, hits }] = found.recordings;
  await page.goto(url);
  await awake(page);
  await page.locator(`#w${hits[0].word}`).click();
  await expect.poll(() => position(page)).toBeGreaterThan(hits[0].end);
  expect(await position(page)).toBeLessThan(hits[0].end + 5);
  await expect(page.locator(`#w${hits[0].word} ~ .now`)).toBeVisible();

  await page.getByRole("button", { name: "Pause" }).click();
  await page.getByLabel("Position").fill("120");
  await expect.poll(() => position(page)).toBe(120);
  await expect(page.locator(".now")).toBeInViewport();
});

test.describe("without JavaScript", () => {
  test.use({ javaScriptEnabled: false });

  test("searching, reading and listening work", async ({ page, site }) => {
    await page.goto(site.browse);
    await page.getByLabel("Search the catalogue").fill("teacher");
    await page.keyboard.press("Enter");
    await page.getByRole("link", { name: /^Ada Quill: / }).click();
    await expect(page.locator(".transcript")).toContainText("beets");
    await expect(page.locator("audio[controls]")).toBeVisible();
  });
});

test.describe("when something is missing", () => {
  test.use({ expectedErrors: /status of 40[04]/ });

  test("each page says what to do next", async ({ page, site }) => {
    await page.goto(`${site.browse}?q=zeppelin`);
    await expect(page.getByText("does not prove")).toBeVisible();
    await page.goto("/collections/none");
    await expect(page.getByText('There is no collection "none"')).toBeVisible();
    await inspect(page, "not-found");
    await page.goto("/studies");
    await page.getByLabel("Name").fill("nobody");
    await page.getByLabel("Password").fill("not the password");
    await page.keyboard.press("Enter");
    await expect(page.getByRole("alert")).toContainText("do not match");
    await inspect(page, "sign-in");
  });
});

test("real interviews play", { tag: "@real-data" }, async ({ page, site }) => {
  site.run("import", path.join(process.env.EARWITNESS_REAL_DATA, "interviews"), "--collection", "real");
  site.run("publish", "real");
  const { recordings } = JSON.parse(site.run("search", "the", "--collection", "real", "--json"));
  expect(recordings).toHaveLength(2);
  for (const { url } of recordings) {
    await page.goto(`${url}&t=60`);
    await awake(page);
    await expect.poll(() => position(page)).toBeGreaterThan(60.5);
  }
});
