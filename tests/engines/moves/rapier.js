// A course in Rapier. The game moves each collider itself, and whoever stands on it by as much.
import RAPIER from "@dimforge/rapier3d-compat";
import { FRAME, HEIGHT, RADIUS } from "../character.js";
import { createCharacter, createWorld, floorUnder } from "../controllers/rapier.js";

/** The gap that the controller keeps, in metres. */
const CLEARANCE = 0.01;

const point = ([x, y, z]) => ({ x, y, z });

function character(world, parts, players, start) {
  const { collider, controller } = createCharacter(world, start);
  let height = HEIGHT, ground;
  players.add(collider.handle);
  function feet() {
    const { x, y, z } = collider.translation();
    return [x, y - height / 2, z];
  }
  const teleport = ([x, y, z]) => collider.setTranslation({ x, y: y + height / 2, z });
  const shift = ({ x, y, z }) => teleport(feet().map((at, axis) => at + [x, y, z][axis]));
  function slide(by, passed = []) {
    const meets = (other) => !players.has(other.handle) && !passed.includes(parts.get(other.handle)?.object);
    controller.computeColliderMovement(collider, by, undefined, undefined, meets);
    shift(controller.computedMovement());
    return controller.computedGrounded() ? floorUnder(world, collider, meets) : undefined;
  }
  // Rapier lets a collider that moves go through a character, so the game pushes that out.
  function pushOut(part) {
    const contact = part.moved.some((distance) => distance !== 0) && part.collider.contactCollider(collider, 0);
    if (contact && contact.distance < 0) slide(point([..."xyz"].map((axis) => contact.normal1[axis] * (CLEARANCE - contact.distance))), [part.object]);
  }
  return {
    feet,
    teleport,
    groundVelocity: () => ground?.moved.map((distance) => distance / FRAME),
    move(velocity, rides, passed) {
      if (rides && ground) shift(point(ground.moved));
      parts.forEach(pushOut);
      const floor = slide(velocity.clone().multiplyScalar(FRAME), passed);
      ground = parts.get(floor?.handle);
      return { grounded: floor !== undefined, ground: ground?.object };
    },
    lower: (by) => slide(point([0, -by, 0])),
    resize(newHeight, lift) {
      const [x, y, z] = feet();
      height = newHeight;
      collider.setShape(new RAPIER.Capsule(height / 2 - RADIUS, RADIUS));
      teleport([x, y + lift, z]);
    },
  };
}

export async function open(triangles, objects) {
  const world = await createWorld(triangles), players = new Set();
  const parts = new Map(objects.filter(({ isSolid }) => isSolid).map((object) => {
    const collider = world.createCollider(RAPIER.ColliderDesc.cuboid(...object.half).setTranslation(...object.position));
    return [collider.handle, { object, collider, at: object.position, moved: [0, 0, 0] }];
  }));
  return {
    character: (start) => character(world, parts, players, start),
    frame(moveCharacters) {
      for (const part of parts.values()) {
        const { position } = part.object;
        Object.assign(part, { moved: position.map((at, axis) => at - part.at[axis]), at: position });
        part.collider.setTranslation(point(position));
      }
      world.step();
      moveCharacters();
    },
    free: () => world.free(),
  };
}
