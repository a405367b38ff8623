// Rapier's KinematicCharacterController, with the options that its guide shows.
import RAPIER from "@dimforge/rapier3d-compat";
import { FRAME, GRAVITY, HEIGHT, JUMP_SPEED, RADIUS, SLOPE_LIMIT, SPEED, STEP } from "../character.js";
import { indexed } from "../mesh.js";
import { record } from "../players.js";

const OFFSET = 0.01;
const LEAST_TREAD = 0.2;
/** How far below the capsule a game that checks the ground looks for it. */
const CHECK_DEPTH = 0.1;
const UNTURNED = { x: 0, y: 0, z: 0, w: 1 };
const DOWN = { x: 0, y: -1, z: 0 };

export function createCharacter(world, start) {
  const collider = world.createCollider(
    RAPIER.ColliderDesc.capsule(HEIGHT / 2 - RADIUS, RADIUS).setTranslation(start.x, start.y + HEIGHT / 2, start.z),
  );
  const controller = world.createCharacterController(OFFSET);
  controller.enableAutostep(STEP, LEAST_TREAD, false);
  controller.enableSnapToGround(STEP);
  controller.setMaxSlopeClimbAngle(SLOPE_LIMIT);
  controller.setMinSlopeSlideAngle(SLOPE_LIMIT);
  return { collider, controller };
}

/** The collider that a cast down meets, if it is a floor there. */
export function floorUnder(world, collider, predicate) {
  const hit = world.castShape(collider.translation(), UNTURNED, DOWN, collider.shape, 0, CHECK_DEPTH, true, undefined, undefined, collider, undefined, predicate);
  return hit !== null && hit.normal1.y >= Math.cos(SLOPE_LIMIT) ? hit.collider : undefined;
}

function character(world, start, checksGround) {
  const { collider, controller } = createCharacter(world, start);
  let grounded = false, rise = 0;
  return {
    move({ x, z, jump }) {
      if (grounded && rise <= 0) rise = jump ? JUMP_SPEED : 0;
      rise -= GRAVITY * FRAME;
      controller.computeColliderMovement(collider, { x: x * SPEED * FRAME, y: rise * FRAME, z: z * SPEED * FRAME });
      const from = collider.translation(), moved = controller.computedMovement();
      collider.setTranslation({ x: from.x + moved.x, y: from.y + moved.y, z: from.z + moved.z });
      grounded = controller.computedGrounded() && (!checksGround || floorUnder(world, collider) !== undefined);
    },
    feet() {
      const { x, y, z } = collider.translation();
      return [x, y - HEIGHT / 2, z];
    },
    grounded: () => grounded,
    free() {
      world.removeCharacterController(controller);
      world.removeCollider(collider, false);
    },
  };
}

export async function createWorld(triangles) {
  await RAPIER.init();
  const world = new RAPIER.World({ x: 0, y: -GRAVITY, z: 0 });
  const { vertices, indices } = indexed(triangles);
  world.createCollider(RAPIER.ColliderDesc.trimesh(vertices, indices));
  world.step();
  return world;
}

export async function simulate(triangles, players, { checksGround = false }) {
  const world = await createWorld(triangles);
  const runs = players.map(({ start, frames }) => record(character(world, start, checksGround), frames));
  world.free();
  return runs;
}
