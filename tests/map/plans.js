// What is drawn, against what the admin API says.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { eventually, open } from "./browser.js";
import { block, folder, level, serve, TOWN } from "./daemon.js";

// Three floors with no tags, each shorter than the one below and with a wall of its own; stairs; and a roof over all.
const TOWER = [
  block([-10, -1, -10], [40, 0, 30]),
  block([0, 3.8, 0], [24, 4, 20]),
  block([0, 7.8, 0], [16, 8, 20]),
  block([-12, 12, -12], [42, 13, 32]),
  ...[0, 1, 2].map((storey) => block([3 + 4 * storey, 4 * storey, 2], [3.2 + 4 * storey, 4 * storey + 3, 18])),
  ...Array.from({ length: 15 }, (_, i) => block([24 + i / 2, 0, 0], [24.5 + i / 2, 3.75 - i / 4, 3])),
].join("");

test("each room of the demo is drawn on its storey, and so are its bodies", async (t) => {
  const { url, call, get } = await serve(t, [TOWN]);
  await call("body.spawn", { id: 7, position: [22, -3, 11] });
  const map = await open(t, url);
  const at = await map.fit(await get("map/plan"));
  const rooms = (await get("surfaces?site=9001")).surfaces.filter(({ room }) => room && room !== "loft");
  for (const storey of [-1, 0, 1, 2]) {
    const own = rooms.filter(({ bounds }) => bounds.min[1] === 3 * storey);
    assert.ok(own.length > 1);
    await map.page.select("#storey", String(storey));
    const points = own.map(({ bounds: { min, max } }) => at(min[0] + 1, max[2] - 0.8));
    await map.shows([...points, at(0, -30)], [...own.map(() => "room"), storey ? "other storey" : "floor"]);
    const [body] = await map.names([at(22, 11)]);
    assert.equal(body === "body", storey === -1, `storey ${storey} has ${body}`);
  }
  await map.click(at(22, 11));
  assert.equal(await map.text("#title"), "");
  await map.page.select("#storey", "-1");
  await map.click(at(22, 11));
  await map.says("#title", /Body 7/);
});

test("a level with no tags has storeys, each with its own floor, wall and body", async (t) => {
  const { url, call, get } = await serve(t, [level(TOWER)]);
  for (const storey of [0, 1, 2]) await call("body.spawn", { id: storey + 1, position: [1.5, 4 * storey, 5 + 5 * storey] });
  const map = await open(t, url);
  const at = await map.fit(await get("map/plan"));
  assert.deepEqual(await map.storeys(), ["3 up", "2 up", "1 up", "Ground"]);
  const places = [-5, 5, 14, 20, 35].flatMap((x) => [[x, 10], [x, 25]]);
  for (const storey of [0, 1, 2]) {
    await map.page.select("#storey", String(storey));
    const hits = await Promise.all(places.map(([x, z]) => call("raycast", { from: [x, 4 * storey + 1, z], to: [x, 4 * storey - 0.5, z] })));
    await map.shows(places.map(([x, z]) => at(x, z)), hits.map(({ hit }) => (hit ? "floor" : "other storey")));
    const own = [0, 1, 2].map((other) => other === storey);
    const walls = await map.names([0, 1, 2].map((other) => at(3.1 + 4 * other, 10)));
    assert.deepEqual(walls.map((name) => name === "wall"), own);
    const { bodies } = await get("bodies");
    assert.deepEqual((await map.names(bodies.map(({ position: [x, , z] }) => at(x, z)))).map((name) => name === "body"), own);
  }
});

test("terrain is drawn over the wide plane that it stands in, and Fit frames it", async (t) => {
  const hill = "v -30 -1 -30\nv -30 -1 30\nv 30 -1 30\nv 30 -1 -30\nv 0 9 0\nf -1 -5 -4\nf -1 -4 -3\nf -1 -3 -2\nf -1 -2 -5\n";
  const { url, get } = await serve(t, [level(block([-1000, -10, -1000], [1000, 0, 1000]) + hill)]);
  const plan = await get("map/plan");
  assert.deepEqual(plan.sheets[0].frame, [-3000, -3000, 3000, 3000]);
  const map = await open(t, url);
  const at = await map.fit(plan);
  await map.shows([at(10, 3), at(-3, 15), at(31, 0)], ["floor", "floor", "other storey"]);
  assert.deepEqual(await map.storeys(), ["Ground"]);
});

test("objects have their true outlines, and their kinds", async (t) => {
  const place = folder();
  level(block([-20, -1, -20], [20, 0, 20]), place);
  writeFileSync(`${place}/wedge.obj`, "v 0 0 0\nv 8 0 0\nv 0 0 8\nv 0 1 0\nv 8 1 0\nv 0 1 8\nf 1 2 3\nf 4 6 5\nf 1 4 5 2\nf 2 5 6 3\nf 3 6 4 1\n");
  writeFileSync(`${place}/gate.obj`, block([0, 0, 0], [3, 3, 2]) + block([7, 0, 0], [10, 3, 2]) + block([0, 3, 0], [10, 4, 2]));
  const models = { wedge: { file: "wedge.obj" }, gate: { file: "gate.obj" } };
  writeFileSync(`${place}/demo.json`, JSON.stringify({ version: 1, level: [{ file: "demo.obj" }], models }));
  const { url, call, get } = await serve(t, [`${place}/demo.json`]);
  await call("object.add", { id: 1, model: "wedge", position: [-15, 0.5, -10], yaw: 30, mass: 10 });
  await call("object.add", { id: 2, model: "gate", position: [2, 0.5, -15] });
  await call("object.add", { id: 3, position: [8, 0.5, -5], shapes: [{ type: "cylinder", radius: 4, height: 1 }] });
  const kinds = { launch: { launch: [0, 9, 0] }, ladder: { medium: "ladder" }, "one way": { one_way: true } };
  for (const [i, keys] of Object.values(kinds).entries())
    await call("object.add", { id: 4 + i, position: [6 * i, 0.2, 10], shapes: [{ type: "box", half_extents: [2, 0.2, 2] }], ...keys });
  const map = await open(t, url);
  const at = await map.fit(await get("map/plan"));
  await map.shows([0, 6, 12].map((x) => at(x, 10)), Object.keys(kinds));

  const places = Array.from({ length: 160 }, (_, i) => [-16.1 + i % 16 * 2, -17.7 + Math.floor(i / 16) * 1.9]);
  const overlaps = async (x, z, radius) => (await call("raycast", { from: [x, 0.25, z], to: [x, 1, z], radius })).hit;
  const names = await map.names(places.map(([x, z]) => at(x, z)));
  assert.ok(names.filter((name) => name === "object").length > 15);
  for (const [i, [x, z]] of places.entries())
    if (await overlaps(x, z, 0)) assert.notEqual(names[i], "floor", `${x}, ${z} is solid`);
    else if (!await overlaps(x, z, 0.2)) assert.notEqual(names[i], "object", `${x}, ${z} is free`);
});

test("a body is drawn at the same place whatever the wire's axes", async (t) => {
  for (const [axes, position, claim] of [["x,-z,y", [4, -16, 0], [14, -16, 0]], ["-x,y,z", [-4, 0, 16], [-14, 0, 16]]]) {
    const { url, call, get } = await serve(t, [TOWN, "--axes", axes]);
    await call("body.spawn", { id: 7, position });
    const map = await open(t, url);
    await map.shows([(await map.fit(await get("map/plan")))(4, 16)], ["body"]);
    await call("move", { rows: [[7, 1, 0, 50, ...claim]] });
    await map.press("#suspects a");
    await eventually(async () => assert.ok((await map.rightward(200)).includes("claimed")));
  }
});

test("names with markup stay text", async (t) => {
  const name = `<img src=x onerror="alert(1)"> & 'a/b?#%'`;
  const place = folder();
  level(block([-9, -1, -9], [9, 0, 9]), place);
  writeFileSync(`${place}/raft.obj`, "o raft[part=interior]\nusemtl Oak[room=<img>]\nv -3 0 -3\nv -3 0 3\nv 3 0 3\nv 3 0 -3\nf 1 2 3 4\n");
  writeFileSync(`${place}/demo.json`, JSON.stringify({ version: 1, level: [{ file: "demo.obj" }], models: { "<img>": { file: "raft.obj" } } }));
  const { url, call } = await serve(t, [`${place}/demo.json`]);
  await call("world.create", { world: null, name, from: "demo" });
  await call("vehicle.add", { world: name, id: 2, model: "<img>", position: [0, 1, 0] });
  await call("body.spawn", { world: name, id: 7, position: [0, 0, 0], parent: 2 });
  const map = await open(t, `${url}?${new URLSearchParams({ world: name, body: 7 })}`);
  await map.says("#state", /<img>/);
  assert.equal(await map.page.$eval("#world", ({ value }) => value), name);
  await call("world.remove", { world: name });
  await map.says("#notice", /<img src=x onerror/);
  assert.equal(await map.page.$("img"), null);
});
