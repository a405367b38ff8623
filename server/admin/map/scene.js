// One world as the map knows it, kept up to date by polling.
import { get, list } from "./api.js";
import { onOtherStorey, stack } from "./floors.js";
import { Plane } from "./plane.js";

const MOST_OBJECTS = 20000;
const MOST_BODIES = 100000;
/** Metres between two polls beyond which something was teleported, and doesn't glide. */
const LEAP = 8;

/** @param {Vec} a @param {Vec} b @param {number} share */
const mix = (a, b, share) => a.map((value, i) => value + (b[i] - value) * share);

export class Scene {
  plane = new Plane([0, 1, 0], []);
  /** @type {import("./floors.js").Floor[]} */ floors = [];
  /** @type {Zone[]} */ zones = [];
  /** @type {Row[]} */ elevators = [];
  /** @type {Thing[]} */ objects = [];
  /** @type {Map<string, Surface[]>} by model */ decks = new Map();
  /** @type {Map<number, Placed & {from: Vec}>} */ vehicles = new Map();
  /** @type {Map<number, {id: number, from: Vec, position: Vec, violation: number, radius: number, faint: boolean}>} */
  bodies = new Map();
  /** @type {Correction[]} the chosen body's, newest first */ corrections = [];
  /** @type {BodyState | null} */ state = null;
  chosen = 0;
  storey = 0;
  /** Differs whenever the floors do. */
  layout = "";
  polledAt = 0;
  period = 100;
  moving = false;

  /** @param {string} name */
  constructor(name) {
    this.name = name;
    this.path = `/${encodeURIComponent(name)}`;
  }

  /** Where something is drawn: on its way to the newest position, arriving with the next poll.
   * @param {{from: Vec, position: Vec}} mover */
  place({ from, position }) {
    return mix(from, position, this.progress());
  }

  progress() {
    return Math.min(1, (performance.now() - this.polledAt) / this.period);
  }

  /** @param {{from: Vec, position: Vec} | undefined} before @param {Vec} position */
  start(before, position) {
    const from = before ? this.place(before) : position;
    return Math.hypot(...from.map((value, i) => value - position[i])) > LEAP ? position : from;
  }

  /** @param {string} path */
  async floorsAt(path) {
    /** @type {Surface[]} */
    const surfaces = await list(this.path + path, "surfaces");
    return surfaces.filter((surface) => !surface.underside);
  }

  /** @param {World} world @returns {Promise<boolean>} whether the floors changed */
  async pollLayout(world) {
    this.objects = await list(`${this.path}/objects`, "objects", MOST_OBJECTS);
    /** @type {Placed[]} */
    const buildings = await list(`${this.path}/buildings`, "buildings");
    const layout = JSON.stringify([world.up, world.bounds, world.triangles, buildings]);
    if (layout === this.layout) return false;
    const play = world.play_bounds;
    /** Whether it is no part of a sky box or a lid. @param {Surface} surface */
    const isInPlay = ({ bounds }) =>
      !play || bounds.min.every((low, i) => low <= play.max[i] && bounds.max[i] >= play.min[i]);
    const surfaces = (await this.floorsAt("/surfaces")).filter(isInPlay);
    this.zones = await list(`${this.path}/zones`, "zones");
    this.plane = new Plane(world.up, surfaces);
    this.floors = stack(surfaces, buildings, this.plane);
    this.decks.clear();
    this.layout = layout;
    return true;
  }

  async pollMovers() {
    /** @type {[Row[], Placed[]]} */
    const [rows, vehicles] = await Promise.all([
      list(`${this.path}/positions`, "positions", MOST_BODIES),
      list(`${this.path}/vehicles`, "vehicles", MOST_OBJECTS),
    ]);
    for (const { id, model } of vehicles)
      if (!this.decks.has(model)) this.decks.set(model, await this.floorsAt(`/surfaces?site=${id}`));
    this.elevators = rows.filter((row) => row[4] === "elevator");
    const upper = this.floors.filter((floor) => floor.storey > Math.min(0, this.storey));
    this.bodies = new Map(rows.filter((row) => row[4] === "body").map(([id, x, y, z, , violation, radius]) => {
      const position = [x, y, z];
      const faint = onOtherStorey(upper, this.storey, [...this.plane.flat(position), this.plane.height(position)]);
      return [id, { id, from: this.start(this.bodies.get(id), position), position, violation, radius, faint }];
    }));
    this.vehicles = new Map(vehicles.map((vehicle) =>
      [vehicle.id, { ...vehicle, from: this.start(this.vehicles.get(vehicle.id), vehicle.position) }]));
    this.moving = [...this.bodies.values(), ...this.vehicles.values()]
      .some(({ from, position }) => from.some((value, i) => Math.abs(value - position[i]) > 1e-3));
    const now = performance.now();
    this.period = Math.min(500, now - this.polledAt);
    this.polledAt = now;
  }

  async pollChosen() {
    const id = this.chosen;
    if (!this.bodies.has(id)) {
      this.state = null;
      return;
    }
    /** @type {[BodyState, {corrections: Correction[]}]} */
    const [state, { corrections }] = await Promise.all([
      get(`${this.path}/bodies/${id}`),
      get(`${this.path}/corrections?id=${id}&limit=5`),
    ]);
    if (id === this.chosen) Object.assign(this, { state, corrections });
  }
}
