// Draws a scene. The floors go on a layer that is kept until the view changes.
import { trace } from "./floors.js";
import { BACKGROUND, COLOURS, tint } from "./palette.js";
import { posed } from "./plane.js";

/** @typedef {import("./scene.js").Scene} Scene */
/** @typedef {CanvasRenderingContext2D} Pen */

/** Metres by which its top is below that of the largest floor. */
const LOW_GROUND = 1;
const CORNERS = [0, 1, 2, 3, 4, 5, 6, 7].map((i) => [1, 2, 4].map((bit) => (i & bit ? 1 : -1)));
const RIM = Array.from({ length: 20 }, (_, i) => [Math.cos(i * Math.PI / 10), Math.sin(i * Math.PI / 10)]);

/** @param {Vec[]} points */
function polygon(points) {
  const path = new Path2D();
  for (const [x, y] of points) path.lineTo(x, y);
  path.closePath();
  return path;
}

/** @param {Vec} centre @param {number} radius */
function disc([x, y], radius) {
  const path = new Path2D();
  path.arc(x, y, radius, 0, 2 * Math.PI);
  return path;
}

/** The convex outline of points. @param {Vec[]} points */
function outline(points) {
  points.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  return polygon([points, [...points].reverse()].flatMap((side) => {
    /** @type {Vec[]} */
    const kept = [];
    for (const p of side) {
      for (; kept.length > 1; kept.pop()) {
        const [a, b] = kept.slice(-2);
        if ((b[0] - a[0]) * (p[1] - a[1]) > (b[1] - a[1]) * (p[0] - a[0])) break;
      }
      kept.push(p);
    }
    return kept;
  }));
}

/** A shape from above. The API gives no hull's corners, so a small disc marks one.
 * @param {Thing} thing @param {Shape} shape @param {import("./plane.js").Plane} plane */
function silhouette(thing, shape, plane) {
  /** @param {Vec} point */
  const place = (point) => plane.flat(posed(posed(point, shape.offset, shape.rotation), thing.position, thing.rotation));
  const { half_extents: half, radius = 0.3, height = 0 } = shape;
  if (half) return outline(CORNERS.map((corner) => place(corner.map((sign, i) => sign * half[i]))));
  const { up, right, down } = plane;
  const ends = shape.type === "capsule" ? [radius, height - radius] : [0, height];
  return outline(ends.flatMap((along) => RIM.map(([c, s]) => shape.type === "cylinder"
    ? place(up.map((v, i) => v * along + radius * (c * right[i] + s * down[i])))
    : place(up.map((v) => v * along)).map((v, i) => v + radius * (i ? s : c)))));
}

export class Painter {
  layer = /** @type {Pen} */ (document.createElement("canvas").getContext("2d"));
  layerShows = "";
  screenShows = "";
  /** @type {WeakMap<Thing, Path2D[]>} */ silhouettes = new WeakMap();

  /** @param {import("./camera.js").Camera} camera */
  constructor(camera) {
    this.camera = camera;
    this.screen = /** @type {Pen} */ (camera.canvas.getContext("2d"));
    this.pen = this.screen;
  }

  /** @param {Path2D} path @param {string} colour */
  fill(path, colour) {
    this.pen.fillStyle = colour;
    this.pen.fill(path);
  }

  /** @param {Path2D} path @param {string} colour @param {number} width in pixels @param {number[]} dashes */
  stroke(path, colour, width, dashes = []) {
    Object.assign(this.pen, { strokeStyle: colour, lineWidth: width / this.camera.scale });
    this.pen.setLineDash(dashes.map((dash) => dash / this.camera.scale));
    this.pen.stroke(path);
  }

  /** Writes text, unless it is wider than `room` metres.
   * @param {string} text @param {Vec} at @param {string} colour */
  label(text, [x, y], colour, room = Infinity) {
    const { pen, camera: { scale } } = this;
    pen.save();
    pen.translate(x, y);
    pen.scale(1 / scale, 1 / scale);
    pen.setLineDash([]);
    Object.assign(pen, { font: "600 11px system-ui, sans-serif", textAlign: "center", fillStyle: colour, strokeStyle: "#fffc", lineWidth: 3 });
    if (pen.measureText(text).width < room * scale) {
      pen.strokeText(text, 0, 4);
      pen.fillText(text, 0, 4);
    }
    pen.restore();
  }

  /** @param {import("./floors.js").Floor} floor @param {string} colour */
  floor({ fill, edges, walkway }, colour) {
    this.fill(fill, walkway ? COLOURS.walkway : colour);
    this.stroke(edges.ledge, COLOURS.ledge, 1.1);
    this.stroke(edges.portal, COLOURS.portal, 1.2, [3, 3]);
    this.stroke(edges.wall, COLOURS.wall, Math.min(3, 0.9 + this.camera.scale / 14));
  }

  /** @param {Scene} scene */
  level({ floors, storey, zones, plane }) {
    const shown = floors.filter((floor) => floor.storey <= storey && this.camera.sees(floor));
    const largest = floors.reduce((a, b) => (b.area > a.area ? b : a), floors[0]);
    for (const floor of shown) {
      const low = floor.min[2] <= largest.min[2] && floor.max[2] < largest.max[2] - LOW_GROUND;
      const outdoors = low ? COLOURS["low ground"] : COLOURS.ground;
      this.floor(floor, floor.room || floor.site ? COLOURS.room : outdoors);
    }
    for (const zone of zones) {
      const points = zone.outline.map((pair) => plane.flatPair(pair));
      const [xs, ys] = [0, 1].map((i) => points.map((point) => point[i]));
      const [left, right] = [Math.min(...xs), Math.max(...xs)];
      this.fill(polygon(points), "#ffffff38");
      this.stroke(polygon(points), COLOURS.zone, 1.2, [6, 5]);
      this.label(zone.name, [(left + right) / 2, Math.min(...ys) + 12 / this.camera.scale], COLOURS.zone, right - left);
    }
    const tops = new Map(shown.map((floor) => [floor.site, floor.storey]));
    for (const { room, walkway, site, storey: own, min, max } of shown)
      if (room && !walkway && own === tops.get(site))
        this.label(room, [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2], "#59626e", max[0] - min[0]);
  }

  /** @param {Scene} scene */
  things(scene) {
    const { plane } = scene;
    for (const vehicle of scene.vehicles.values()) {
      const at = scene.place(vehicle);
      for (const deck of scene.decks.get(vehicle.model) ?? [])
        this.floor(trace(deck, plane, (point) => posed(point, at, vehicle.rotation)), COLOURS.vehicle);
      this.label(vehicle.model, plane.flat(at), COLOURS.zone, 6);
    }
    for (const [, x, y, z, , , radius] of scene.elevators) {
      this.stroke(disc(plane.flat([x, y, z]), radius), COLOURS.zone, 1.2);
      this.label("elevator", plane.flat([x, y, z]), COLOURS.zone, 3 * radius);
    }
    for (const thing of scene.objects) {
      const paths = this.silhouettes.get(thing) ?? thing.shapes.map((shape) => silhouette(thing, shape, plane));
      this.silhouettes.set(thing, paths);
      const colour = thing.sensor ? COLOURS.sensor : COLOURS.object;
      const solid = thing.solid && !thing.sensor;
      for (const path of paths) {
        this.fill(path, solid ? colour : `${colour}22`);
        this.stroke(path, solid ? "#5d4c35" : colour, 1, solid ? [] : [4, 3]);
      }
    }
  }

  /** @param {Scene} scene */
  bodies(scene) {
    const pixel = 1 / this.camera.scale;
    for (const body of scene.bodies.values()) {
      const at = scene.plane.flat(scene.place(body));
      const radius = Math.max(body.radius, 3.5 * pixel);
      this.pen.globalAlpha = body.faint ? 0.25 : 1;
      const path = disc(at, radius);
      this.stroke(path, "#fff", 2);
      this.fill(path, tint(body.violation));
      this.pen.globalAlpha = 1;
      if (body.id === scene.chosen) this.stroke(disc(at, radius + 5 * pixel), COLOURS.wall, 2);
    }
  }

  /** @param {Scene} scene */
  corrections({ corrections, plane }) {
    const pixel = 1 / this.camera.scale;
    corrections.forEach((correction, age) => {
      const [claimed, allowed] = [plane.flat(correction.claimed), plane.flat(correction.position)];
      this.pen.globalAlpha = 1 - age * 0.15;
      const line = new Path2D();
      line.moveTo(...allowed);
      line.lineTo(...claimed);
      this.stroke(line, COLOURS.claimed, 2, [4, 4]);
      this.stroke(disc(claimed, 5 * pixel), COLOURS.claimed, 2);
      this.fill(disc(allowed, 3 * pixel), COLOURS.allowed);
      if (age > 0) return;
      const away = (claimed[1] > allowed[1] ? 20 : -20) * pixel;
      this.label("claimed", [claimed[0], claimed[1] + away], COLOURS.claimed);
      this.label("allowed", [allowed[0], allowed[1] - away], COLOURS.allowed);
    });
    this.pen.globalAlpha = 1;
  }

  ruler() {
    const { x, y, scale, canvas } = this.camera;
    const metres = 10 ** Math.floor(Math.log10(240 / scale));
    const [left, low] = [x - (canvas.clientWidth / 2 - 24) / scale, y + (canvas.clientHeight / 2 - 18) / scale];
    this.stroke(polygon([[left, low], [left + metres, low]]), COLOURS.wall, 2);
    this.label(`${metres} m`, [left + metres / 2, low - 11 / scale], COLOURS.wall);
  }

  /** @param {Scene} scene */
  paint(scene) {
    const { camera, screen, layer } = this;
    const { clientWidth, clientHeight } = camera.canvas;
    const view = [camera.x, camera.y, camera.scale, clientWidth, clientHeight, devicePixelRatio];
    const shows = [view, scene.storey, scene.name, scene.layout].join();
    const frame = [shows, scene.polledAt, scene.moving && scene.progress()].join();
    if (frame === this.screenShows) return;
    this.screenShows = frame;
    camera.begin(screen);
    if (shows !== this.layerShows) {
      camera.begin((this.pen = layer));
      this.level(scene);
      [this.pen, this.layerShows] = [screen, shows];
    }
    screen.save();
    screen.resetTransform();
    screen.fillStyle = BACKGROUND;
    screen.fillRect(0, 0, screen.canvas.width, screen.canvas.height);
    screen.drawImage(layer.canvas, 0, 0);
    screen.restore();
    this.things(scene);
    this.bodies(scene);
    if (scene.state) this.corrections(scene);
    this.ruler();
  }
}
