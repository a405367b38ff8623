// Runs real character controllers over levels, sends their movement through the daemon, and fails
// if too much of it is corrected. docs/testing.md describes the options.
import { randomInt } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join, parse } from "node:path";
import { parseArgs } from "node:util";
import { judge, serve } from "./daemon.js";
import { Hull } from "./hull.js";
import { COURSES } from "./moves/courses.js";
import { MOVE_ENGINES, playCourse, RATES } from "./moves/match.js";
import { objText, readTriangles } from "./mesh.js";
import { script, SETTLING_TICKS, startPicker, TICKS_PER_RUN } from "./players.js";
import { playground } from "./playground.js";
import { seeded } from "./random.js";

// `most` is the corrections in a million that it may get with its preset, at 20 rows a second.
const ENGINES = {
  jolt: { controller: "jolt", most: 100 },
  rapier: { controller: "rapier", most: 300 },
  rapier_checked: { controller: "rapier", most: 100, checksGround: true },
  havok: { controller: "havok", most: 100 },
  three: { controller: "three", most: 100, airSpeed: 16 },
  quake: { controller: "quake", most: 100, airSpeed: 16 },
  godot: { controller: "godot", most: 100, needsProgram: true },
  godot_clamped: { controller: "godot", most: 100, needsProgram: true, clampsRise: true },
};

const withPreset = ({ controller, airSpeed }) => ({ engine: controller, air_speed: airSpeed });
const TRIALS = {
  "20 a second": { settings: withPreset, network: {} },
  "10 a second": { settings: withPreset, network: { every: 2 } },
  "jitter, stalls": { settings: withPreset, network: { jitterMs: 200, stallMs: 800 } },
  "no engine": { settings: ({ airSpeed }) => ({ speed: airSpeed }), network: {} },
};

/** The corrections in a million that an engine may get over all the courses of moves, at 20 rows a second. */
const MOST_ON_COURSES = 100;

const OWN_LEVELS = ["tests/fixtures/courtyard.obj", "configs/town/land.obj"];

function readOptions() {
  const text = { type: "string" };
  const { values, positionals } = parseArgs({ options: { seed: text, claims: text, engines: text, moves: text, out: text }, allowPositionals: true });
  const options = {
    seed: values.seed || String(randomInt(1e9)),
    claims: Number(values.claims || 30000),
    engines: values.engines ? values.engines.split(/[\s,]+/) : Object.keys(ENGINES).filter((name) => !ENGINES[name].needsProgram),
    moves: values.moves ? values.moves.split(/[\s,]+/) : [],
    out: values.out || "build/engines",
    levels: positionals,
  };
  const unknown = options.engines.find((name) => !Object.hasOwn(ENGINES, name));
  if (unknown !== undefined) throw new Error(`there is no engine "${unknown}", only ${Object.keys(ENGINES).join(", ")}`);
  const unknownMove = options.moves.find((name) => !Object.hasOwn(COURSES, name));
  if (unknownMove !== undefined) throw new Error(`there is no move "${unknownMove}", only ${Object.keys(COURSES).join(", ")}`);
  if (!/^\w+$/.test(options.seed)) throw new Error(`the seed must be letters and digits, not "${options.seed}"`);
  if (!(options.claims >= 1 && options.claims <= 1e6)) throw new Error(`the claims must number from 1 to a million, not "${values.claims}"`);
  return options;
}

async function readLevels({ levels, seed }) {
  const read = async (path) => ({ level: parse(path).name.replace(/\W/g, "_"), triangles: await readTriangles(path) });
  if (levels.length > 0) return Promise.all(levels.map(read));
  return [{ level: `playground_${seed}`, triangles: playground(seeded(seed, "playground")) }, ...await Promise.all(OWN_LEVELS.map(read))];
}

// A run starts once it has settled, and ends where it fell off the level.
function trimmed(samples, bottom) {
  const fallen = samples.findIndex(([, y]) => y < bottom);
  return samples.slice(SETTLING_TICKS, fallen < 0 ? undefined : fallen).map((sample) => sample.map((value) => Number(value.toFixed(4))));
}

// The daemon gets the very triangles that the controllers have, whatever colliders the file declares.
async function playLevel({ level, triangles }, claims, options, tallies) {
  const bottom = triangles.reduce((least, { a, b, c }) => Math.min(least, a.y, b.y, c.y), Infinity) - 0.5;
  const pickStart = startPicker(triangles, new Hull(triangles));
  const path = join(options.out, `${level}.obj`);
  writeFileSync(path, objText(triangles));
  const daemon = await serve(path);
  for (const name of options.engines) {
    const engine = ENGINES[name], random = seeded(options.seed, level, name);
    const players = Array.from({ length: Math.ceil(claims / TICKS_PER_RUN) }, () => ({ start: pickStart(random), frames: script(random) }));
    const { simulate } = await import(`./controllers/${engine.controller}.js`);
    const runs = (await simulate(triangles, players, engine)).map((samples) => trimmed(samples, bottom));
    const lines = runs.flatMap((run, body) => run.map((sample, tick) => `${body},${tick},${sample}\n`));
    writeFileSync(join(options.out, `${name}-${level}.csv`), `body,tick,x,y,z,grounded\n${lines.join("")}`);
    for (const [i, { settings, network }] of Object.entries(Object.values(TRIALS))) {
      const tally = await judge(daemon.client, runs, settings(engine), network, random);
      tallies[name][i].claims += tally.claims;
      tallies[name][i].corrected += tally.corrected;
    }
  }
  await daemon.stop();
}

const rate = ({ claims, corrected }) => (1e6 * corrected) / claims;

const cell = (tally) => `${rate(tally).toFixed()} (${tally.corrected})`;
const print = (name, cells) => console.log(name.padEnd(20) + cells.map((text) => String(text).padStart(16)).join(""));

// These two print a table, and give a sentence for each engine that is corrected too often.
async function playLevels(options) {
  const levels = await readLevels(options);
  const tallies = Object.fromEntries(options.engines.map((name) => [name, Object.keys(TRIALS).map(() => ({ claims: 0, corrected: 0 }))]));
  for (const level of levels) await playLevel(level, options.claims / levels.length, options, tallies);
  print("Engine", ["claims", ...Object.keys(TRIALS)]);
  for (const [name, row] of Object.entries(tallies)) print(name, [row[0].claims, ...row.map(cell)]);
  return options.engines.filter((name) => !(rate(tallies[name][0]) <= ENGINES[name].most)).map((name) => `${name} may have at most ${ENGINES[name].most}`);
}

async function playMoves({ engines, moves, claims, seed, out }) {
  const courses = moves.length > 0 ? moves : Object.keys(COURSES), faults = [];
  print("Move", ["claims", "in the move", ...Object.keys(RATES)]);
  for (const engine of engines.filter((name) => MOVE_ENGINES.includes(name))) {
    const total = { claims: 0, corrected: 0 };
    for (const course of courses) {
      const tallies = await playCourse(course, engine, claims / courses.length, seeded(seed, course, engine), out);
      const [usual] = tallies;
      print(`${engine} ${course}`, [usual.claims, usual.moving, ...tallies.map(cell)]);
      if (usual.moving === 0) faults.push(`${engine} never made the move "${course}"`);
      total.claims += usual.claims;
      total.corrected += usual.corrected;
    }
    if (!(rate(total) <= MOST_ON_COURSES)) faults.push(`${engine}'s moves may have at most ${MOST_ON_COURSES}`);
  }
  return faults;
}

async function main() {
  const options = readOptions();
  mkdirSync(options.out, { recursive: true });
  console.log(`SEED=${options.seed}; the traces go to ${options.out}`);
  console.log("Corrections in a million claims (and how many)");
  const faults = [...(options.moves.length > 0 ? [] : await playLevels(options)), ...(options.levels.length > 0 ? [] : await playMoves(options))];
  if (faults.length > 0) throw new Error(faults.join("; "));
}

main().catch((error) => {
  console.error(`engines: ${error.message}`);
  process.exit(1);
});
