// A box mover in Quake III's manner: friction, acceleration along the wish, sliding and stepping.
import { Vector3 } from "three";
import { FRAME, GRAVITY, JUMP_SPEED, SLOPE_LIMIT, SPEED, STEP } from "../character.js";
import { Hull } from "../hull.js";
import { record } from "../players.js";

const FRICTION = 6, GROUND_ACCELERATION = 10, AIR_ACCELERATION = 1; // each per second
const STOP_SPEED = 0.3 * SPEED;
const GROUND_DEPTH = 0.006;
/** Moving off a plane faster than this, in m/s, it has left it. */
const LEAVING_SPEED = 0.2;
const BUMPS = 4;
/** A clipped velocity points a little away from its plane, so that it doesn't meet it again. */
const OVERCLIP = 1.001;

const raised = (point, height) => point.clone().setY(point.y + height);

function clip(velocity, normal) {
  const into = velocity.dot(normal);
  return velocity.clone().addScaledVector(normal, into < 0 ? -into * OVERCLIP : -into / OVERCLIP);
}

// What is left of a velocity along one of the planes, or else along the crease of two.
function alongPlanes(velocity, planes) {
  const entered = planes.filter((normal) => velocity.dot(normal) < 0);
  const creases = planes.flatMap((a, i) => planes.slice(0, i).map((b) => a.clone().cross(b))).filter((crease) => crease.lengthSq() > 1e-6);
  const ways = [velocity, ...entered.map((normal) => clip(velocity, normal)), ...creases.map((crease) => velocity.clone().projectOnVector(crease))];
  return ways.find((way) => planes.every((normal) => way.dot(normal) > -1e-9)) ?? new Vector3();
}

function slide(hull, { feet, velocity }) {
  const planes = [];
  for (let time = FRAME; planes.length < BUMPS;) {
    const { end, share, normal } = hull.sweep(feet, feet.clone().addScaledVector(velocity, time));
    feet = end;
    if (!normal) break;
    time *= 1 - share;
    planes.push(normal);
    velocity = alongPlanes(velocity, planes);
  }
  return { feet, velocity, blocked: planes.length > 0 };
}

const isFloor = (normal) => normal !== null && normal.y >= Math.cos(SLOPE_LIMIT);

// A move that is blocked is made again a step higher, unless it is rising with no floor near.
function slideOrStep(hull, from) {
  const slid = slide(hull, from);
  if (!slid.blocked || (slid.velocity.y > 0 && !isFloor(hull.sweep(from.feet, raised(from.feet, -STEP)).normal))) return slid;
  const top = hull.sweep(from.feet, raised(from.feet, STEP)).end;
  const { feet, velocity } = slide(hull, { feet: top, velocity: from.velocity });
  const { end, normal } = hull.sweep(feet, raised(feet, from.feet.y - top.y));
  return { feet: end, velocity: normal ? clip(velocity, normal) : velocity };
}

function accelerate(velocity, wish, rate) {
  velocity.addScaledVector(wish, Math.max(Math.min(rate * SPEED * FRAME, SPEED - velocity.dot(wish)), 0));
}

function character(hull, start) {
  let feet = start.clone(), velocity = new Vector3();

  function floor() {
    const { normal } = hull.sweep(feet, raised(feet, -GROUND_DEPTH));
    return isFloor(normal) && !(velocity.y > 0 && velocity.dot(normal) > LEAVING_SPEED) ? normal : null;
  }

  function walk(wish, normal) {
    const speed = Math.hypot(velocity.x, velocity.z);
    velocity.multiplyScalar(speed > 0 ? Math.max(1 - (Math.max(speed, STOP_SPEED) * FRICTION * FRAME) / speed, 0) : 0);
    accelerate(velocity, wish.projectOnPlane(normal).normalize(), GROUND_ACCELERATION);
    ({ feet, velocity } = slideOrStep(hull, { feet, velocity: clip(velocity, normal).setLength(velocity.length()) }));
  }

  function fly(wish) {
    accelerate(velocity, wish, AIR_ACCELERATION);
    velocity.y -= (GRAVITY * FRAME) / 2;
    ({ feet, velocity } = slideOrStep(hull, { feet, velocity }));
    velocity.y -= (GRAVITY * FRAME) / 2;
  }

  return {
    move({ x, z, jump }) {
      const normal = floor(), wish = new Vector3(x, 0, z);
      if (normal && !jump) return walk(wish, normal);
      if (normal) velocity.y = JUMP_SPEED;
      fly(wish);
    },
    feet: () => feet.toArray(),
    grounded: () => floor() !== null,
  };
}

export async function simulate(triangles, players) {
  const hull = new Hull(triangles);
  return players.map(({ start, frames }) => record(character(hull, start), frames));
}
