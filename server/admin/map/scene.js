// One world as the map last heard of it. The daemon sends centimetres, and these are metres.

/** Metres between two polls beyond which something was teleported, and doesn't glide. */
const LEAP = 8;
/** Square metres of floor under which a storey is offered only while something is on it. */
const LEAST_STOREY = 8;

/** @param {Vec} centimetres */
export const metres = (centimetres) => centimetres.map((value) => value / 100);
/** @param {Vec} a @param {Vec} b */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

export class Scene {
  /** @type {Plan | null} */ plan = null;
  /** @type {World | null} */ world = null;
  /** @type {Map<number, Mover & {radius: number}>} */ bodies = new Map();
  /** @type {Map<number, Mover & {site: Site}>} */ vehicles = new Map();
  /** @type {ObjectsAnswer | null} */ objects = null;
  /** @type {[id: number, score: number][]} the highest first */ scores = [];
  /** @type {Correction[]} of all bodies, newest first */ latest = [];
  /** Whether more is in sight than the daemon sends. */
  isCrowded = false;
  /** The storey of the place that was last asked about. */
  storeyAt = 0;
  polledAt = 0;
  period = 200;
  moving = false;

  /** @param {string} name */
  constructor(name) {
    this.name = name;
    this.path = `v1/worlds/${encodeURIComponent(name)}`;
  }

  /** Where a point in the game's coordinates is on the map. @param {Vec} point */
  flat(point) {
    return this.plan ? [dot(point, this.plan.right), dot(point, this.plan.down)] : [0, 0];
  }

  progress() {
    return this.moving ? Math.min(1, (performance.now() - this.polledAt) / this.period) : 1;
  }

  /** Where something is drawn: on its way to the newest place, arriving with the next poll. @param {Mover} mover */
  place({ from, to }, share = this.progress()) {
    return [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share];
  }

  /** @param {number} id */
  mover(id) {
    return this.bodies.get(id) ?? this.vehicles.get(id);
  }

  /** @param {BodiesAnswer} answer */
  takeBodies({ bodies, vehicles, scores, more, storey_at }) {
    const share = this.progress();
    let moving = false;
    /** @param {number} id @param {Vec} to @param {number} storey @param {number} tenths */
    const moved = (id, to, storey, tenths) => {
      const before = this.mover(id);
      const from = before ? this.place(before, share) : to;
      const way = Math.hypot(from[0] - to[0], from[1] - to[1]);
      moving ||= way > 1e-3;
      return { id, from: way > LEAP ? to : from, to, storey, score: tenths / 10 };
    };
    this.bodies = new Map(bodies.map(([id, x, y, storey, score, radius]) =>
      [id, Object.assign(moved(id, [x / 100, y / 100], storey, score), { radius: radius / 100 })]));
    this.vehicles = new Map(vehicles.map((site) =>
      [site.id, { ...moved(site.id, metres(site.place), site.storey, site.score ?? 0), site }]));
    this.scores = scores.map(([id, tenths]) => [id, tenths / 10]);
    const now = performance.now();
    Object.assign(this, { moving, isCrowded: more, storeyAt: storey_at, period: Math.min(1000, now - this.polledAt), polledAt: now });
  }

  /** Drops all that came with a plan. */
  clear() {
    Object.assign(this, { plan: null, objects: null, bodies: new Map(), vehicles: new Map(), scores: [], latest: [] });
  }

  /** From the highest down. */
  storeys() {
    const numbers = new Set([0]);
    for (const sheet of this.plan?.sheets ?? [])
      for (const { number, area } of sheet.storeys) if (area >= LEAST_STOREY) numbers.add(number);
    for (const { storey } of this.bodies.values()) numbers.add(storey);
    for (const object of this.objects?.objects ?? []) numbers.add(object[4]);
    return [...numbers].sort((a, b) => b - a);
  }
}
