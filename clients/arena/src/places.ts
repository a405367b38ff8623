/** Finds room to play on a level that the game knows nothing about. */

import type { Vector, World } from "footing";
import { add, BODY, distance, dot } from "./rules.js";

const TRIES = 1000;
/** How far from the start the game is played, in metres. */
const REACH = 25;

/** Free places under random points of a box, each with its surface: the connected floor that it is on. */
async function sample(world: World, min: Vector, max: Vector): Promise<{ position: Vector; surface: number }[]> {
  const between = (axis: 0 | 1 | 2): number => min[axis] + Math.random() * (max[axis] - min[axis]);
  const found = await Promise.all(Array.from({ length: TRIES }, async () => {
    const ground = await world.ground({ position: [between(0), between(1), between(2)] });
    if (!ground.hit || !ground.walkable || ground.underside) return [];
    const free = await world.nearestFree({ position: ground.position, within: 1, ...BODY });
    return free.found ? [free] : [];
  }));
  return found.flat();
}

/** Places on the largest floor. The first is the nearest to the level's middle. */
export async function findPlaces(world: World): Promise<[Vector, ...Vector[]]> {
  const { bounds, play_bounds, up } = await world.get();
  const { min, max } = play_bounds ?? bounds ?? { min: up, max: up };
  const all = await sample(world, min, max);
  const shares = new Map<number, number>();
  for (const { surface } of all) shares.set(surface, (shares.get(surface) ?? 0) + 1);
  const largest = [...shares].sort(([, a], [, b]) => b - a)[0]?.[0];
  const onLargest = (places: typeof all): Vector[] => places.filter(({ surface }) => surface === largest).map(({ position }) => position);
  const middle = add(min, add(max, min, -1), 0.5);
  const [start] = onLargest(all).sort((a, b) => distance(a, middle) - distance(b, middle));
  if (!start) throw new Error("the level has no floor with room for a player; `footing inspect` may say why");
  const [across, above] = [add([1, 1, 1], up, -dot(up, [1, 1, 1])), add(start, up, 2)];
  const near = onLargest(await sample(world, add(above, across, -REACH), add(above, across, REACH)));
  return [start, ...near.filter((place) => distance(place, start) > 2)];
}
