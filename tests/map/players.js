// Finding a player, and seeing what they did.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { eventually, open } from "./browser.js";
import { block, folder, level, serve, TOWN } from "./daemon.js";

const FIELD = block([-60, -1, -60], [60, 0, 60]);
const RING = "#ffd400";

async function cheat(call, id, times = 1) {
  for (let i = 0; i < times; i++) {
    const { seq, epoch, position: [x, y, z] } = await call("body.get", { id });
    await call("move", { rows: [[id, seq + 1, epoch, 50, x + 9, y, z]] });
  }
}

test("a body is followed between storeys and on to a vehicle, and its leaving is told", async (t) => {
  const { url, call } = await serve(t, [TOWN]);
  await call("body.spawn", { id: 7, position: [22, -3, 11] });
  await call("vehicle.add", { id: 2, model: "ferry", position: [20, 0, 32] });
  const map = await open(t, `${url}?world=demo&body=7`);
  const isOn = (storey, floor) => eventually(async () => {
    const names = await map.rightward(24);
    assert.deepEqual([await map.storey(), names[0], names.includes(RING), names.at(-1)], [storey, "body", true, floor]);
  });
  await isOn(-1, "room");
  await call("body.teleport", { id: 7, position: [22, 3, 11] });
  await isOn(1, "room");
  await call("body.teleport", { id: 7, position: [-1, 0, 3], parent: 2 });
  await map.says("#state", /riding 2/);
  await call("vehicle.move", { id: 2, position: [30, 0, 32] });
  await map.says("#state", /29\.00, 0\.00, 35\.00/);
  await isOn(0, "room");
  await call("body.remove", { id: 7 });
  await map.says("#absence", /Body 7 has left/);
});

test("a correction is told in words, and not of the next body with that id", async (t) => {
  const { url, call, get } = await serve(t, [level(FIELD)]);
  await call("body.spawn", { id: 7, position: [0, 0, 0] });
  await cheat(call, 7);
  const [{ explanation, time }] = (await get("corrections?id=7")).corrections;
  const map = await open(t, `${url}?world=demo&body=7`);
  await eventually(async () => {
    const told = await map.text("#corrections");
    assert.ok(told.includes(explanation) && told.includes(time.slice(11, 19)), told);
  });
  await call("body.remove", { id: 7 });
  await map.says("#absence", /has left/);
  await map.says("#corrections", /Claimed 9\.00 m/);
  await call("body.spawn", { id: 7, position: [0, 0, 0] });
  await map.says("#formers", /earlier bodies/);
  await map.says("#corrections", /^$/);
});

test("the list holds still under the pointer and the keyboard", async (t) => {
  const { url, call } = await serve(t, [level(FIELD)]);
  for (const id of [1, 2, 3]) await call("body.spawn", { id, position: [0, 0, 3 * id] });
  await cheat(call, 1);
  const map = await open(t, url);
  const { keyboard, mouse } = map.page;
  await map.says("#suspects", /^Body 1\s+3.0\s+Body 2\s+0.0\s+Body 3/);
  await eventually(() => map.page.hover("#suspects a"));
  await cheat(call, 3, 2);
  await map.says("#suspects", /Body 3\s+6.0/);
  await sleep(2500);
  await mouse.down();
  await mouse.up();
  await map.says("#title", /Body 1/);

  const focused = () => map.page.evaluate(() => document.activeElement.textContent);
  await keyboard.press("Tab");
  await mouse.move(0, 0);
  await cheat(call, 2, 3);
  await map.says("#suspects", /Body 2\s+9.0/);
  assert.match(await focused(), /Body 2/);
  await keyboard.press("Enter");
  await map.says("#title", /Body 2/);
  await keyboard.type("/99\n");
  await map.says("#absence", /No body or vehicle here has the id 99/);
  await map.says("#suspects", /^Body 2\s+9.0\s+Body 3/);
  await keyboard.type("x\n");
  await map.says("#complaint", /not an id/);
});

test("in a crowd of 5,000 the chosen body stands out, also after a reload", async (t) => {
  const { url, spawnAll } = await serve(t, [level(FIELD)]);
  spawnAll(Array.from({ length: 5000 }, (_, id) => ({ id: id + 1, position: [id % 70 * 0.81, 0, Math.floor(id / 70) * 0.81] })));
  const map = await open(t, url);
  await map.says("#counts", /Bodies 5000/);
  await map.page.keyboard.type("/2485\n");
  for (const again of [true, false]) {
    await map.says("#title", /Body 2485/);
    await eventually(async () => assert.ok((await map.rightward(16)).includes(RING)));
    if (again) await map.page.reload();
  }
});

test("a recording plays the claimed way beside the accepted one", async (t) => {
  const { url, call, get } = await serve(t, [level(FIELD), "--record", folder()]);
  await call("body.spawn", { id: 7, position: [0, 0, 0] });
  await call("move", { rows: [1, 2, 3].map((seq) => [7, seq, 0, 50, 0, 0, seq / 5]) });
  await cheat(call, 7);
  await call("body.remove", { id: 7 });
  await eventually(async () => assert.equal((await get("track?id=7&seconds=300")).rows.length, 4));
  const map = await open(t, `${url}?world=demo&body=7`);
  await map.says("#corrections", /Watch/);
  await map.press("#corrections button:last-child");
  await map.says("#row", /row 4\. Claimed 9\.00 m across/);
  await map.says("#status", /Recording, not live/);
  await eventually(async () => assert.ok((await map.rightward(200)).includes("claimed")));
  await map.page.focus("#slider");
  await map.page.keyboard.press("Home");
  await map.says("#row", /row 1\. The game called body\.spawn.*Accepted/);
  await eventually(async () => assert.ok(!(await map.rightward(200)).includes("claimed")));
  await map.page.click("#play");
  await map.says("#row", /row 4/);
  await map.says("#play", /Play/);
  await map.page.click("#later");
  await map.says("#row", /no rows of 7/);
  await map.page.keyboard.press("Escape");
  await map.says("#status", /^Live/);
});
