// The vehicles, as their game would describe them to Footing, and their scripted drivers.
import { FRAME } from "../character.js";

export const FRAMES_PER_RUN = 720;
/** A vehicle first drops on to its wheels or the water, and that is not recorded. */
export const SETTLING_FRAMES = 45;

// Each is a box of `half` extents round a point `above` its origin. It faces along z.
export const CAR = { model: "car", half: [0.9, 0.45, 2], above: 0.8, settings: { medium: "ground", speed: 25, acceleration: 10, turn_rate: 180 } };
export const BOAT = { model: "boat", half: [1.1, 0.6, 3], above: 0.2, settings: { medium: "water", speed: 12, acceleration: 6, turn_rate: 90 } };
export const AIRCRAFT = { model: "aircraft", half: [3, 0.6, 2.5], above: 0, settings: { medium: "air", speed: 40, acceleration: 25, turn_rate: 180 } };

export const WHEEL = { radius: 0.35, travel: 0.3, places: [[0.8, 1.3], [-0.8, 1.3], [0.8, -1.3], [-0.8, -1.3]] };

export function modelText({ half, above }) {
  const [x, y, z] = half;
  return `o hull[part=envelope,shape=box]\nv ${-x} ${above - y} ${-z}\nv ${x} ${above - y} ${-z}\nv ${x} ${above + y} ${z}\nv ${-x} ${above + y} ${z}\nf 1 2 3 4\n`;
}

/** Each frame's `throttle`, `steer` and `climb`, from -1 to 1, and `brake`. Nobody looks ahead, so there are many crashes. */
export function script(random) {
  const frames = Array(SETTLING_FRAMES).fill({ throttle: 0, steer: 0, climb: 0, brake: true });
  while (frames.length < SETTLING_FRAMES + FRAMES_PER_RUN) {
    const throttle = random.pick([1, 1, 1, 1, 1, 0.5, 0, -1]);
    const keys = { throttle, steer: random.pick([0, 0, random.between(-1, 1)]), climb: random.between(-1, 1), brake: throttle === 0 && random.chance(0.5) };
    frames.push(...Array(Math.ceil(random.between(0.4, throttle > 0 ? 4 : 2) / FRAME)).fill(keys));
  }
  return frames.slice(0, SETTLING_FRAMES + FRAMES_PER_RUN);
}

/** The front wheels' angle, which games lessen with speed. */
export const steeringAt = (speed) => 0.55 / (1 + speed / 8);

// One that is stuck backs out.
function keysOf(driver, frame, sample) {
  const keys = driver.frames[frame];
  driver.stuckFor = sample && keys.throttle > 0 && Math.hypot(...sample.slice(7)) < 0.7 ? (driver.stuckFor ?? 0) + 1 : 0;
  if (driver.stuckFor > 30) driver.backsUntil = frame + 70;
  return frame < driver.backsUntil ? { ...keys, throttle: -1, steer: 1 } : keys;
}

/** Steps a world with all its vehicles, and gives for each its `[x, y, z, qx, qy, qz, qw, vx, vy, vz]` at every frame. */
export function record(vehicles, drivers, step) {
  const runs = vehicles.map(() => []);
  for (let frame = 0; frame < SETTLING_FRAMES + FRAMES_PER_RUN; frame++) {
    vehicles.forEach((vehicle, i) => vehicle.control(keysOf(drivers[i], frame, runs[i].at(-1)), frame));
    step();
    if (frame >= SETTLING_FRAMES) vehicles.forEach((vehicle, i) => runs[i].push(vehicle.sample()));
  }
  return runs;
}
