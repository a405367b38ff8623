// Someone at the keys, who wanders, makes for the course's objects, stands still and jumps.
import { FRAME } from "../character.js";

const JUMP_ODDS = [0, 0, 1, 0.04, 0.15];
/** It stops this near to its goal, in metres. */
const ARRIVED = 0.5;

function anyPlan(random, objects) {
  const angle = random.between(0, 2 * Math.PI), seeks = objects.length > 0 && random.chance(0.6);
  return {
    frames: random.between(0.3, 3) / FRAME,
    pace: random.chance(0.2) ? 0 : 1,
    heading: [Math.cos(angle), Math.sin(angle)],
    goal: seeks && { object: random.pick(objects), shares: [random.between(-0.8, 0.8), 0, random.between(-0.8, 0.8)] },
    jumpOdds: random.pick(JUMP_ODDS),
    dive: random.chance(0.3),
  };
}

function headingTo({ object: { position, half }, shares }, feet) {
  const way = [0, 2].map((axis) => position[axis] + shares[axis] * half[axis] - feet[axis]), distance = Math.hypot(...way);
  return way.map((part) => (distance > ARRIVED || Math.min(half[0], half[2]) < ARRIVED ? part / distance : 0));
}

/** Gives a function from the feet to the next frame's keys. */
export function bot(random, objects) {
  let plan = { frames: 0 };
  return (feet) => {
    if (plan.frames-- <= 0) plan = anyPlan(random, objects);
    const [x, z] = (plan.goal ? headingTo(plan.goal, feet) : plan.heading).map((part) => part * plan.pace);
    return { x, z, jump: plan.jumpOdds > 0 && random.chance(plan.jumpOdds), dive: plan.dive };
  };
}
