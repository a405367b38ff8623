// Plays a course live against the daemon. The game server moves the objects and gives the knock-backs,
// and the players' engine learns of both 200 ms late. Their claims are in the world's coordinates.
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Vector3 } from "three";
import { Verdict } from "../../../clients/typescript/dist/index.mjs";
import { FRAMES_PER_TICK, TICK_MS } from "../character.js";
import { serve } from "../daemon.js";
import { objText } from "../mesh.js";
import { trianglesOf } from "../playground.js";
import { bot } from "./bot.js";
import { COURSES, STARTS } from "./courses.js";
import { Player } from "./player.js";

export const MOVE_ENGINES = ["jolt", "rapier"];
/** The ticks from one row to the next, and how many of the players send at that rate. */
export const RATES = { "20 a second": { every: 1, players: 3 }, "10 a second": { every: 2, players: 1 } };

const LATE_TICKS = 4;
const FIRST_OBJECT = 100;
/** Each player starts again so often, and after a correction, so that one fault counts once. */
const TICKS_PER_LIFE = 240;
const KNOCK_ODDS = 0.05, CROUCH_ODDS = 0.15;
/** How many of a player's last rows and calls are written out with a correction. */
const TOLD_ROWS = 30;

const rounded = (xyz) => xyz.map((value) => Number(value.toFixed(4)));

/** Where its route has an object after so many seconds. */
function placeOn({ centre, route: { travel, speed, wait, eases } }, seconds) {
  const leg = Math.hypot(...travel) / speed, phase = seconds % (2 * (leg + wait)), out = phase < leg + wait;
  const done = Math.min((out ? phase : phase - leg - wait) / leg, 1), share = out ? done : 1 - done;
  return centre.map((at, axis) => at + travel[axis] * (eases ? (1 - Math.cos(Math.PI * share)) / 2 : share));
}

class Match {
  constructor(world, course, random, log) {
    const objects = (course.objects ?? []).map(({ properties = {}, ...object }, i) => ({
      ...object, properties, id: FIRST_OBJECT + i, position: object.centre, past: Array(LATE_TICKS + 2).fill(object.centre), seconds: 0,
      isSolid: properties.solid !== false && !properties.medium,
    }));
    Object.assign(this, { world, course, random, log, objects, tick: 0, seats: [], tallies: [] });
  }

  async open(scene, engine) {
    this.scene = scene;
    for (const { id, position, half, properties } of this.objects)
      await this.world.object.add({ id, position, shapes: [{ type: "box", half_extents: half }], ...properties });
    for (const { every, players } of Object.values(RATES)) {
      const tally = { claims: 0, corrected: 0, moving: 0 };
      this.tallies.push(tally);
      for (let i = 0; i < players; i++) {
        const id = this.seats.length + 1, player = new Player(scene.character(new Vector3()), this.objects, this.course.settings?.air_jumps ?? 0);
        const seat = { id, every, tally, player, seq: 0, keys: bot(this.random, this.objects) };
        // Players pass through one another.
        await this.world.body.spawn({ id, position: this.anyStart(), engine, group: 2, mask: 1, ...this.course.settings });
        await this.restart(seat);
        this.seats.push(seat);
      }
    }
  }

  anyStart() {
    return this.random.pick(this.course.starts ?? STARTS);
  }

  async restart(seat) {
    const { id, player } = seat, position = this.anyStart();
    if (player.crouched) player.crouch(false);
    player.rest();
    player.character.teleport(position.map((at, axis) => at + (axis === 1 ? 0.02 : 0)));
    const { epoch } = await this.world.body.teleport({ id, position });
    await this.world.body.set({ id, height: player.height });
    Object.assign(seat, { epoch, born: this.tick, knock: undefined, told: [] });
  }

  /** One that is blocked goes on from where it stopped. */
  async moveObject(object) {
    const seconds = object.seconds + TICK_MS / 1000;
    const { position, blocked } = await this.world.object.move({ id: object.id, position: placeOn(object, seconds) });
    object.past = [...object.past.slice(1), position];
    object.seconds = blocked ? object.seconds : seconds;
  }

  call(seat, method, keys) {
    seat.told.push(`${method} ${JSON.stringify(keys)}`);
    return this.world.body[method]({ id: seat.id, ...keys });
  }

  async knock(seat) {
    const { random } = this;
    if (seat.knock?.tick === this.tick) seat.player.knockBack(seat.knock.velocity, seat.knock.duration_ms);
    if (seat.knock?.tick >= this.tick || seat.player.knock || !random.chance(KNOCK_ODDS)) return;
    const { across, up, duration_ms } = random.pick(this.course.knocks), angle = random.between(0, 2 * Math.PI);
    const velocity = rounded([across * Math.cos(angle), up, across * Math.sin(angle)]);
    seat.knock = { velocity, duration_ms, tick: this.tick + LATE_TICKS };
    await this.call(seat, "impulse", { velocity, duration_ms, enforce: true });
  }

  /** It crouches only in the air. */
  async crouch(seat) {
    const { player } = seat;
    if (!this.random.chance(CROUCH_ODDS) || (player.grounded && !player.crouched)) return;
    player.crouch(!player.crouched);
    await this.call(seat, "set", { height: player.height, anchor: "head", from_seq: seat.seq + 1 });
  }

  simulate() {
    for (let frame = 1; frame <= FRAMES_PER_TICK; frame++) {
      for (const object of this.objects) object.position = object.past[0].map((at, axis) => at + ((object.past[1][axis] - at) * frame) / FRAMES_PER_TICK);
      this.scene.frame(() => this.seats.forEach(({ player, keys }) => player.move(keys(player.character.feet()))));
    }
  }

  async claim(seat) {
    const { id, player, tally, told, every } = seat, feet = rounded(player.character.feet());
    const seen = this.objects.filter(({ route }) => route).map((object) => `${object.id} seen ${rounded(object.position)} is ${rounded(object.past.at(-1))}`);
    const { rows: [[, , verdict, ...result]] } = await this.world.moveRows({ rows: [[id, ++seat.seq, seat.epoch, every * TICK_MS, ...feet]] });
    told.push(`tick ${this.tick} seq ${seat.seq} claim ${feet} ${player.grounded ? `on ${player.ground?.id ?? "the level"}` : "in the air"} ${seen.join("; ")}`);
    tally.claims++;
    tally.moving += Boolean(this.course.isIn(player));
    if (verdict !== Verdict.Accepted) {
      tally.corrected++;
      this.log([`body ${id}, a row every ${every * TICK_MS} ms:`, ...told.slice(-TOLD_ROWS), `verdict ${verdict}, to ${rounded(result.slice(0, 3))}`, ""].join("\n"));
    }
    if (verdict !== Verdict.Accepted || feet[1] < this.course.bottom || this.tick - seat.born >= TICKS_PER_LIFE) await this.restart(seat);
  }

  async playTick() {
    const { course, seats } = this;
    this.tick++;
    await Promise.all([this.world.step(), ...this.objects.filter(({ route }) => route).map((object) => this.moveObject(object))]);
    if (course.knocks) await Promise.all(seats.map((seat) => this.knock(seat)));
    if (course.crouches) await Promise.all(seats.map((seat) => this.crouch(seat)));
    this.simulate();
    await Promise.all(seats.filter(({ born, every }) => (this.tick - born) % every === 0).map((seat) => this.claim(seat)));
  }
}

/** Gives a tally for each of RATES, of which the first has that many claims. Corrections are written to a file in `out`. */
export async function playCourse(name, engine, claims, random, out) {
  const course = COURSES[name], triangles = trianglesOf(course.level), path = join(out, `${name}.obj`);
  writeFileSync(path, objText(triangles));
  const daemon = await serve(path);
  const world = daemon.client.world((await daemon.client.hello()).worlds[0]);
  const match = new Match(world, course, random, (text) => appendFileSync(join(out, `${engine}-${name}.txt`), `${text}\n`));
  const { open } = await import(`./${engine}.js`);
  const scene = await open(triangles, match.objects);
  await match.open(scene, engine);
  while (match.tallies[0].claims < claims) await match.playTick();
  scene.free();
  await daemon.stop();
  return match.tallies;
}
