// Surfaces as paths to draw, sorted into storeys.

/** @typedef {import("./plane.js").Plane} Plane */
/** @typedef {ReturnType<typeof trace>} Floor */

/** A floor this many metres above the highest of a storey starts the next. */
const STOREY_GAP = 1.5;
/** Of the level's floors, only the largest count as lying under others. Treads and ledges don't. */
const SUPPORTS = { most: 500, leastArea: 8 };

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

/** @param {Floor} upper @param {Floor} lower */
function covers(upper, lower) {
  return upper.min[2] > lower.max[2] + STOREY_GAP && [0, 1].every((i) =>
    2 * (Math.min(upper.max[i], lower.max[i]) - Math.max(upper.min[i], lower.min[i])) >
    Math.min(upper.max[i] - upper.min[i], lower.max[i] - lower.min[i]));
}

/** A level's floors come at any height, so one is upstairs only if it covers another.
 * @param {Floor[]} floors lowest first */
function numberLevel(floors) {
  const supports = floors.filter(({ area }) => area >= SUPPORTS.leastArea)
    .sort((a, b) => b.area - a.area).slice(0, SUPPORTS.most);
  for (const floor of floors)
    for (const lower of supports)
      if (covers(floor, lower)) floor.storey = Math.max(floor.storey, lower.storey + 1);
  const ground = supports[0]?.storey ?? 0;
  for (const floor of floors) floor.storey -= ground;
}

/** @param {Floor[]} floors lowest first @param {number} base the height of storey 0 */
function numberBuilding(floors, base) {
  /** @type {{top: number}[]} */
  const storeys = [];
  for (const floor of floors) {
    let storey = storeys.at(-1);
    const [low, high] = [floor.min[2], floor.max[2]];
    if (!storey || (!floor.walkway && low > storey.top + STOREY_GAP))
      storeys.push((storey = { top: low }));
    if (!floor.walkway) storey.top = Math.max(storey.top, high);
    floor.storey = storeys.length - 1;
  }
  const gaps = storeys.map(({ top }) => Math.abs(top - base));
  const ground = gaps.indexOf(Math.min(...gaps));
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
  for (const [id, site] of sites) {
    if (id) numberBuilding(site, bases.get(id) ?? 0);
    else numberLevel(site);
  }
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
