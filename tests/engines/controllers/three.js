// three.js's Octree and Capsule, driven in the manner of its first-person example.
import { Vector3 } from "three";
import { Capsule } from "three/addons/math/Capsule.js";
import { Octree } from "three/addons/math/Octree.js";
import { FRAME, GRAVITY, HEIGHT, JUMP_SPEED, RADIUS, SPEED } from "../character.js";
import { record } from "../players.js";

const SUBSTEPS = 5;
/** The share of its speed that it loses in a second, on the floor. */
const DRAG = 4;
/** In the air, as shares of those on the floor. Together they let it reach 16 m/s. */
const AIR_DRAG = 0.1, AIR_CONTROL = 0.32;
const LEAST_FLOOR_NORMAL = 0.15;

function character(octree, start) {
  const above = (height) => start.clone().setY(start.y + height);
  const capsule = new Capsule(above(RADIUS), above(HEIGHT - RADIUS), RADIUS);
  const velocity = new Vector3();
  let onFloor = false;

  function substep({ x, z, jump }, time) {
    velocity.addScaledVector(new Vector3(x, 0, z), SPEED * DRAG * time * (onFloor ? 1 : AIR_CONTROL));
    if (!onFloor) velocity.y -= GRAVITY * time;
    else if (jump) velocity.y = JUMP_SPEED;
    velocity.addScaledVector(velocity, Math.expm1(-DRAG * time) * (onFloor ? 1 : AIR_DRAG));
    capsule.translate(velocity.clone().multiplyScalar(time));
    const contact = octree.capsuleIntersect(capsule);
    onFloor = Boolean(contact) && contact.normal.y >= LEAST_FLOOR_NORMAL;
    if (!contact) return;
    if (!onFloor) velocity.projectOnPlane(contact.normal);
    capsule.translate(contact.normal.multiplyScalar(contact.depth));
  }

  let touched = false;
  return {
    move(keys) {
      touched = false;
      for (let i = 0; i < SUBSTEPS; i++) {
        substep(keys, FRAME / SUBSTEPS);
        touched ||= onFloor;
      }
    },
    feet: () => [capsule.start.x, capsule.start.y - RADIUS, capsule.start.z],
    grounded: () => touched,
  };
}

export async function simulate(triangles, players) {
  // By default it splits so finely that a large level takes minutes.
  const octree = Object.assign(new Octree(), { trianglesPerLeaf: 24, maxLevel: 7 });
  for (const triangle of triangles) octree.addTriangle(triangle);
  octree.build();
  return players.map(({ start, frames }) => record(character(octree, start), frames));
}
