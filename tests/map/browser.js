// The map in a real browser, seen as a user sees it: by its texts and its pixels.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import puppeteer from "puppeteer-core";

const PATIENCE_MS = 120000;
const OPTIONS = {
  chrome: { executablePath: process.env.CHROMIUM, args: ["--no-sandbox", "--disable-gpu", "--disable-quic"] },
  firefox: { executablePath: process.env.FIREFOX },
};
const pages = new Map();
const faults = [];

// Starting a browser is dear, so the tests share one page of each.
async function pageOf(browser) {
  if (pages.has(browser)) return pages.get(browser);
  const launched = await puppeteer.launch({ browser, timeout: PATIENCE_MS, defaultViewport: { width: 1000, height: 700 }, ...OPTIONS[browser] });
  const [page] = await launched.pages();
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /Content.Security/.test(message.text()) && faults.push(message.text()));
  pages.set(browser, page);
  return page;
}

export const closeBrowsers = () => Promise.all([...pages.values()].map((page) => page.browser().close()));

// Tries until the assertions in it hold.
export async function eventually(check) {
  for (const end = Date.now() + PATIENCE_MS / 2; ; await sleep(100)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}

// The plan shades its colours, so a pixel is named by their proportions.
function nameOf(pixel, key) {
  const distance = ({ rgb }) => {
    const shade = Math.min(1.13, Math.max(0.77, pixel[1] / (rgb[1] || 1)));
    return Math.hypot(...rgb.map((part, i) => Math.min(255, part * shade) - pixel[i]));
  };
  const nearest = key.reduce((a, b) => (distance(b) < distance(a) ? b : a));
  return distance(nearest) < 6 ? nearest.name : `#${Buffer.from(pixel).toString("hex")}`;
}

export async function open(t, url, browser = "chrome") {
  const page = await pageOf(browser);
  t.after(async () => {
    await page.goto("about:blank");
    assert.deepEqual(faults.splice(0), []);
  });
  await page.mouse.move(0, 0);
  await page.goto(url);
  const text = (selector) => page.$eval(selector, (element) => (element.checkVisibility() ? element.innerText : ""));
  const size = () => page.$eval("canvas", (canvas) => [canvas.clientWidth, canvas.clientHeight]);
  const map = {
    page, text, size,
    says: (selector, pattern) => eventually(async () => assert.match(await text(selector), pattern)),
    // On a busy machine the page may be not live for a moment, and hide what it is to press.
    press: (selector) => eventually(() => page.click(selector)),
    storeys: () => page.$$eval("#storey option", (options) => options.map(({ text }) => text)),
    storey: () => page.$eval("#storey", ({ value }) => Number(value)),
    async drawn() {
      await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
      await page.waitForSelector('[data-state="live"] canvas[aria-busy="false"]');
    },
    // Presses Fit, and gives the pixel of each x and z in the plan's frame.
    async fit(plan) {
      await map.drawn();
      await page.click("#fit");
      const [[width, height], [left, top, right, bottom]] = [await size(), plan.sheets[0].frame.map((side) => side / 100)];
      const scale = 0.94 * Math.min(width / (right - left), height / (bottom - top));
      return (x, z) => [width / 2 + (x - (left + right) / 2) * scale, height / 2 + (z - (top + bottom) / 2) * scale];
    },
    // What the page's key calls each of these pixels.
    async names(points) {
      const [key, pixels] = await page.evaluate((places) => {
        const canvas = document.querySelector("canvas");
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        return [
          [...document.querySelectorAll("#key li")].map((item) => ({ name: item.textContent, rgb: item.firstChild.style.background.match(/\d+/g).map(Number) })),
          places.map(([x, y]) => 4 * (Math.floor(y) * canvas.width + Math.floor(x))).map((at) => [...data.subarray(at, at + 3)]),
        ];
      }, points);
      return pixels.map((pixel) => nameOf(pixel, key));
    },
    shows: (points, names) => eventually(async () => assert.deepEqual(await map.names(points), names)),
    // The names along the canvas's middle row, from its middle to the right.
    async rightward(pixels) {
      const [width, height] = await size();
      return map.names(Array.from({ length: pixels }, (_, i) => [width / 2 + i, height / 2]));
    },
    async click([x, y]) {
      const box = await (await page.$("canvas")).boundingBox();
      await page.mouse.click(box.x + x, box.y + y);
    },
  };
  return map;
}
