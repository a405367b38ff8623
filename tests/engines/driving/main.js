// Runs real vehicles over levels, sends their poses through the daemon, and fails if too many are
// corrected. docs/testing.md describes the options.
import { randomInt } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join, parse } from "node:path";
import { parseArgs } from "node:util";
import { Box3, Ray, Vector3 } from "three";
import { serve } from "../daemon.js";
import { Hull } from "../hull.js";
import { objText, readTriangles } from "../mesh.js";
import { startPicker } from "../players.js";
import { seeded } from "../random.js";
import { provingGround } from "./ground.js";
import { judge } from "./judge.js";
import { AIRCRAFT, BOAT, CAR, FRAMES_PER_RUN, modelText, script } from "./vehicles.js";

const VEHICLES = {
  rapier_car: { engine: "rapier", kind: CAR },
  rapier_traffic: { engine: "rapier", kind: CAR, together: true },
  jolt_traffic: { engine: "jolt", kind: CAR, together: true },
  boat: { engine: "rapier", kind: BOAT },
  aircraft: { engine: "rapier", kind: AIRCRAFT },
};

const TRIALS = {
  "60 a second": { every: 1 },
  "20 a second": { every: 3 },
  "10 a second": { every: 6 },
  "jitter, stalls": { every: [1, 2, 3, 6], jitterMs: 200, stallMs: 800, looseClock: true },
  "4 a second": { every: 15, isSparse: true },
};
/** Corrections in a million, over all of a vehicle's trials but the sparse one. */
const MOST = 100;

function readOptions() {
  const text = { type: "string" };
  const { values, positionals } = parseArgs({ options: { seed: text, runs: text, vehicles: text, out: text }, allowPositionals: true });
  const options = {
    seed: values.seed || String(randomInt(1e9)),
    runs: Number(values.runs || 30),
    vehicles: values.vehicles ? values.vehicles.split(/[\s,]+/) : Object.keys(VEHICLES),
    out: values.out || "build/drivers",
    level: positionals[0],
  };
  const unknown = options.vehicles.find((name) => !Object.hasOwn(VEHICLES, name));
  if (unknown !== undefined) throw new Error(`there is no vehicle "${unknown}", only ${Object.keys(VEHICLES).join(", ")}`);
  if (!/^\w+$/.test(options.seed)) throw new Error(`the seed must be letters and digits, not "${options.seed}"`);
  if (!(Number.isInteger(options.runs) && options.runs >= 1 && options.runs <= 1000)) throw new Error(`the runs must number from 1 to 1000, not "${values.runs}"`);
  return options;
}

function writeWorld(out, name, triangles) {
  const kinds = [CAR, BOAT, AIRCRAFT], path = join(out, `${name}.json`);
  writeFileSync(join(out, `${name}.obj`), objText(triangles));
  for (const kind of kinds) writeFileSync(join(out, `${kind.model}.obj`), modelText(kind));
  const models = Object.fromEntries(kinds.map(({ model }) => [model, { file: `${model}.obj` }]));
  writeFileSync(path, JSON.stringify({ version: 1, level: [{ file: `${name}.obj` }], models }));
  return path;
}

// Places where a vehicle fits, clear of the level and of those before it. Traffic starts close together.
function pickStarts(hull, pick, count, { kind, together, sea }, random) {
  const reach = Math.hypot(kind.half[0], kind.half[2]), starts = [];
  for (let tries = 0; starts.length < count && tries < 400 * count; tries++) {
    const floor = pick(random), start = floor.clone();
    start.y = { ground: floor.y + 0.8, water: sea, air: floor.y + random.between(5, 80) }[kind.settings.medium];
    const low = start.y + kind.above - kind.half[1];
    const box = new Box3(new Vector3(start.x - reach, low, start.z - reach), new Vector3(start.x + reach, low + 2 * kind.half[1], start.z + reach));
    const fits = floor.y < low && ![...hull.facesIn(box)].some(({ triangle }) => box.intersectsTriangle(triangle));
    const isApart = !together || (starts.every((other) => other.distanceTo(start) > 2 * reach + 1) && start.distanceTo(starts[0] ?? start) < 60);
    if (fits && isApart) starts.push(start);
  }
  return starts;
}

// An engine sometimes lets a body through the back of a face, or the whole of a thin one. A run ends there.
function trimmed(run, hull, { above }, bottom) {
  const middle = ([x, y, z, qx, qy, qz, qw]) => new Vector3(0, above, 0).applyQuaternion({ x: qx, y: qy, z: qz, w: qw }).add({ x, y, z });
  const end = run.findIndex((sample, frame) => {
    const from = middle(run[Math.max(frame - 1, 0)]), to = middle(sample), ray = new Ray(from, to.clone().sub(from).normalize());
    return to.y < bottom || [...hull.facesIn(new Box3().setFromPoints([from, to]))].some(({ triangle: { a, b, c } }) =>
      ray.intersectTriangle(a, b, c, false, new Vector3())?.distanceTo(from) <= from.distanceTo(to));
  });
  return run.slice(0, end < 0 ? undefined : Math.max(end - 30, 0)).map((sample) => sample.map((value) => Number(value.toFixed(5))));
}

const rate = (tallies) => (1e6 * tallies.reduce((sum, { corrected }) => sum + corrected.length, 0)) / Math.max(tallies.reduce((sum, { claims }) => sum + claims, 0), 1);
const print = (name, cells) => console.log(name.padEnd(16) + cells.map((cell) => String(cell).padStart(16)).join(""));

async function main() {
  const options = readOptions(), { seed, level, out } = options;
  const name = level ? `${parse(level).name.replace(/\W/g, "_")}_driven` : `proving_ground_${seed}`;
  const triangles = level ? await readTriangles(level) : provingGround(seeded(seed, "proving ground"));
  const hull = new Hull(triangles), pick = startPicker(triangles, hull), survey = seeded(seed, "sea");
  const floors = Array.from({ length: 200 }, () => pick(survey).y).sort((a, b) => a - b);
  const sea = Math.max(floors[40], floors[4] + 1), bottom = triangles.reduce((least, { a, b, c }) => Math.min(least, a.y, b.y, c.y), Infinity) - 10;
  mkdirSync(out, { recursive: true });
  const daemon = await serve(writeWorld(out, name, triangles)), unfair = [];
  console.log(`SEED=${seed}; corrections in a million of drivers' claims (and how many), in runs of ${FRAMES_PER_RUN} frames`);
  print("Vehicle", ["claims", ...Object.keys(TRIALS)]);
  for (const vehicle of options.vehicles) {
    const setup = { ...VEHICLES[vehicle], sea }, random = seeded(seed, name, vehicle);
    const drivers = pickStarts(hull, pick, options.runs, setup, random).map((start) => ({ start, yaw: random.between(0, 7), frames: script(random) }));
    const { simulate } = await import(`./${setup.engine}.js`);
    const runs = (await simulate(triangles, drivers, setup)).map((run) => trimmed(run, hull, setup.kind, bottom));
    const lines = runs.flatMap((run, i) => run.map((sample, frame) => `${i + 1},${frame},${sample}\n`));
    writeFileSync(join(out, `${vehicle}-${name}.csv`), `vehicle,frame,x,y,z,qx,qy,qz,qw,vx,vy,vz\n${lines.join("")}`);
    const tallies = [];
    for (const network of Object.values(TRIALS)) tallies.push({ ...network, ...await judge(daemon.client, runs, setup, network, random) });
    print(vehicle, [tallies.reduce((sum, { claims }) => sum + claims, 0), ...tallies.map((tally) => `${rate([tally]).toFixed()} (${tally.corrected.length})`)]);
    if (rate(tallies.filter(({ isSparse }) => !isSparse)) > MOST) unfair.push(vehicle);
  }
  await daemon.stop();
  if (unfair.length > 0) throw new Error(`${unfair.join(", ")} may have at most ${MOST}`);
}

main().catch((error) => {
  console.error(`drivers: ${error.message}`);
  process.exit(1);
});
