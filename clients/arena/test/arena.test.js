// Waits are counted in verdicts, not by the clock, so that a slow machine plays the same game more slowly.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { after, before, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import WebSocket from "ws";
import { atEnd, until } from "../../typescript/test/support.mjs";
import { dice } from "../../typescript/wasm/test/support.mjs";
import { BODY, distance, STEP_MS } from "../dist/rules.js";
import { join, launch, play } from "./support.js";

/** A room of 40 m by 40, with Z up and walls of 8 m. It is in centimetres. */
const ROOM = [0, 800].flatMap((z) => [[-1, -1], [1, -1], [1, 1], [-1, 1]].map(([x, y]) => `v ${2000 * x} ${2000 * y} ${z}\n`)).join("") +
  "f 1 2 3 4\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n";

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

/** The newest player's body, as the daemon has it. */
const playerOf = async (world) => (await world.body.list()).bodies.at(-1);

async function watch(world) {
  const { id } = await playerOf(world);
  const seen = { places: [], corrections: [], movers: new Set() };
  const stream = await world.subscribe();
  stream.on("event", (event) => event.type === "correction" && seen.corrections.push(event));
  stream.on("positions", ({ rows, reset }) => {
    for (const row of rows) {
      if (row.id === id) seen.places.push(row.position);
      else if (!reset && !row.rotation) seen.movers.add(row.id);
    }
  });
  return seen;
}

async function playRoom(t) {
  const folder = mkdtempSync(`${tmpdir()}/footing-`);
  atEnd(t, () => rmSync(folder, { recursive: true }));
  writeFileSync(`${folder}/salle à manger.obj`, ROOM);
  return play(t, `${folder}/salle à manger.obj`, "--up", "z", "--scale", "0.01");
}

describe("the arena at 150 ms", { concurrency: true }, () => {
  test("a minute of honest play in the town has no correction", async (t) => {
    const { url, world } = await play(t, "configs/demo.json");
    const { page, count } = await join(t, browser, url);
    const seen = await watch(world);
    const between = dice(7);
    const last = (await count("accepted")) + 60_000 / STEP_MS;
    while ((await count("accepted")) < last && !seen.corrections.length) {
      const keys = [["w"], ["w", "a"], ["s", "d"], ["s"], ["a"], ["d"]][Math.floor(between(0, 6))].concat(between(0, 1) < 0.4 ? ["Space"] : []);
      for (const key of keys) await page.keyboard.down(key);
      await sleep(between(500, 3000));
      for (const key of keys) await page.keyboard.up(key);
    }
    assert.deepEqual([seen.corrections, await count("corrected")], [[], 0]);
    const walked = seen.places.slice(1).reduce((sum, place, index) => sum + distance(place, seen.places[index]), 0);
    assert.ok(walked > 50, `the player went ${walked} m`);
    assert.equal(seen.movers.size, 5, "every bot moves");
    assert.match(await page.locator("#scores").innerText(), /Bot \d: [1-9][^]*You|You[^]*Bot \d: [1-9]/);
    t.diagnostic(`${await count("accepted")} claims accepted, over ${Math.round(walked)} m`);
  });

  test("each hack is stopped and explained, and honest play goes on after it", async (t) => {
    const { url, world } = await playRoom(t);
    const { page, count } = await join(t, browser, url);
    const { id } = await playerOf(world);
    const accepts = async (more) => {
      const least = (await count("accepted")) + more;
      await until(async () => (await count("accepted")) >= least);
    };

    /** Cheats until the page has explained that, five corrections on. Gives what the daemon saw. */
    async function cheat(key, position, explanation) {
      await world.body.teleport({ id, position });
      await accepts(30);
      const [seen, from, before] = [await watch(world), await playerOf(world), await count("corrected")];
      await page.keyboard.press(key);
      await page.keyboard.down("w");
      await until(async () => (await count("corrected")) >= before + 5 && explanation.test(await page.locator("#log").innerText()));
      await page.keyboard.press(key);
      await page.keyboard.up("w");
      await accepts(60);
      return { ...seen, from, to: await playerOf(world) };
    }

    const ran = await cheat("1", [0, 0, 0], /too fast\s+You ran [\d.]+ m further than your speed allows/);
    const [first] = ran.corrections;
    const allowed = BODY.speed * (1.015 * (first.seq - ran.from.seq) * STEP_MS / 1000 + 0.25);
    assert.ok(first.rule === "speed" && distance(first.position, [0, 0, 0]) <= allowed);
    assert.ok(distance(first.claimed, [0, 0, 0]) > distance(first.position, [0, 0, 0]));

    const flown = await cheat("2", [0, 0, 0], /too high\s+You were [\d.]+ m higher than a jump could take you/);
    const highest = Math.max(...flown.places.map(([, , z]) => z));
    assert.ok(highest > 0.3 && highest < 3, `it got ${highest} m up`);

    const wall = ran.to.position.map((at, axis) => (axis < 2 && Math.abs(at) > 1 ? Math.sign(at) * 18 : 0));
    const pushed = await cheat("3", wall, /wall\s+You went [\d.]+ m into a wall/);
    const furthest = Math.max(...pushed.places.flat().map(Math.abs));
    assert.ok(furthest > 19 && furthest < 20, `it got ${furthest} m from the middle`);

    const corrected = await count("corrected");
    await page.keyboard.down("s");
    await accepts(60);
    assert.equal(await count("corrected"), corrected);
  });

  test("players see each other come and go, and junk harms nobody", async (t) => {
    const { url, world } = await playRoom(t);
    const sit = async () => {
      const [socket, heard] = [new WebSocket(url.replace("http", "ws")), []];
      atEnd(t, () => socket.terminate());
      socket.on("message", (text) => heard.push(JSON.parse(text)));
      await until(() => heard.length);
      return { socket, heard, id: heard[0].id };
    };
    const [stayer, leaver] = [await sit(), await sit()];
    await until(() => stayer.heard.some(({ rows }) => rows?.some(({ id }) => id === leaver.id)));
    for (const junk of ["null", "[1]", '[1,0,"x",0,0,0]', "[1,0,1e300,0,0,0]", "[1.5,0,0,0,0,7]", "{"]) leaver.socket.send(junk);
    assert.equal((await once(leaver.socket, "close"))[0], 1007);
    await until(() => stayer.heard.some(({ gone }) => gone?.includes(leaver.id)));
    assert.equal((await playerOf(world)).id, stayer.id);
    for (const path of ["game/..%2Fpackage.json", "three/", "package.json"]) assert.equal((await fetch(url + path)).status, 404);
  });
});
