// Sends vehicles' runs to a daemon as `drive` rows.
import { Verdict } from "../../../clients/typescript/dist/index.mjs";
import { FRAME, TICK_MS } from "../character.js";

const FRAME_MS = 1000 * FRAME, STALL_EVERY_MS = 4000;
/** A corrected vehicle is put back on its run, and sends no row for this long. */
const REST_MS = 500;
const WATER = 1000000;

// The frames that are sent, each with the client's time and the world's tick at which it arrives.
function deliveries(run, { every, jitterMs = 0, stallMs = 0, looseClock = false }, random) {
  const phase = random.between(0, STALL_EVERY_MS), rows = [];
  for (let frame = 0; frame < run.length; frame += Array.isArray(every) ? random.pick(every) : every) {
    const ms = frame * FRAME_MS + (looseClock ? random.between(0, FRAME_MS) : 0), sent = ms + (jitterMs && random.between(0, jitterMs));
    rows.push({ sample: run[frame], frame, ms, arrival: Math.ceil((sent + Math.max(stallMs - ((sent + phase) % STALL_EVERY_MS), 0)) / TICK_MS) });
  }
  return rows;
}

async function place(world, driver, { sample, ms }, { kind, together }) {
  const pose = { id: driver.id, position: sample.slice(0, 3), rotation: sample.slice(3, 7) };
  await (driver.epoch === undefined ? world.vehicle.add({ ...pose, model: kind.model, mask: together ? 1 : 0 }) : world.vehicle.teleport(pose));
  const { epoch } = await world.vehicle.set({ id: driver.id, ...kind.settings, velocity: sample.slice(7) });
  Object.assign(driver, { epoch, lastMs: ms });
}

async function sendRows(world, drivers, setup, tally) {
  const due = drivers.map((driver) => ({ driver, ...driver.queue.shift() }));
  const claims = due.filter(({ driver }) => driver.lastMs !== undefined);
  const { rows } = await world.driveRows({
    rows: claims.map(({ driver, sample, frame, ms }) => [driver.id, frame, driver.epoch, ms - driver.lastMs, ...sample.slice(0, 7)]),
  });
  claims.forEach(({ driver, frame, ms }, i) => {
    const stands = rows[i][2] === Verdict.Accepted;
    Object.assign(driver, stands ? { lastMs: ms } : { lastMs: undefined, restsUntil: ms + REST_MS });
    if (!stands) tally.corrected.push({ id: driver.id, frame, verdict: rows[i][2] });
  });
  tally.claims += claims.length;
  await Promise.all(due.filter(({ driver, ms }) => driver.lastMs === undefined && !(ms < driver.restsUntil)).map((row) => place(world, row.driver, row, setup)));
}

/** Plays the runs together in a new world, and gives the number of `claims` and those `corrected`. */
export async function judge(client, runs, setup, network, random) {
  const world = await client.createWorld({ name: "the runs", from: (await client.hello()).worlds[0] });
  await world.object.add({ id: WATER, position: [0, setup.sea - 500, 0], shapes: [{ type: "box", half_extents: [50000, 500, 50000] }], medium: "water" });
  const drivers = runs.map((run, i) => ({ id: i + 1, queue: deliveries(run, network, random) }));
  const tally = { claims: 0, corrected: [] };
  for (let tick = 0; drivers.some(({ queue }) => queue.length > 0);) {
    const due = drivers.filter(({ queue }) => queue[0]?.arrival <= tick);
    if (due.length > 0) await sendRows(world, due, setup, tally);
    else ({ tick } = await world.step());
  }
  await world.remove();
  return tally;
}
