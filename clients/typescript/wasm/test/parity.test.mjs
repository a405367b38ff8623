// The same calls go to the daemon and to the module, and each row's result must have the same bits.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openWorld } from "footing/wasm";
import { clientOf, startDaemon } from "../../test/support.mjs";
import { baked, dice } from "./support.mjs";

const BODIES = 100;
const TICKS = 500;
const [FERRY, GATE, PLATFORM, HUT, CART, CRATES] = [500, 501, 502, 503, 599, 600];

/** `x` is -1 where the wire's x is mirrored. */
function things(x) {
  const box = (...half_extents) => [{ type: "box", half_extents }];
  const round = [
    { type: "cylinder", radius: 1.5, height: 2, offset: [0, 0, 3] },
    { type: "sphere", radius: 1, offset: [3, 0.5, -3] },
    { type: "capsule", radius: 0.5, height: 3, rotation: [0.3, 0, 0.1, 0.9] },
  ];
  return [
    { id: GATE, position: [0, 0, 0], rotation: [0, 0.3, 0, 0.9], shapes: [{ ...box(4, 1, 0.5)[0], yaw: 20 }, ...round] },
    { id: PLATFORM, position: [8 * x, 0.2, -6], shapes: box(3, 0.1, 3) },
    { id: 504, position: [-5 * x, 0.05, -5], shapes: box(1, 0.05, 1), launch: [1, 7, 0.5] },
    { id: 505, position: [5 * x, 0.05, 10], shapes: box(3, 0.05, 2), flow: [2, 0, 0.5] },
    { id: 506, position: [-4 * x, 1.5, 12], shapes: box(3, 1.5, 3), medium: "water" },
    ...Array.from({ length: 12 }, (_, i) => ({ id: CRATES + i, position: [(3 * i - 17) * x, 2, -2.5], shapes: box(0.4, 0.4, 0.4), mass: 20 })),
  ];
}

async function compare(t, axes, seed) {
  const level = baked("configs/demo.json", "--axes", axes);
  const daemon = (await clientOf(t, await startDaemon(t, { level }))).world("demo");
  const module = await openWorld(level);
  const [between, x] = [dice(seed), axes.startsWith("-") ? -1 : 1];
  const outcome = async (call) => Promise.resolve().then(call).then(() => "done", (error) => error.code);

  /** Makes the call at both ends, where it must end alike. */
  async function both(remote, keys, local = remote) {
    const at = (world, path) => outcome(() => path.split(".").reduce((holder, name) => holder[name]?.bind?.(holder) ?? holder[name], world)(keys));
    const ending = await at(daemon, remote);
    assert.equal(await at(module, local), ending, `${remote} ${JSON.stringify(keys)}`);
    return ending === "done";
  }

  for (const thing of things(x)) assert.ok(await both("object.add", thing, "object.put"));
  assert.ok(await both("building.place", { id: HUT, model: "cottage", position: [-31 * x, 0, 6], yaw: 10 }));
  assert.ok(await both("vehicle.add", { id: FERRY, model: "ferry", position: [0, 0, 26] }));
  assert.ok(await both("vehicle.add", { id: CART, model: "cart", position: [10 * x, 0, 15] }));
  assert.ok(await both("vehicle.set", { id: CART, medium: "ground", speed: 4 }));
  let cart = { epoch: 0, position: [10 * x, 0, 15] };

  const bodies = [];
  while (bodies.length < BODIES) {
    const id = bodies.length + 1;
    const place = id <= 10
      ? { parent: FERRY, position: [between(-1.5, 1.5), 0, between(-4, 4)] }
      : { position: [between(-25, 25), 0.5, between(-20, 18)] };
    const settings = { radius: id % 2 ? 0.3 : 0.4, engine: id % 7 ? null : "rapier", fly: id % 33 === 0 };
    if (await both("body.spawn", { id, ...place, ...settings })) bodies.push({ id, seq: 0, epoch: 0, dt_ms: 50, heading: [0, 0] });
  }

  const seen = { rows: 0, rides: 0, verdicts: new Set() };
  async function run(method, rows) {
    const truths = await Promise.all(rows.map((row) => daemon[method](row)));
    rows.forEach((row, index) => {
      const truth = truths[index];
      assert.deepEqual({ ...module[method](row), tick: truth.tick }, truth);
      Object.assign(bodies[index], { epoch: truth.epoch, position: truth.position ?? bodies[index].position });
      seen.rows++;
      seen.rides += truth.parent === FERRY;
      seen.verdicts.add(truth.verdict);
    });
  }

  for (let tick = 1; tick <= TICKS; tick++) {
    await both("vehicle.move", { id: FERRY, position: [tick / 100, 0, 26 + Math.min(tick / 20, 5)], yaw: Math.max(tick - 100, 0) / 4 });
    await both("object.move", { id: PLATFORM, position: [8 * x, 0.2 + tick / 400, -6 + tick / 200] });
    if (tick % 10 === 0) await both("body.impulse", { id: tick / 10, enforce: tick % 20 === 0, velocity: [between(-4, 4), between(0, 6), between(-4, 4)] });
    if (tick % 25 === 0) await both("body.set", { id: 50 + tick / 25, speed: between(2, 9), height: 1.2, anchor: "head", from_seq: tick + 50 });
    if (tick % 50 === 0) await both("body.teleport", { id: tick / 50, position: [0, 0.5, 0], parent: FERRY });
    if (tick === 200) assert.ok(await both("object.set", { id: GATE, position: [0, 0, -9], yaw: 45 }, "place"));
    if (tick === 300) assert.ok(await both("building.remove", { id: HUT }, "remove"));
    await daemon.step({ ticks: 1 });
    module.tick(tick * 50);
    const position = cart.position.map((at, axis) => (axis === 1 ? at : at + between(-0.02, 0.02) * (tick % 20 ? 1 : 100)));
    const drive = { id: CART, seq: tick, epoch: cart.epoch, dt_ms: 50, position, rotation: [0, Math.sin(tick / 200), 0, Math.cos(tick / 200)] };
    cart = await daemon.drive(drive);
    assert.deepEqual({ ...module.drive(drive), tick: cart.tick }, cart);
    await run("walk", bodies.map((body) => {
      if (between(0, 20) < 1) body.heading = [between(-4, 4), between(-4, 4)];
      return { ...body, seq: ++body.seq, velocity: [body.heading[0], between(0, 30) < 1 ? 5 : 0, body.heading[1]] };
    }));
    if (tick % 5) continue;
    const claims = bodies.map((body) =>
      ({ ...body, seq: ++body.seq, dt_ms: 5, position: body.position.map((at) => at + between(-1, 1) * (body.id % 4) ** 2 / 5) }));
    [claims[20].seq, claims[21].seq, claims[22].id] = [0, 1, 999];
    await run("move", claims);
    bodies[22].epoch = module.body.get({ id: 23 }).epoch;
  }
  assert.deepEqual([seen.rows, [...seen.verdicts].sort()], [60_000, [0, 1, 2, 3, 4, 5, 6, 7]]);
  assert.ok(seen.rides > 500, `only ${seen.rides} rows were aboard`);
}

test("60,000 rows among objects and aboard a vehicle give the daemon's bits", (t) => compare(t, "x,y,z", 1));
test("so do 60,000 more, on mirrored axes", (t) => compare(t, "-x,y,z", 2));
