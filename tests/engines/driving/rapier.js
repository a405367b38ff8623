// Rapier's rigid bodies: a car on DynamicRayCastVehicleController, a boat that floats on waves, and an aircraft.
import RAPIER from "@dimforge/rapier3d-compat";
import { Quaternion, Vector3 } from "three";
import { FRAME, GRAVITY } from "../character.js";
import { indexed } from "../mesh.js";
import { record, steeringAt, WHEEL } from "./vehicles.js";

const MASS = 1000;
/** A vehicle's groups if it meets only the level, and if it meets the others too. */
const ALONE = 0x00020001, TOGETHER = 0x00020003;

const vector = (from) => new Vector3().copy(from);
const turnOf = (body) => { const { x, y, z, w } = body.rotation(); return new Quaternion(x, y, z, w); };
const axis = (body, x, y, z) => new Vector3(x, y, z).applyQuaternion(turnOf(body));
const push = (body, acceleration) => body.applyImpulse(acceleration.multiplyScalar(MASS * FRAME), true);

// Steers its spin toward `wanted`, in radians a second.
function spin(body, wanted, share) {
  body.setAngvel(vector(body.angvel()).lerp(wanted, share), true);
}

function car(world, body, { settings }, { groups }) {
  const controller = world.createVehicleController(body);
  controller.setIndexForwardAxis = 2;
  WHEEL.places.forEach(([x, z], i) => {
    controller.addWheel({ x, y: WHEEL.radius + WHEEL.travel - 0.08, z }, { x: 0, y: -1, z: 0 }, { x: -1, y: 0, z: 0 }, WHEEL.travel, WHEEL.radius);
    controller.setWheelSuspensionStiffness(i, 30);
    controller.setWheelSuspensionCompression(i, 2);
    controller.setWheelSuspensionRelaxation(i, 2.5);
    controller.setWheelMaxSuspensionForce(i, 30000);
    controller.setWheelFrictionSlip(i, 1.5);
  });
  return ({ throttle, steer, brake }) => {
    const speed = vector(body.linvel()).length();
    WHEEL.places.forEach(([, z], i) => {
      controller.setWheelEngineForce(i, speed < settings.speed - 0.5 ? (throttle * 7 * MASS) / 4 : 0);
      controller.setWheelBrake(i, brake ? 40 : 0);
      controller.setWheelSteering(i, z > 0 ? steer * steeringAt(speed) : 0);
    });
    controller.updateVehicle(FRAME, undefined, groups);
  };
}

function boat(_, body, { half, above, settings }, { sea }) {
  return ({ throttle, steer }, frame) => {
    let wet = 0;
    for (const [x, z] of [[1, 1], [1, -1], [-1, 1], [-1, -1]]) {
      const point = axis(body, x * half[0], above - half[1], z * half[2]).add(body.translation());
      const depth = Math.min(sea + 0.3 * Math.sin(point.x / 4 + 1.5 * frame * FRAME) - point.y, 2 * half[1]);
      if (depth <= 0) continue;
      wet += 1 / 4;
      body.applyImpulseAtPoint({ x: 0, y: ((GRAVITY * depth) / 0.4 - 2 * body.velocityAtPoint(point).y) * (MASS / 4) * FRAME, z: 0 }, point, true);
    }
    const velocity = vector(body.linvel()), side = axis(body, 1, 0, 0);
    const thrust = axis(body, 0, 0, velocity.length() < settings.speed - 0.5 ? 5 * throttle : 0);
    push(body, thrust.addScaledVector(side, -1.5 * velocity.dot(side)).addScaledVector(velocity, -0.2).multiplyScalar(wet));
    spin(body, vector(body.angvel()).setY(steer), 0.05 * wet);
  };
}

// Its wings turn its velocity toward its nose, and lift it more the faster it goes.
function aircraft(_, body, { settings }) {
  body.setLinvel(axis(body, 0, 0, 20), true);
  return ({ throttle, steer, climb }) => {
    const velocity = vector(body.linvel()), speed = velocity.length(), nose = axis(body, 0, 0, 1), up = axis(body, 0, 1, 0), side = axis(body, 1, 0, 0);
    const air = Math.min(speed / 20, 1), slip = velocity.clone().addScaledVector(nose, -velocity.dot(nose));
    push(body, nose.clone().multiplyScalar(speed < settings.speed - 1 ? 12 * Math.abs(throttle) : 0)
      .addScaledVector(slip, -1.5 * air).addScaledVector(up, GRAVITY * air * air).addScaledVector(velocity, -0.004 * speed));
    spin(body, side.clone().multiplyScalar(-0.9 * climb).addScaledVector(nose, -3 * (side.y + 0.8 * steer)).addScaledVector(up, 0.6 * steer), 0.1 * air);
  };
}

const CONTROLS = { ground: car, water: boat, air: aircraft };

export async function simulate(triangles, drivers, { kind, together, sea }) {
  await RAPIER.init();
  const world = new RAPIER.World({ x: 0, y: -GRAVITY, z: 0 });
  const { vertices, indices } = indexed(triangles), groups = together ? TOGETHER : ALONE;
  world.createCollider(RAPIER.ColliderDesc.trimesh(vertices, indices).setCollisionGroups(0x0001ffff));
  const vehicles = drivers.map(({ start, yaw }, i) => {
    const rotation = { x: 0, y: Math.sin(yaw / 2), z: 0, w: Math.cos(yaw / 2) };
    const body = world.createRigidBody(RAPIER.RigidBodyDesc.dynamic().setTranslation(start.x, start.y, start.z).setRotation(rotation)
      .setLinearDamping(0.02).setAngularDamping(0.2).setCanSleep(false).setCcdEnabled(true));
    world.createCollider(RAPIER.ColliderDesc.cuboid(...kind.half).setTranslation(0, kind.above, 0).setMass(MASS)
      .setRestitution(0.2 * (i % 4)).setCollisionGroups(groups), body);
    return {
      control: CONTROLS[kind.settings.medium](world, body, kind, { groups, sea }),
      sample: () => [...vector(body.translation()), ...turnOf(body), ...vector(body.linvel())],
    };
  });
  const runs = record(vehicles, drivers, () => world.step());
  world.free();
  return runs;
}
