// Draws one storey of a scene's places: the plan, zones, buildings, vehicles and objects.
import { COLOURS, INK, tint } from "./palette.js";
import { line, polygons } from "./pen.js";
import { metres } from "./scene.js";
import { Tiles } from "./tiles.js";

/** @typedef {import("./scene.js").Scene} Scene */
/** @typedef {{parent: number, kind: string, isOwn: boolean, solid: Path2D, overhead: Path2D, arrows: Path2D}} Batch */

/** The opacity of what is on another storey. */
export const FAINT = 0.18;
/** What one can be inside is drawn first, and can be seen through. */
const HOLLOW = ["water", "flow", "sensor", "open"];

/** @param {Site} site @param {Vec} place */
const matrixOf = ({ axes }, place) => new DOMMatrix([...axes.map((value) => value / 10000), ...place]);

/** @param {Vec} polygon */
const middleOf = (polygon) => [0, 1].map((axis) => polygon.reduce((sum, value, i) => sum + (i % 2 === axis ? value : 0), 0) * 2 / polygon.length);

/** @param {Path2D} path @param {Vec} centre @param {Vec} way */
function addArrow(path, [x, y], way) {
  const [dx, dy] = way.map((value) => 0.5 * value / Math.hypot(...way));
  path.addPath(line([[x - dx, y - dy], [x + dx, y + dy]]));
  path.addPath(line([[x - dy * 0.7, y + dx * 0.7], [x + dx, y + dy], [x + dy * 0.7, y - dx * 0.7]]));
}

/** One path for all that look alike and move together. @param {ObjectsAnswer} answer @param {number} shown the storey */
function batchObjects({ objects, outlines }, shown) {
  const paths = outlines.map(({ solid, overhead }) => [polygons(solid), polygons(overhead)]);
  /** @type {Map<string, Batch>} */
  const batches = new Map();
  for (const [, parent, x, y, storey, outline, kind, ...push] of objects) {
    if (storey > shown) continue;
    const isOwn = storey === shown;
    const key = [parent, kind, isOwn].join();
    const batch = batches.get(key) ?? { parent, kind, isOwn, solid: new Path2D(), overhead: new Path2D(), arrows: new Path2D() };
    batches.set(key, batch);
    batch.solid.addPath(paths[outline][0], { e: x / 100, f: y / 100 });
    batch.overhead.addPath(paths[outline][1], { e: x / 100, f: y / 100 });
    if (push.some(Boolean)) {
      const middle = middleOf(outlines[outline].solid.flat());
      addArrow(batch.arrows, metres([x + middle[0], y + middle[1]]), push);
    }
  }
  /** @param {Batch} batch */
  const layer = ({ isOwn, kind }) => (!isOwn ? 0 : HOLLOW.includes(kind) ? 1 : kind === "object" ? 2 : 3);
  return [...batches.values()].sort((a, b) => layer(a) - layer(b));
}

export class Painter {
  /** @type {Tiles | null} */ tiles = null;
  /** @type {{of: unknown, storey: number, list: Batch[]}} */ batches = { of: null, storey: 0, list: [] };
  /** @type {Map<number, DOMMatrix>} of the buildings and vehicles that were drawn */ matrices = new Map();
  /** @type {Parameters<import("./pen.js").Pen["label"]>[]} */ labels = [];

  /** @param {import("./pen.js").Pen} pen */
  constructor(pen) {
    this.pen = pen;
  }

  /** @param {Tiles} tiles @param {number} number @param {number} storey @param {DOMMatrix} matrix */
  sheet(tiles, number, storey, matrix) {
    const { storeys, rooms } = tiles.plan.sheets[number];
    if (number && !storeys.length) return;
    // All the storeys beyond its own look the same.
    const [lowest, highest] = [storeys[0]?.number ?? 0, storeys.at(-1)?.number ?? 0];
    this.pen.within(matrix, 1, () => tiles.draw(this.pen.context, number, Math.max(lowest - 1, Math.min(highest + 1, storey))));
    for (const room of rooms) {
      const [left, top, right, bottom] = metres(room.bounds);
      const { x, y } = matrix.transformPoint({ x: (left + right) / 2, y: (top + bottom) / 2 });
      if (room.storey === storey) this.labels.push([room.name, [x, y], "#59626e", right - left]);
    }
  }

  /** @param {Plan} plan */
  zones({ zones }) {
    for (const { name, outline } of zones) {
      const [xs, ys] = [0, 1].map((axis) => metres(outline.filter((_, i) => i % 2 === axis)));
      const [left, right] = [Math.min(...xs), Math.max(...xs)];
      this.pen.stroke(polygons([outline]), COLOURS.zone, 1.2, [6, 5]);
      this.labels.push([name, [(left + right) / 2, Math.min(...ys) + 12 * this.pen.pixel], COLOURS.zone, right - left]);
    }
  }

  /** @param {Tiles} tiles @param {Site} site @param {Vec} place @param {number} score @param {number} storey */
  vehicle(tiles, site, place, score, storey) {
    const { pen } = this;
    const { name, solid, storeys } = tiles.plan.sheets[site.sheet];
    const [left, top, right, bottom] = site.car ?? [];
    const path = polygons(site.car ? [[left, top, right, top, right, bottom, left, bottom]] : solid);
    const isOwn = site.storey === storey || (!site.car && storeys.some(({ number }) => site.storey + number === storey));
    const matrix = matrixOf(site, place);
    this.matrices.set(site.id, matrix);
    pen.within(matrix, isOwn ? 1 : 2 * FAINT, () => {
      pen.stroke(path, score >= 0.3 ? tint(score) : COLOURS.zone, score >= 0.3 ? 7 : 2.5);
      pen.fill(path, COLOURS.vehicle);
    });
    if (!site.car) this.sheet(tiles, site.sheet, storey - site.storey, matrix);
    if (isOwn && (site.car || !storeys.length)) this.labels.push([site.car ? "elevator" : name, place, COLOURS.zone, 4]);
  }

  /** An outline is stroked before it is filled, which hides the edges between its polygons. @param {Batch} batch */
  batch({ kind, solid, overhead, arrows }) {
    const { pen } = this;
    const colour = COLOURS[kind] ?? COLOURS.object;
    const isHollow = HOLLOW.includes(kind);
    pen.fill(overhead, `${colour}30`);
    pen.stroke(solid, kind === "object" ? "#5d4c35" : colour, isHollow ? 1.2 : 2.5, isHollow || kind === "one way" ? [4, 4] : []);
    pen.fill(solid, isHollow ? `${colour}${kind === "water" ? "88" : "38"}` : colour);
    pen.stroke(arrows, INK, 1.5);
  }

  /** @param {ObjectsAnswer} answer @param {number} storey */
  objects(answer, storey) {
    if (this.batches.of !== answer || this.batches.storey !== storey)
      this.batches = { of: answer, storey, list: batchObjects(answer, storey) };
    for (const batch of this.batches.list)
      if (!batch.parent || this.matrices.has(batch.parent))
        this.pen.within(this.matrices.get(batch.parent) ?? null, batch.isOwn ? 1 : FAINT, () => this.batch(batch));
  }

  ruler() {
    const { pen, pen: { pixel, camera } } = this;
    const length = 10 ** Math.floor(Math.log10(240 * pixel));
    const [left, top] = camera.rectangle().map((side) => side + 26 * pixel);
    pen.stroke(line([[left, top], [left + length, top]]), INK, 2);
    pen.label(`${length} m`, [left + length / 2, top - 11 * pixel], INK);
  }

  /** @param {Scene} scene @param {number} storey @param {boolean} withVehicles */
  paint(scene, storey, withVehicles) {
    const { plan, objects } = scene;
    if (plan !== this.tiles?.plan) this.tiles = plan && new Tiles(scene.path, plan);
    const { tiles } = this;
    if (!tiles) return;
    this.matrices.clear();
    this.labels = [];
    tiles.begin();
    this.sheet(tiles, 0, storey, new DOMMatrix());
    if (storey === 0) this.zones(tiles.plan);
    for (const site of objects?.buildings ?? []) {
      const matrix = matrixOf(site, metres(site.place));
      this.matrices.set(site.id, matrix);
      this.sheet(tiles, site.sheet, storey, matrix);
    }
    const vehicles = withVehicles ? [...scene.vehicles.values()] : [];
    for (const vehicle of vehicles.sort((a, b) => Number(!!a.site.car) - Number(!!b.site.car)))
      this.vehicle(tiles, vehicle.site, scene.place(vehicle), vehicle.score, storey);
    if (objects) this.objects(objects, storey);
    for (const label of this.labels) this.pen.label(...label);
    tiles.end();
    this.ruler();
  }
}
