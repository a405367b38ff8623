// Jolt's VehicleConstraint with its wheeled controller, whose wheels are cast as rays.
import { FRAME } from "../character.js";
import { createWorld, Jolt, LAYER } from "../controllers/jolt.js";
import { record, steeringAt, WHEEL } from "./vehicles.js";

const MOST_STEERING = 0.55;

function wheels() {
  const settings = new Jolt.VehicleConstraintSettings();
  settings.mWheels.clear();
  for (const [x, z] of WHEEL.places) {
    const wheel = new Jolt.WheelSettingsWV();
    wheel.mPosition = new Jolt.Vec3(x, WHEEL.radius + WHEEL.travel - 0.08, z);
    Object.assign(wheel, { mRadius: WHEEL.radius, mWidth: 0.2, mSuspensionMinLength: 0.05, mSuspensionMaxLength: WHEEL.travel, mMaxSteerAngle: z > 0 ? MOST_STEERING : 0 });
    settings.mWheels.push_back(wheel);
  }
  const controller = new Jolt.WheeledVehicleControllerSettings();
  controller.mDifferentials.clear();
  for (const left of [0, 2])
    controller.mDifferentials.push_back(Object.assign(new Jolt.VehicleDifferentialSettings(), { mLeftWheel: left, mRightWheel: left + 1, mEngineTorqueRatio: 0.5 }));
  controller.mEngine.mMaxTorque = 800;
  settings.mController = controller;
  return settings;
}

function car(world, { half, above, settings }, { start, yaw }) {
  const system = world.GetPhysicsSystem(), bodies = system.GetBodyInterface();
  const shape = new Jolt.RotatedTranslatedShapeSettings(new Jolt.Vec3(0, above, 0), new Jolt.Quat(0, 0, 0, 1), new Jolt.BoxShapeSettings(new Jolt.Vec3(...half)));
  const creation = new Jolt.BodyCreationSettings(new Jolt.OffsetCenterOfMassShapeSettings(new Jolt.Vec3(0, -half[1], 0), shape).Create().Get(), new Jolt.RVec3(start.x, start.y, start.z),
    new Jolt.Quat(0, Math.sin(yaw / 2), 0, Math.cos(yaw / 2)), Jolt.EMotionType_Dynamic, LAYER);
  Object.assign(creation, { mOverrideMassProperties: Jolt.EOverrideMassProperties_CalculateInertia, mAllowSleeping: false });
  creation.mMassPropertiesOverride.mMass = 1500;
  const body = bodies.CreateBody(creation);
  bodies.AddBody(body.GetID(), Jolt.EActivation_Activate);
  const constraint = new Jolt.VehicleConstraint(body, wheels());
  constraint.SetVehicleCollisionTester(new Jolt.VehicleCollisionTesterRay(LAYER));
  system.AddConstraint(constraint);
  system.AddStepListener(new Jolt.VehicleConstraintStepListener(constraint));
  const controller = Jolt.castObject(constraint.GetController(), Jolt.WheeledVehicleController);
  const parts = (value) => [value.GetX(), value.GetY(), value.GetZ()];
  return {
    control({ throttle, steer, brake }) {
      const speed = body.GetLinearVelocity().Length();
      controller.SetDriverInput(speed < settings.speed - 0.5 ? throttle : 0, (steer * steeringAt(speed)) / MOST_STEERING, Number(brake), 0);
    },
    sample: () => [...parts(body.GetPosition()), ...parts(body.GetRotation()), body.GetRotation().GetW(), ...parts(body.GetLinearVelocity())],
  };
}

// Its cars always meet one another.
export async function simulate(triangles, drivers, { kind }) {
  const world = createWorld(triangles);
  const runs = record(drivers.map((driver) => car(world, kind, driver)), drivers, () => world.Step(FRAME, 1));
  Jolt.destroy(world);
  return runs;
}
