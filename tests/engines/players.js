// Scripted players: where each starts, and the keys that it holds at each frame.
import { Box3, Ray, Vector3 } from "three";
import { FRAME, FRAMES_PER_TICK, SLOPE_LIMIT } from "./character.js";

export const TICKS_PER_RUN = 300;
/** A player first drops onto the floor, and that is not recorded. */
export const SETTLING_TICKS = 10;
/** No triangle counts for more square metres, or everyone would start on the plain around a town. */
const LARGEST_AREA = 200;
const UP = new Vector3(0, 1, 0);

const isFloor = (normal) => normal.y >= Math.cos(SLOPE_LIMIT);

// From within a closed mesh, the nearest face above is seen from its back.
function isEnclosed(hull, feet) {
  const ray = new Ray(feet, UP);
  let nearest = Infinity, enclosed = false;
  for (const { triangle } of hull.facesIn(new Box3(feet, feet.clone().setY(Infinity)))) {
    const height = ray.intersectTriangle(triangle.a, triangle.b, triangle.c, false, new Vector3())?.y ?? Infinity;
    if (height < nearest) [nearest, enclosed] = [height, !triangle.isFrontFacing(UP)];
  }
  return enclosed;
}

function pointOn({ a, b, c }, random) {
  const [u, v] = [Math.sqrt(random.between(0, 1)), random.between(0, 1)];
  return a.clone().lerp(b.clone().lerp(c, v), u);
}

/** Gives a function that picks a place with room to stand, evenly over the level's floors. */
export function startPicker(triangles, hull) {
  let area = 0;
  const floors = triangles.filter((triangle) => isFloor(triangle.getNormal(new Vector3())));
  const sums = floors.map((triangle) => (area += Math.min(triangle.getArea(), LARGEST_AREA)));
  return (random) => {
    for (let tries = 0; floors.length > 0 && tries < 1000; tries++) {
      const share = random.between(0, area);
      const point = pointOn(floors[sums.findIndex((sum) => sum >= share)], random);
      const { stuck, normal, end } = hull.sweep(point.clone().addScaledVector(UP, 0.4), point.clone().addScaledVector(UP, -0.1));
      if (!stuck && normal && isFloor(normal) && !isEnclosed(hull, end)) return end.addScaledVector(UP, 0.1);
    }
    throw new Error("the level has no floor with room to stand on; is Y up, and the unit a metre?");
  };
}

const JUMPING = [
  () => false,
  () => false,
  () => true,
  (random) => random.chance(0.04),
  (random, frame) => frame < 6,
];

/** Each frame's `x` and `z`, of length 1 or 0, and `jump`. A heading is held, so walls are hugged. */
export function script(random) {
  const frames = Array(SETTLING_TICKS * FRAMES_PER_TICK).fill({ x: 0, z: 0, jump: false });
  const length = frames.length + TICKS_PER_RUN * FRAMES_PER_TICK;
  let heading = random.between(0, 2 * Math.PI);
  while (frames.length < length) {
    const pace = random.chance(0.1) ? 0 : 1;
    const turn = random.chance(0.3) ? random.between(-2.5, 2.5) : 0;
    const jumps = random.pick(JUMPING);
    heading += random.chance(0.5) ? random.between(-Math.PI, Math.PI) : random.between(-0.6, 0.6);
    for (let frame = 0, end = random.between(0.3, pace ? 3 : 1) / FRAME; frame < end; frame++) {
      heading += turn * FRAME;
      frames.push({ x: pace * Math.cos(heading), z: pace * Math.sin(heading), jump: jumps(random, frame) });
    }
  }
  return frames.slice(0, length);
}

/** Runs a character through its script, and gives `[x, y, z, grounded]` at each tick. */
export function record(character, frames) {
  const samples = [];
  frames.forEach((keys, frame) => {
    character.move(keys);
    if ((frame + 1) % FRAMES_PER_TICK === 0) samples.push([...character.feet(), Number(character.grounded())]);
  });
  character.free?.();
  return samples;
}
