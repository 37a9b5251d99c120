import { expect, inspect, test } from "../site.js";

// The server inherits this, so its jobs fail at once, and download nothing.
test.beforeAll(() => (process.env.EARWITNESS_MODEL = "no-such-folder"));

test.afterAll(() => delete process.env.EARWITNESS_MODEL);

test.use({ expectedErrors: /status of 400/ });

test("a librarian starts a job, and is told why it failed", async ({ page, site }) => {
  await site.signIn(page, "librarian");
  await page.getByRole("link", { name: "Transcribe", exact: true }).click();
  await page.getByLabel("Layer to fill").fill("reference");
  await page.getByLabel("Names to expect").fill("Thibodeaux\n</textarea>Okerlund");
  await page.getByRole("button", { name: "Transcribe" }).click();
  await expect(page.getByRole("alert")).toContainText("choose another name");
  await expect(page.getByLabel("Names to expect")).toHaveValue("Thibodeaux\n</textarea>Okerlund");

  await page.getByLabel("Layer to fill").fill("parakeet");
  await page.getByRole("button", { name: "Transcribe" }).click();
  await expect(page.getByText("0 of 10 recordings transcribed.")).toBeVisible();
  // The page reloads itself until the job ends.
  await expect(page.getByRole("alert")).toContainText("is not a usable Parakeet model", { timeout: 20_000 });
  await inspect(page, "job");

  await page.getByRole("main").getByRole("link", { name: "Transcribe" }).click();
  await expect(page.getByRole("row", { name: /Job 1/ })).toContainText("Failed");
  await inspect(page, "jobs");
});
