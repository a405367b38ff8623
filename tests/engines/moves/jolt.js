// A course in Jolt, as its samples make one: kinematic bodies, whose velocity a character takes on.
import { FRAME } from "../character.js";
import { capsule, createCharacter, createWorld, Jolt, LAYER } from "../controllers/jolt.js";

const UNTURNED = new Jolt.Quat(0, 0, 0, 1);
/** Less than Jolt's own, so that a thin slab keeps its corners. */
const CONVEX_RADIUS = 0.02;
const place = new Jolt.RVec3(0, 0, 0);

function placeAt(xyz) {
  place.Set(...xyz);
  return place;
}

function character(world, bodies, start) {
  const ignored = new Jolt.IgnoreMultipleBodiesFilter();
  const { body, filters, update, feet, grounded } = createCharacter(world, start, ignored);
  const teleport = (xyz) => body.SetPosition(placeAt(xyz));
  function groundVelocity() {
    body.UpdateGroundVelocity();
    const velocity = body.GetGroundVelocity();
    return [velocity.GetX(), velocity.GetY(), velocity.GetZ()];
  }
  return {
    feet,
    teleport,
    groundVelocity,
    move({ x, y, z }, rides, passed) {
      const [groundX, groundY, groundZ] = rides ? groundVelocity() : [0, 0, 0];
      ignored.Clear();
      for (const object of passed) ignored.IgnoreBody(bodies.get(object).GetID());
      update(x + groundX, y + groundY, z + groundZ);
      const id = body.GetGroundBodyID().GetIndex();
      return { grounded: grounded(), ground: [...bodies.keys()].find((object) => bodies.get(object).GetID().GetIndex() === id) };
    },
    lower: (by) => update(0, -by / FRAME, 0),
    resize(height, lift) {
      const [x, y, z] = feet();
      teleport([x, y + lift, z]);
      body.SetShapeOffset(new Jolt.Vec3(0, height / 2, 0));
      body.SetShape(capsule(height), Infinity, ...filters, world.GetTempAllocator());
    },
  };
}

export async function open(triangles, objects) {
  const world = createWorld(triangles), bodyInterface = world.GetPhysicsSystem().GetBodyInterface();
  const bodies = new Map(objects.filter(({ isSolid }) => isSolid).map((object) => {
    const shape = new Jolt.BoxShape(new Jolt.Vec3(...object.half), CONVEX_RADIUS);
    const body = bodyInterface.CreateBody(new Jolt.BodyCreationSettings(shape, placeAt(object.position), UNTURNED, Jolt.EMotionType_Kinematic, LAYER));
    bodyInterface.AddBody(body.GetID(), Jolt.EActivation_Activate);
    return [object, body];
  }));
  return {
    character: (start) => character(world, bodies, start),
    /** Brings the objects to their `position`, and has the characters move meanwhile. */
    frame(moveCharacters) {
      for (const [object, body] of bodies) bodyInterface.MoveKinematic(body.GetID(), placeAt(object.position), UNTURNED, FRAME);
      moveCharacters();
      world.Step(FRAME, 1);
    },
    free: () => Jolt.destroy(world),
  };
}
