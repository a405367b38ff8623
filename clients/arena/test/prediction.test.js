// The arena's player without a browser, on the manual clock, so that many can play in every corner of the town.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openWorld } from "footing/wasm";
import { clientOf, startDaemon } from "../../typescript/test/support.mjs";
import { baked, dice } from "../../typescript/wasm/test/support.mjs";
import { Player } from "../dist/player.js";
import { add, BODY, STEP_MS } from "../dist/rules.js";

const PLAYERS = 24;
const SECONDS = 40;
const ONE_WAY_MS = 75;
const HONEST = { speed: false, fly: false, wall: false };

test("honest players at 150 ms are not corrected, in the open, indoors, in water or on an elevator", async (t) => {
  const level = baked("configs/demo.json");
  const daemon = (await clientOf(t, await startDaemon(t, { level }))).world("demo");
  const between = dice(1);
  const { min, max } = (await daemon.get()).bounds;
  const lists = await Promise.all([daemon.building.list(), daemon.elevator.list(), daemon.object.list()]);
  const sites = [...lists[0].buildings, ...lists[1].elevators, ...lists[2].objects]
    .map(({ position, shapes }) => add(position, shapes?.[0]?.offset ?? [0, 0, 0]));
  let now = 0;
  const underway = [];
  const later = (deliver) => underway.push({ due: now + ONE_WAY_MS, deliver });

  const seats = [];
  const answers = [];
  for (let turn = 0; seats.length < PLAYERS; turn++) {
    const near = sites[turn % (sites.length + 1)] ?? min.map((least, axis) => between(least, max[axis]));
    const { position } = await daemon.nearestFree({ position: near, ...BODY });
    if (!position) continue;
    const [id, world] = [seats.length + 1, await openWorld(level)];
    await daemon.body.spawn({ id, position, ...BODY });
    const player = new Player(world, { id, position, up: [0, 1, 0] }, ([seq, epoch, x, y, z, parent]) => later(() => answers.push(
      daemon.move({ id, seq, epoch, dt_ms: STEP_MS, position: [x, y, z], parent }).then((result) => {
        rides += result.parent !== 0;
        later(() => player.judge(result));
      }))));
    seats.push({ world, player, input: { heading: [0, 0, 0], jump: false, hacks: HONEST } });
  }

  let rides = 0;
  const corrections = [];
  const stream = await daemon.subscribe();
  stream.on("event", (event) => event.type === "correction" && corrections.push({ ...event, now }));
  // As the game does for whoever walks off the level's edge.
  stream.on("positions", ({ rows }) => {
    for (const { id, position } of rows) if (position[1] < min[1] - 10) answers.push(daemon.body.teleport({ id, position: [0, 0, 0] }));
  });
  stream.on("positions", ({ rows }) => later(() => {
    for (const { id, position, rotation } of rows) if (rotation) for (const { world } of seats) world.place({ id, position, rotation });
  }));

  for (let step = 1, ticks = 0; now < SECONDS * 1000; now = step++ * STEP_MS) {
    for (const seat of seats) {
      const [yaw, pace] = [between(0, 2 * Math.PI), Number(between(0, 3) > 1)];
      if (between(0, 20) < 1) seat.input = { heading: [pace * Math.sin(yaw), 0, pace * Math.cos(yaw)], jump: between(0, 4) < 1, hacks: HONEST };
      seat.player.step(seat.input);
    }
    while (underway[0]?.due <= now) underway.shift().deliver();
    if (50 * (ticks + 1) <= now && ++ticks) answers.push(daemon.step());
    await Promise.all(answers.splice(0));
  }
  assert.deepEqual(corrections, []);
  assert.ok(rides > 0, "nobody rode an elevator");
});
