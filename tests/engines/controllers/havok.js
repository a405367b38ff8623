// Babylon.js's PhysicsCharacterController on Havok, with the three states of its guide's sample.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";
import "@babylonjs/core/Physics/joinedPhysicsEngineComponent.js";
import { CharacterSupportedState, PhysicsCharacterController } from "@babylonjs/core/Physics/v2/characterController.js";
import { PhysicsMotionType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import { PhysicsShapeMesh } from "@babylonjs/core/Physics/v2/physicsShape.js";
import { HavokPlugin } from "@babylonjs/core/Physics/v2/Plugins/havokPlugin.js";
import { Scene } from "@babylonjs/core/scene.js";
import HavokPhysics from "@babylonjs/havok";
import { FRAME, GRAVITY, HEIGHT, JUMP_SPEED, RADIUS, SLOPE_LIMIT, SPEED, STEP } from "../character.js";
import { indexed } from "../mesh.js";
import { record } from "../players.js";

const UP = Vector3.Up(), DOWN = Vector3.Down(), FORWARD = new Vector3(0, 0, 1), STILL = Vector3.Zero();
const PULL = DOWN.scale(GRAVITY);

function character(scene, start) {
  const centre = new Vector3(start.x, start.y + HEIGHT / 2, start.z);
  const controller = new PhysicsCharacterController(centre, { capsuleHeight: HEIGHT, capsuleRadius: RADIUS }, scene);
  controller.maxSlopeCosine = Math.cos(SLOPE_LIMIT);
  controller.maxStepHeight = STEP;
  const steer = (normal, wish) => controller.calculateMovement(FRAME, FORWARD, normal, controller.getVelocity(), STILL, wish, UP);

  const velocityIn = {
    air(support, wish) {
      const velocity = steer(UP, wish);
      return velocity.set(velocity.x, controller.getVelocity().y - GRAVITY * FRAME, velocity.z);
    },
    // Uphill the velocity is made level, and longer by what the solver will take off it.
    ground({ averageSurfaceNormal: normal }, wish) {
      const velocity = steer(normal, wish);
      return velocity.y > 1e-3 ? normal.cross(velocity).cross(UP).scale(1 / normal.y) : velocity;
    },
    jump: () => controller.getVelocity().multiplyByFloats(1, 0, 1).addInPlace(UP.scale(JUMP_SPEED)),
  };

  let state = "air";
  return {
    move({ x, z, jump }) {
      const support = controller.checkSupport(FRAME, DOWN);
      if (state === "jump" || support.supportedState !== CharacterSupportedState.SUPPORTED) state = "air";
      else state = state === "ground" && jump ? "jump" : "ground";
      controller.setVelocity(velocityIn[state](support, new Vector3(x * SPEED, 0, z * SPEED)));
      controller.integrate(FRAME, support, PULL);
    },
    feet: () => controller.getPosition().subtract(UP.scale(HEIGHT / 2)).asArray(),
    grounded: () => state === "ground",
    free: () => controller.dispose(),
  };
}

export async function simulate(triangles, players) {
  Logger.LogLevels = Logger.ErrorLogLevel;
  const wasmBinary = readFileSync(createRequire(import.meta.url).resolve("@babylonjs/havok/lib/esm/HavokPhysics.wasm"));
  const engine = new NullEngine();
  const scene = Object.assign(new Scene(engine), { useRightHandedSystem: true });
  scene.enablePhysics(PULL, new HavokPlugin(false, await HavokPhysics({ wasmBinary })));
  const mesh = new Mesh("level", scene);
  const { vertices, indices } = indexed(triangles);
  Object.assign(new VertexData(), { positions: vertices, indices }).applyToMesh(mesh);
  new PhysicsBody(mesh, PhysicsMotionType.STATIC, false, scene).shape = new PhysicsShapeMesh(mesh, scene);
  scene.getPhysicsEngine()._step(FRAME);
  const runs = players.map(({ start, frames }) => record(character(scene, start), frames));
  engine.dispose();
  return runs;
}
