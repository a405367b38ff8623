// A base of 3 m rooms on two storeys, made wholly of objects: slabs that meet at seams, walls, doorways,
// a flight of stairs, and ladders to the upper floor and the roof. Each piece is `[x, y, z]` ranges.
const ROOM = 3, SLAB = 0.2, THICK = 0.1;
const STEPS = 15;
const EDGES = [-6, -3, 0, 3];

const floorAt = (storey) => SLAB + ROOM * storey;
const slab = (x, z, storey) => [[x, x + ROOM], [floorAt(storey) - SLAB, floorAt(storey)], [z, z + ROOM]];

/** Along x from that corner. */
function wall(x, z, storey, hasDoor) {
  const low = floorAt(storey), high = floorAt(storey + 1) - SLAB, depth = [z - THICK, z + THICK];
  if (!hasDoor) return [[[x, x + ROOM], [low, high], depth]];
  return [[[x, x + 0.8], [low, high], depth], [[x + 2.2, x + ROOM], [low, high], depth], [[x + 0.8, x + 2.2], [low + 2.2, high], depth]];
}

const across = (pieces) => pieces.map(([x, y, z]) => [z, y, x]);

function step(i) {
  const top = floorAt(0) + (ROOM * (i + 1)) / STEPS, tread = (2 * ROOM) / STEPS;
  return [[-3 + i * tread, -3 + (i + 1) * tread], [top - SLAB, top], [-6, -3.2]];
}

const overStairs = (x, z) => z === -6 && (x === -3 || x === 0);

const PIECES = [
  ...EDGES.flatMap((x) => EDGES.flatMap((z) => [slab(x, z, 0), ...(overStairs(x, z) ? [] : [slab(x, z, 1)]), ...(x >= 0 && z >= 0 ? [slab(x, z, 2)] : [])])),
  ...[0, 1].flatMap((storey) => EDGES.flatMap((at, i) => [...wall(at, 0, storey, (i + storey) % 2 === 0), ...(at >= 0 ? across(wall(at, 0, storey, at === 0)) : [])])),
  ...Array.from({ length: STEPS }, (_, i) => step(i)),
];
const LADDERS = [[[-6.2, -6], [0, floorAt(1)], [0.5, 5.5]], [[-0.3, -0.1], [floorAt(1), floorAt(2)], [3.2, 5.8]]];

/** `object` is that of courses.js, and `level` the yard that the base stands in. */
export const baseCourse = (level, object) => ({
  level,
  objects: [...PIECES.map((ranges) => object(...ranges)), ...LADDERS.map((ranges) => object(...ranges, { medium: "ladder" }))],
  starts: [[-7.5, 0, 3], [-4.5, floorAt(0), -4.5], [1.5, floorAt(0), 1.5], [4.5, floorAt(1), -4.5], [-2, floorAt(1), 4.5]],
  isIn: (player) => player.climbing || player.ground !== undefined,
});
