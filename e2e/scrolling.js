// Part of bench/reading, and here because Playwright is: times the frames of a transcript's page while it plays.
import { chromium } from "@playwright/test";
import config from "./playwright.config.js";

const browser = await chromium.launch(config.use.launchOptions);
const page = await browser.newPage({ viewport: { width: 1280, height: 860 } });
const started = Date.now();
await page.goto(`${process.argv[2]}?t=5400`);
await page.locator(".now").waitFor();
console.log(`Playing, with its word marked, after ${Date.now() - started} ms`);

for (const [name, pixels] of [["Following the voice", 0], ["Scrolling 40 pixels a frame", 40]]) {
  if (pixels) await page.mouse.wheel(0, 1);
  const frames = await page.evaluate(async (pixels) => {
    const times = [];
    for (let last = await new Promise(requestAnimationFrame); times.length < 600; last += times.at(-1)) {
      scrollBy(0, pixels);
      times.push((await new Promise(requestAnimationFrame)) - last);
    }
    if (document.querySelector(".player audio").paused) throw new Error("it has stopped playing");
    return times.toSorted((a, b) => a - b);
  }, pixels);
  const late = frames.filter((time) => time > 25).length;
  console.log(`${name}: median frame ${frames[300].toFixed(1)} ms, worst ${frames.at(-1).toFixed(0)} ms, ${late} of 600 late`);
}
await browser.close();
