import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { LibraryError, openWorld } from "footing/wasm";
import { clientOf, startDaemon } from "../../test/support.mjs";
import { baked } from "./support.mjs";

const YARD = baked("protocol/vectors/yard.json");
const refusal = (code, message) => (error) => error instanceof LibraryError && error.code === code && message.test(error.message);
const stride = (seq, velocity) => ({ id: 7, seq, epoch: 0, dt_ms: 50, velocity });

async function withBody(position = [0, 0.5, 0]) {
  const world = await openWorld(YARD);
  world.body.spawn({ id: 7, position });
  return world;
}

/** The least and the greatest of each coordinate, to a millimetre. */
function boxOf(corners) {
  const along = (axis) => corners.filter((_, index) => index % 3 === axis);
  return [Math.min, Math.max].map((pick) => [0, 1, 2].map((axis) => Math.round(pick(...along(axis)) * 1000) / 1000 + 0));
}

test("the module needs no clock, file or chance, and has the package's version", async () => {
  const read = (path) => readFileSync(new URL(path, import.meta.url));
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(read("../dist/footing.wasm")));
  assert.deepEqual(imports.filter(({ name }) => !/^fd_(close|seek|write|fdstat_get)$/.test(name)), []);
  assert.equal((await openWorld(YARD)).version, JSON.parse(read("../../package.json")).version);
});

test("a level that is not baked, cut off or damaged is refused with the cause", async () => {
  await assert.rejects(openWorld(new TextEncoder().encode("v 0 0 0\n")), refusal("invalid", /not a baked file/));
  await assert.rejects(openWorld(new ArrayBuffer(0)), refusal("invalid", /not a baked file/));
  await assert.rejects(openWorld(YARD.subarray(0, 100)), refusal("invalid", /cut off/));
  await assert.rejects(openWorld(YARD.map((byte, index) => byte ^ (index === 99))), refusal("invalid", /checksum/));
});

test("a wrong key or value is named, and changes nothing", async () => {
  const world = await withBody();
  const shapes = [{ type: "sphere", radius: 1 }];
  for (const [call, code, message] of [
    [() => world.body.spawn({ id: 7, position: [1, 1, 1] }), "exists", /7/],
    [() => world.body.spawn({ id: 8, position: [1, 1] }), "invalid", /position must be 3 numbers/],
    [() => world.body.spawn({ id: 8.5, position: [1, 1, 1] }), "invalid", /id must be a whole number/],
    [() => world.body.set({ id: 7, sped: 6 }), "invalid", /no setting "sped"/],
    [() => world.body.set({ id: 7, speed: "6" }), "invalid", /speed must be a number/],
    [() => world.body.set({ id: 7, engine: "source" }), "invalid", /engine must be one of .*rapier/],
    [() => world.body.get({ id: 8 }), "not_found", /8/],
    [() => world.walk({ id: 7, seq: 1, epoch: 0, dt_ms: 50 }), "invalid", /vector must be 3 numbers/],
    [() => world.object.put({ id: 9, position: [0, 0, 0], shapes, sensor: true }), "invalid", /no key "sensor"/],
    [() => world.object.put({ id: 9, position: [0, 0, 0], shapes, group: 65536 }), "invalid", /group must be from 0 to 65535/],
    [() => world.vehicle.add({ id: 9, position: [0, 0, 0], model: "bâteau" }), "not_found", /bâteau/],
  ]) assert.throws(call, refusal(code, message), String(call));
  assert.deepEqual(world.body.get({ id: 7 }), (await withBody()).body.get({ id: 7 }));
});

test("the largest id survives, and so does a world whose memory grows", async () => {
  const world = await withBody();
  const id = Number.MAX_SAFE_INTEGER;
  world.body.spawn({ id, position: new Float32Array([2, 0.5, 2]) });
  for (let other = 10; other < 10_000; other++) world.body.spawn({ id: other, position: [other % 100 - 200, 9, other / 100] });
  assert.equal(world.walk({ ...stride(1, [0, 0, 0]), id }).id, id);
  assert.equal(world.raycast({ from: [2, 5, 2], to: [2, 0, 2] }).id, id);
  assert.equal(world.raycast({ from: [2, 5, 2], to: [2, 0, 2], ignore: id }).distance, 4.5);
});

test("after a rewind, the same inputs give the same results", async () => {
  const world = await withBody();
  const inputs = Array.from({ length: 20 }, (_, i) => stride(i + 1, [4, i === 2 ? 5 : 0, 1]));
  const results = inputs.map((input) => (world.tick(input.seq * 50), world.walk(input)));
  world.rewind(results[5]);
  assert.deepEqual(inputs.slice(6).map((input) => world.walk(input)), results.slice(6));
});

test("each kind of shape is drawn to its size, and so are the level and a building", async () => {
  const world = await openWorld(YARD);
  for (const [shape, box] of [
    [{ type: "box", half_extents: [1, 2, 3], offset: [1, 0, 0], yaw: 90 }, [[-2, -2, -1], [4, 2, 1]]],
    [{ type: "sphere", radius: 2 }, [[-2, -2, -2], [2, 2, 2]]],
    [{ type: "cylinder", radius: 1, height: 3 }, [[-1, 0, -1], [1, 3, 1]]],
    [{ type: "capsule", radius: 1, height: 3 }, [[-1, 0, -1], [1, 3, 1]]],
  ]) {
    world.object.put({ id: 9, position: [5, 5, 5], shapes: [shape] });
    assert.deepEqual(boxOf(world.triangles(9)), box, shape.type);
  }
  assert.equal(boxOf(world.triangles())[0][1], 0.5);
  world.building.place({ id: 30, model: "tower", position: [-24.5, 0.5, -24.5] });
  assert.ok(world.triangles(30).length > 0 && boxOf(world.triangles(30)).flat().every((at) => Math.abs(at) < 20));
  assert.equal(world.triangles(31).length, 0);
});

test("an elevator that is placed follows the daemon's, and its rider's claims stand", async (t) => {
  const daemon = (await clientOf(t, await startDaemon(t, { level: YARD }))).world("demo");
  const world = await openWorld(YARD);
  const tower = { id: 30, model: "tower", position: [-24.5, 0.5, -24.5] };
  world.building.place(tower);
  await daemon.building.place(tower);
  const [{ id, stops }] = (await daemon.elevator.list()).elevators;
  const rider = { id: 7, position: [0, 0, 0], parent: id };
  world.body.spawn(rider);
  await daemon.body.spawn(rider);
  await daemon.elevator.set({ id, mode: "call", speed: 7, wait: 0 });
  await daemon.elevator.call({ id, stop: 1 });
  for (let seq = 1; seq <= 40; seq++) {
    await daemon.step({ ticks: 1 });
    const car = await daemon.elevator.get({ id });
    world.tick(seq * 1000);
    world.place({ id, position: car.position });
    const { position, local, parent } = world.walk(stride(seq, [0.1, 0, 0]));
    const truth = await daemon.move({ ...stride(seq), position: local, parent });
    assert.deepEqual([truth.verdict, truth.position], [0, position]);
  }
  assert.equal(world.body.get({ id: 7 }).position[1], 0.5 + stops[1].height);
});
