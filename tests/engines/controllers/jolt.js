// Jolt's CharacterVirtual, with ExtendedUpdate for stairs and for sticking to the floor.
import initJolt from "jolt-physics";
import { FRAME, GRAVITY, HEIGHT, JUMP_SPEED, RADIUS, SLOPE_LIMIT, SPEED, STEP } from "../character.js";
import { record } from "../players.js";

export const LAYER = 0;
/** Rising faster than this, in m/s, it has left the ground. */
const LEAVING_SPEED = 0.1;

// Its small objects are not freed: a run leaves a few hundred bytes.
export const Jolt = await initJolt();

export function createWorld(triangles) {
  const settings = new Jolt.JoltSettings();
  const pairs = new Jolt.ObjectLayerPairFilterTable(1);
  pairs.EnableCollision(LAYER, LAYER);
  const layers = new Jolt.BroadPhaseLayerInterfaceTable(1, 1);
  layers.MapObjectToBroadPhaseLayer(LAYER, new Jolt.BroadPhaseLayer(0));
  settings.mObjectLayerPairFilter = pairs;
  settings.mBroadPhaseLayerInterface = layers;
  settings.mObjectVsBroadPhaseLayerFilter = new Jolt.ObjectVsBroadPhaseLayerFilterTable(layers, 1, pairs, 1);
  const world = new Jolt.JoltInterface(settings);

  const list = new Jolt.TriangleList();
  list.resize(triangles.length);
  triangles.forEach(({ a, b, c }, i) => [a, b, c].forEach(({ x, y, z }, j) => Object.assign(list.at(i).get_mV(j), { x, y, z })));
  const shape = new Jolt.MeshShapeSettings(list).Create().Get();
  const body = new Jolt.BodyCreationSettings(shape, new Jolt.RVec3(0, 0, 0), new Jolt.Quat(0, 0, 0, 1), Jolt.EMotionType_Static, LAYER);
  world.GetPhysicsSystem().GetBodyInterface().CreateAndAddBody(body, Jolt.EActivation_DontActivate);
  return world;
}

export const capsule = (height) => new Jolt.CapsuleShape(height / 2 - RADIUS, RADIUS);

export function createCharacter(world, start, bodyFilter = new Jolt.BodyFilter()) {
  const settings = new Jolt.CharacterVirtualSettings();
  settings.mShape = capsule(HEIGHT);
  settings.mShapeOffset = new Jolt.Vec3(0, HEIGHT / 2, 0);
  settings.mMaxSlopeAngle = SLOPE_LIMIT;
  settings.mSupportingVolume = new Jolt.Plane(new Jolt.Vec3(0, 1, 0), -RADIUS);
  const body = new Jolt.CharacterVirtual(settings, new Jolt.RVec3(start.x, start.y, start.z), new Jolt.Quat(0, 0, 0, 1), world.GetPhysicsSystem());
  const update = new Jolt.ExtendedUpdateSettings();
  update.mWalkStairsStepUp = new Jolt.Vec3(0, STEP, 0);
  const filters = [
    new Jolt.DefaultBroadPhaseLayerFilter(world.GetObjectVsBroadPhaseLayerFilter(), LAYER),
    new Jolt.DefaultObjectLayerFilter(world.GetObjectLayerPairFilter(), LAYER),
    bodyFilter,
    new Jolt.ShapeFilter(),
  ];
  const gravity = new Jolt.Vec3(0, -GRAVITY, 0), velocity = new Jolt.Vec3(0, 0, 0);
  return {
    body,
    filters,
    update(x, y, z) {
      velocity.Set(x, y, z);
      body.SetLinearVelocity(velocity);
      body.ExtendedUpdate(FRAME, gravity, update, ...filters, world.GetTempAllocator());
    },
    feet() {
      const feet = body.GetPosition();
      return [feet.GetX(), feet.GetY(), feet.GetZ()];
    },
    grounded: () => body.GetGroundState() === Jolt.EGroundState_OnGround,
    free: () => Jolt.destroy(body),
  };
}

function character(world, start) {
  const { body, update, feet, grounded, free } = createCharacter(world, start);
  function move({ x, z, jump }) {
    let rise = body.GetLinearVelocity().GetY();
    if (grounded() && rise < LEAVING_SPEED) rise = jump ? JUMP_SPEED : 0;
    update(x * SPEED, rise - GRAVITY * FRAME, z * SPEED);
  }
  return { move, feet, grounded, free };
}

export async function simulate(triangles, players) {
  const world = createWorld(triangles);
  const runs = players.map(({ start, frames }) => record(character(world, start), frames));
  Jolt.destroy(world);
  return runs;
}
