// Surfaces as paths to draw, sorted into storeys.

/** @typedef {import("./plane.js").Plane} Plane */
/** @typedef {ReturnType<typeof trace>} Floor */

/** A floor this many metres above the highest of a storey starts the next. */
const STOREY_GAP = 1.5;

/** @param {Surface} surface @param {Plane} plane @param {(point: Vec) => Vec} place */
export function trace(surface, plane, place = (point) => point) {
  const fill = new Path2D();
  const edges = { ledge: new Path2D(), portal: new Path2D(), wall: new Path2D() };
  for (const chain of surface.chains) {
    chain.forEach(({ from, to, kind }, i) => {
      const [a, b] = [plane.flat(place(from)), plane.flat(place(to))];
      if (i === 0) fill.moveTo(...a);
      fill.lineTo(...b);
      edges[kind].moveTo(...a);
      edges[kind].lineTo(...b);
    });
  }
  const { site, room, walkway, area } = surface;
  return { site, room, walkway, area, fill, edges, storey: 0, ...plane.box(surface.bounds) };
}

/** Numbers one site's floors, lowest first, so that storey 0 is the largest or the one at `base`.
 * @param {Floor[]} floors @param {number | undefined} base */
function numberStoreys(floors, base) {
  /** @type {{top: number, area: number}[]} */
  const storeys = [];
  for (const floor of floors) {
    let storey = storeys.at(-1);
    const [low, high] = [floor.min[2], floor.max[2]];
    if (!storey || (!floor.walkway && low > storey.top + STOREY_GAP))
      storeys.push((storey = { top: low, area: 0 }));
    if (!floor.walkway) storey.top = Math.max(storey.top, high);
    storey.area += floor.area;
    floor.storey = storeys.length - 1;
  }
  const merit = storeys.map(({ top, area }) => (base === undefined ? area : -Math.abs(top - base)));
  const ground = merit.indexOf(Math.max(...merit));
  for (const floor of floors) floor.storey -= ground;
}

/** The floors in the order of painting. Each building counts its own storeys, wherever it stands.
 * @param {Surface[]} surfaces @param {Placed[]} buildings @param {Plane} plane */
export function stack(surfaces, buildings, plane) {
  const floors = surfaces.map((surface) => trace(surface, plane)).sort((a, b) => a.min[2] - b.min[2]);
  const bases = new Map(buildings.map(({ id, position }) => [id, plane.height(position)]));
  /** @type {Map<number, Floor[]>} */
  const sites = new Map();
  for (const floor of floors) {
    const site = sites.get(floor.site) ?? [];
    site.push(floor);
    sites.set(floor.site, site);
  }
  for (const [id, site] of sites) numberStoreys(site, bases.get(id));
  /** @param {Floor} floor */
  const layer = (floor) => (floor.walkway ? 2 : floor.site ? 1 : 0);
  return floors.sort((a, b) => a.storey - b.storey || layer(a) - layer(b));
}

/** @param {Floor[]} floors @param {number} storey @param {Vec} at as right, down and height
 * @returns {boolean} whether that place is on a hidden floor, or under one that is shown */
export function onOtherStorey(floors, storey, [x, y, height]) {
  return floors.some(({ min, max, storey: own }) =>
    x > min[0] && x < max[0] && y > min[1] && y < max[1] &&
    (own > storey ? height > min[2] - 0.3 : own > 0 && height < min[2] - STOREY_GAP));
}
