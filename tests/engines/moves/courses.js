// A small walled course for each move of docs/moves.md. Its objects have the protocol's properties.
import { box, prism } from "../playground.js";
import { baseCourse } from "./base.js";

const HALF = 9;
const WALL_HEIGHT = 25;

const walls = [-1, 1].flatMap((side) => {
  const thickness = side < 0 ? [-HALF - 1, -HALF] : [HALF, HALF + 1];
  return [...box(thickness, [-9, WALL_HEIGHT], [-HALF, HALF]), ...box([-HALF, HALF], [-9, WALL_HEIGHT], thickness)];
});
const floor = (x, z, top = 0) => box(x, [-9, top], z);
const ALL = [-HALF, HALF];
const YARD = [...walls, ...floor(ALL, ALL)];
const LEDGES = [...YARD, ...floor([-6, -3], [-6, -3], 1), ...floor([-3, 0], [-6, -3], 1.65), ...floor([3, 6], [2, 6], 2.3), ...floor([0, 3], [2, 6], 4.5)];

function object(x, y, z, properties) {
  const ranges = [x, y, z];
  return { centre: ranges.map(([low, high]) => (low + high) / 2), half: ranges.map(([low, high]) => (high - low) / 2), properties };
}

/** It goes by `travel` and back at that speed, and waits at each end. With `eases`, it slows toward the ends. */
function platform(x, top, z, travel, speed, { wait = 0, eases = false, properties } = {}) {
  return { ...object(x, [top - 0.2, top], z, properties), route: { travel, speed, wait, eases } };
}

// Ledges to the north and south of a pit, into which nobody's fall is recorded.
const PIT = { level: [...walls, ...floor(ALL, [-HALF, -5]), ...floor(ALL, [5, HALF])], bottom: -4, starts: [[-4, 0, -7], [4, 0, 7], [0, 0, -6]] };

// `isIn` says whether a player is making the move, so that a course which nobody uses fails.
export const COURSES = {
  sliding: {
    ...PIT,
    objects: [
      platform([-8.5, 0], 0, [-4.9, -1.7], [8.4, 0, 0], 7),
      platform([-1.5, 8.5], 0.3, [-1.6, 1.6], [-7, 0, 0], 3, { wait: 1 }),
      platform([-8.5, 0], 0, [1.7, 4.9], [8.4, 0, 0], 3, { eases: true }),
    ],
    isIn: (player) => player.ground?.route,
  },
  rising: {
    ...PIT,
    objects: [
      platform([-8, -0.1], 0, [-4.9, -0.1], [0, 3, 0], 1, { wait: 1 }),
      platform([0.1, 8], -1, [-4.9, -0.1], [0, 3, 0], 3),
      platform([-8.5, -1], -0.5, [0.1, 4.9], [9, 2, 0], 2, { eases: true }),
    ],
    isIn: (player) => player.ground?.route,
  },
  pads: {
    level: LEDGES,
    objects: [
      object([-7, -4], [0, 0.1], [1, 4], { launch: [0, 10, 0] }),
      object([3, 5], [0, 0.1], [-5, -3], { launch: [-4, 8, 6] }),
      object([-2, 0], [0, 0.3], [-1, 1], { launch: [3, 14, 0], solid: false }),
    ],
    isIn: (player) => player.launched,
  },
  belts: {
    level: YARD,
    objects: [
      object([-7, 7], [0, 0.2], [-6, -3], { flow: [6, 0, 0] }),
      object([-7, 7], [0, 0.2], [-3, 0], { flow: [-3, 0, 0] }),
      object([-7, 7], [0, 4], [3, 7], { flow: [4, 0, -2], solid: false }),
    ],
    isIn: (player) => player.flowing,
  },
  one_way: {
    level: YARD,
    objects: [1, 2, 3, 4].map((top) => object([-9 + 1.5 * top, 1 + top], [top - 0.2, top], [-7 + top, 6 - top], { one_way: true })),
    isIn: (player) => player.ground?.properties.one_way,
  },
  // A beach in the west, a quay to hop on to in the east, and a tower to dive from.
  swimming: {
    level: [
      ...walls, ...floor(ALL, ALL, -4), ...prism([[-HALF, -4], [0, -4], [-7, 0.3], [-HALF, 0.3]], -HALF, HALF),
      ...floor([6, HALF], [-HALF, 5], -0.1), ...floor([6, HALF], [5, HALF], 10),
    ],
    starts: [[-8, 0.3, 0], [7.5, -0.1, 0], [7, 10, 7]],
    objects: [object(ALL, [-4.5, 0], [-HALF, -4], { medium: "water", flow: [1.5, 0, 0] }), object(ALL, [-4.5, 0], [-4, HALF], { medium: "water" })],
    isIn: (player) => player.swimming,
  },
  ladders: {
    level: [...YARD, ...floor([2, HALF], ALL, 4), ...floor([-HALF, -4], ALL, 2.5)],
    objects: [object([1.8, 2], [0, 4], [-4, 0], { medium: "ladder" }), object([-4, -3.8], [0, 2.5], [1, 5], { medium: "ladder" })],
    starts: [[0, 0, 0], [4, 4, -2], [-2, 0, 3]],
    isIn: (player) => player.climbing,
  },
  base: baseCourse(YARD, object),
  air_jumps: { level: LEDGES, settings: { air_jumps: 2 }, isIn: (player) => player.airJumps > 0 },
  crouching: { level: LEDGES, crouches: true, isIn: (player) => player.crouched },
  knock_backs: {
    level: LEDGES,
    knocks: [{ across: 14, up: 3 }, { across: 9, up: 6 }, { across: 12, up: 0, duration_ms: 400 }, { across: 0, up: 9 }, { across: 8, up: 0 }],
    isIn: (player) => player.knock,
  },
};

/** Where a course has no `starts` of its own. */
export const STARTS = [[0, 0, -7.5], [-7.5, 0, -1], [7.5, 0, 0]];
