// The arena as `make play` runs it, and a browser to play it in.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { atEnd, clientOf } from "../../typescript/test/support.mjs";

export const launch = () => chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-quic", "--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
});

/** Gives the page's address, and the daemon's world. */
export async function play(t, level, ...flags) {
  const script = fileURLToPath(new URL("../play.sh", import.meta.url));
  const child = spawn(script, [process.env.FOOTING_BINARY, level, ...flags], { env: { ...process.env, PORT: "0" }, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  atEnd(t, () => (child.kill(), exited));
  let address;
  for await (const line of createInterface(child.stdout)) {
    address ??= /daemon is at (\S+),/.exec(line)?.[1];
    const url = /Play at (\S+)/.exec(line)?.[1];
    if (url) return { url, world: (await clientOf(t, { address })).world("arena") };
  }
  throw new Error("the arena did not start");
}

/** A player at 150 ms. Without a graphics card frames are dear, so they are small and few. */
export async function join(t, browser, url, { width = 320, height = 200, frameMs = 2000 } = {}) {
  const page = await browser.newPage({ viewport: { width, height } });
  page.setDefaultTimeout(120_000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  atEnd(t, async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.addInitScript((ms) => (globalThis.requestAnimationFrame = (draw) => setTimeout(draw, ms)), frameMs);
  await page.goto(url);
  const count = (name) => page.locator(`#${name}`).evaluate(({ value }) => Number(value));
  await page.waitForFunction(() => globalThis.document.getElementById("accepted").value > 0, null, { polling: 100 });
  await page.locator("#latency").fill("150");
  return { page, count };
}
