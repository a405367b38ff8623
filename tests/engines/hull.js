// Sweeps the character's box through triangles, by separating axes.
import { Box3, Vector3 } from "three";
import { HEIGHT, RADIUS } from "./character.js";

const CELL = 2;
/** A sweep stops this far short of a face. */
const GAP = 0.002;
const AXES = [new Vector3(1, 0, 0), new Vector3(0, 1, 0), new Vector3(0, 0, 1)];

// The planes of the triangle grown by the box. The feet are in it when they are behind them all.
function grownPlanes(triangle) {
  const { a, b, c } = triangle;
  const edges = [b.clone().sub(a), c.clone().sub(b), a.clone().sub(c)];
  const bevels = edges.flatMap((edge) => AXES.map((axis) => edge.clone().normalize().cross(axis)));
  return [triangle.getNormal(new Vector3()), ...AXES, ...bevels]
    .filter((axis) => axis.lengthSq() > 1e-8)
    .flatMap((axis) => [axis.clone().normalize(), axis.clone().normalize().negate()])
    .map((normal) => {
      const reach = RADIUS * (Math.abs(normal.x) + Math.abs(normal.z)) + HEIGHT * Math.max(-normal.y, 0);
      return { normal, offset: Math.max(normal.dot(a), normal.dot(b), normal.dot(c)) + reach };
    });
}

function clip(planes, from, to, hit) {
  let enter = -Infinity, leave = 1, normal = null;
  for (const plane of planes) {
    const start = plane.normal.dot(from) - plane.offset, end = plane.normal.dot(to) - plane.offset;
    if (start > 0 && (end >= GAP || end >= start)) return;
    if (start > 0 && (start - GAP) / (start - end) > enter) [enter, normal] = [(start - GAP) / (start - end), plane.normal];
    if (start <= 0 && end > 0) leave = Math.min(leave, start / (start - end));
  }
  if (!normal) Object.assign(hit, { stuck: true, share: 0 });
  else if (enter < leave && Math.max(enter, 0) < hit.share) Object.assign(hit, { share: Math.max(enter, 0), normal });
}

function* cellsOf({ min, max }) {
  for (let x = Math.floor(min.x / CELL); x <= max.x / CELL; x++)
    for (let z = Math.floor(min.z / CELL); z <= max.z / CELL; z++) yield x * 2 ** 21 + z;
}

export class Hull {
  #cells = new Map();

  constructor(triangles) {
    for (const triangle of triangles) {
      const face = { triangle, bounds: new Box3().setFromPoints([triangle.a, triangle.b, triangle.c]) };
      for (const cell of cellsOf(face.bounds)) (this.#cells.get(cell) ?? this.#cells.set(cell, []).get(cell)).push(face);
    }
  }

  facesIn(box) {
    const faces = new Set();
    for (const cell of cellsOf(box))
      for (const face of this.#cells.get(cell) ?? []) if (face.bounds.intersectsBox(box)) faces.add(face);
    return faces;
  }

  /** How far the feet get, the `normal` of what stops them, and whether they start `stuck`. */
  sweep(from, to) {
    const box = new Box3().setFromPoints([from, to]).expandByVector(new Vector3(RADIUS, 0, RADIUS)).expandByScalar(GAP);
    box.max.y += HEIGHT;
    const hit = { share: 1, normal: null, stuck: false };
    for (const face of this.facesIn(box)) clip((face.planes ??= grownPlanes(face.triangle)), from, to, hit);
    return { ...hit, end: from.clone().lerp(to, hit.share) };
  }
}
