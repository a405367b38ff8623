/** Finds room to play on a level that the game knows nothing about. */

import type { Ray, Vector, World } from "footing";
import { add, BODY, distance, dot, facing } from "./rules.js";

const TRIES = 1000;
/** Steps of these shares of a box fill it more evenly than chance would, and give each level the same start every time. */
const STRIDES: Vector = [0.8191725, 0.6710436, 0.5497005];
const LOOKS = 8;
/** In metres: how far from the start the game is played, how far and from what height a place looks for walls, and the room left round those. */
const [REACH, SIGHT, EYE, MARGIN] = [25, 2000, 1.5, 5];
/** A floor with no wall in reach still counts for this much. */
const OPEN_SHELTER = 0.05;

interface Place {
  position: Vector;
  /** The connected floor that it is on. */
  surface: number;
  /** Where its looks all round met something. */
  walls: Vector[];
}

const vector = (part: (axis: 0 | 1 | 2) => number): Vector => [part(0), part(1), part(2)];

/** Free places under points all over a box. */
async function sample(world: World, up: Vector, min: Vector, max: Vector): Promise<Place[]> {
  const found = await Promise.all(Array.from({ length: TRIES }, async (_, turn) => {
    const ground = await world.ground({ position: vector((axis) => min[axis] + ((turn * STRIDES[axis]) % 1) * (max[axis] - min[axis])) });
    if (!ground.hit || !ground.walkable || ground.underside) return [];
    const free = await world.nearestFree({ position: ground.position, within: 1, ...BODY });
    if (!free.found) return [];
    const eye = add(free.position, up, EYE);
    const { hits } = await world.raycast({
      kind: "move",
      rays: Array.from({ length: LOOKS }, (__, look): Ray => [eye, add(eye, facing(up, (2 * Math.PI * look) / LOOKS), SIGHT)]),
    });
    return [{ ...free, walls: hits.flatMap(({ position }) => (position ? [position] : [])) }];
  }));
  return found.flat();
}

/** How far walls close a floor in, from 0 for a roof or a bare plane to 1 for a room. */
function shelter(places: Place[]): number {
  const near = places.flatMap(({ position, walls }) => walls.filter((wall) => distance(wall, position) < REACH));
  return near.length / (LOOKS * places.length);
}

/** Places on the main floor, which is large and has walls. The first is the nearest to the level's middle. */
export async function findPlaces(world: World): Promise<[Vector, ...Vector[]]> {
  const { bounds, play_bounds, up } = await world.get();
  const whole = play_bounds ?? bounds ?? { min: up, max: up };
  const across = add([1, 1, 1], up, -dot(up, [1, 1, 1]));
  const wide = await sample(world, up, whole.min, whole.max);
  // A level may stand on a plane that is kilometres wide, so look again where the walls are.
  const walls = wide.flatMap((place) => place.walls);
  const corner = (from: Vector, pick: typeof Math.min, margin: number): Vector =>
    vector((axis) => (across[axis] && walls.length ? pick(...walls.map((wall) => wall[axis])) + margin : from[axis]));
  const [min, max] = [corner(whole.min, Math.min, -MARGIN), corner(whole.max, Math.max, MARGIN)];
  const close = await sample(world, up, min, max);

  const on = (floor: number | undefined, places: Place[]): Place[] => places.filter(({ surface }) => surface === floor);
  const worth = (floor: number): number => on(floor, close).length * (OPEN_SHELTER + shelter(on(floor, [...wide, ...close]))) ** 2;
  const [main] = [...new Set(close.map(({ surface }) => surface))].sort((a, b) => worth(b) - worth(a));
  const middle = add(min, add(max, min, -1), 0.5);
  const [start] = on(main, close).map(({ position }) => position).sort((a, b) => distance(a, middle) - distance(b, middle));
  if (!start) throw new Error("the level has no floor with room for a player; `footing inspect` may say why");
  const above = add(start, up, 2);
  const near = on(main, await sample(world, up, add(above, across, -REACH), add(above, across, REACH)));
  return [start, ...near.map(({ position }) => position).filter((place) => distance(place, start) > 2)];
}
