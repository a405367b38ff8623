/** The protocol's values, with the keys that they have on the wire.
 * Made from protocol/schema.json by `make generate`. Don't edit it. */

/** From 1 to 2^53-1. 0 means none, and negative ids are the server's. */
export type Id = number;
export type Vector = readonly [x: number, y: number, z: number];
export type Quaternion = readonly [x: number, y: number, z: number, w: number];

export interface Batch<Item> {
  results: (Item | Failure)[];
  failed: number;
}

export type Empty = Record<string, never>;

export interface Identified { id: Id }

export interface Paging { after?: Id; limit?: number }

export interface Page { more: boolean }

export interface Refusal {
  code: string;
  message: string;
  /** With `moved`: where the world is */
  address?: string;
}

/** An item of a batch that failed. */
export interface Failure { id: Id; error: Refusal }

export interface Layers {
  /** The layers that it is in */
  group: number;
  /** Two things collide when each one's `group` meets the other's `mask` */
  mask: number;
}

export interface Riding {
  /** The vehicle or elevator that it rides, or 0 */
  parent: Id;
  /** Its position on its `parent` */
  local: Vector | null;
}

export interface Placed extends Riding {
  id: Id;
  /** In the world's coordinates */
  position: Vector;
}

export interface Pose extends Placed {
  rotation: Quaternion;
  /** The part of the rotation about the up axis, from -180 to 180 */
  yaw: number;
}

export type Turn =
  | { yaw?: number; rotation?: never }
  | { rotation?: Quaternion; yaw?: never };

export interface Sweep {
  /** Whether something stopped it */
  blocked: boolean;
  /** What stopped it, or 0 for the level */
  other: Id;
  /** The normal of what stopped it */
  normal: Vector | null;
}

export interface Hello {
  /** The protocol's version, which is 1 */
  protocol: number;
  /** The daemon's release */
  version: string;
  /** The names of its worlds */
  worlds: string[];
  /** It differs after a restart */
  boot: number;
  /** On the manual clock, time passes only through `world.step` */
  clock: "realtime" | "manual";
  /** Ticks a second */
  tick_hz: number;
  /** Whether its state outlasts a restart */
  saves: boolean;
  /** Its name, in a cluster. `worlds` then has those of every node. */
  node?: string;
}

export interface Bounds { min: Vector; max: Vector }

export interface WorldInfo {
  name: string;
  node?: string;
  tick: number;
  time_ms: number;
  bodies: number;
  objects: number;
  buildings: number;
  vehicles: number;
  subscriptions: number;
  triangles: number;
  /** The box round its level */
  bounds: Bounds | null;
  /** The same without its sky box, lid or plane below, if it has one */
  play_bounds?: Bounds;
  /** A unit vector */
  up: Vector;
  /** In m/s² */
  gravity: number;
  /** The steepest floor, in degrees */
  slope_limit: number;
  /** Whether every body's faults are only reported */
  observe: boolean;
  /** How far back `at_tick` may go: 0 at first, and 10,000 at most */
  history_ms: number;
}

export interface Location {
  /** Nil on a daemon that is in no cluster, as is `address` */
  node: string | null;
  address: string | null;
  /** It differs after the world has come back from a crash, but not after a drain */
  boot?: number;
}

export interface WorldList { worlds: WorldInfo[] }

export interface BodyState {
  /** Opaque, and about 1.5 kB */
  state: string;
}

export interface Stepped { tick: number }

export interface BodySettings extends Layers {
  /** The game's character controller. It fills in `skin`, `loose_jumps`, `air_drag` and `box`,
   * unless the call gives them. */
  engine: "jolt" | "rapier" | "physx" | "unity" | "godot" | "three" | "havok" | "quake" | null;
  /** Half its width */
  radius: number;
  /** From its feet to the top of its head */
  height: number;
  /** The highest step that it walks up. At most two thirds of `height`. */
  step: number;
  /** How far a claim may reach into a wall. At most `radius`. */
  tolerance: number;
  /** How far above a floor the engine may stand. It loosens no wall. */
  skin: number;
  /** Whether the engine's hull is a box, which stands on its corners */
  box: boolean;
  /** Its top horizontal speed */
  speed: number;
  /** Its top horizontal speed in the air, never less than `speed` */
  air_speed: number;
  /** Its top speed in water. 0 means the default. */
  swim_speed: number;
  /** The jumps that it may make in mid-air, between firm floors */
  air_jumps: number;
  /** Its top upward speed */
  jump_speed: number;
  /** How many more jumps' height steep faces, trims and walls may give, above the last firm floor.
   * Below 1, only what is under the feet gives any. */
  loose_jumps: number;
  /** The speed at which a fall may stop gaining */
  fall_speed: number;
  /** How much harder than gravity a fall may be pulled */
  fall_factor: number;
  /** The share of its speed that the game's air takes from a fall in a second. At 0.4 a fall need
   * get no faster than 12 m/s. */
  air_drag: number;
  /** How much time it may save up for a burst of rows. With no row for this long, the ticks move
   * it. */
  bank_ms: number;
  /** How late its player may see the world */
  lag_ms: number;
  /** In kg */
  mass: number;
  /** Whether other bodies stop its claims. They always stop `walk`. */
  claims_hit_bodies: boolean;
  /** Whether it may climb and hover freely */
  fly: boolean;
  /** Whether its faults are only reported: a claim gets its verdict and event, but the body goes
   * where it claimed */
  observe: boolean;
}

export type Settings = Partial<BodySettings>;

export type Stance = "ground" | "air" | "walkway" | "swim";

export type Walkway = "stairs" | "ladder" | "elevator";

export interface Place {
  /** The number of the surface that it last stood on, or 0 */
  surface: number;
  /** That surface's name */
  room: string | null;
  /** The game's own data on that surface */
  user: string | null;
  walkway: Walkway | null;
}

export interface Body extends Placed, Place, BodySettings {
  /** A rider's is relative to what it rides, and in its axes */
  velocity: Vector;
  state: Stance;
  /** The building, vehicle or elevator that has its `surface`, or 0 */
  site: Id;
  /** The head room above its `surface` */
  ceiling: number | null;
  /** Given while it follows a `position` */
  goal?: Vector;
  /** Given while it follows one */
  target?: Id;
  /** It rises with each correction */
  epoch: number;
  /** That of the last row that counted */
  seq: number;
  /** Its score of broken rules */
  violation: number;
}

export interface BodyPage extends Page { bodies: Body[] }

export interface Sizes { radius?: number; height?: number; half_extents?: Vector;
  scale?: number | Vector }

export type Shape = Turn & { offset?: Vector } & (
  | { type: "cylinder" | "capsule"; radius: number; height: number }
  | { type: "sphere"; radius: number }
  | { type: "box"; half_extents: Vector }
  | { type: "hull" | "mesh"; scale: number | Vector }
);

export type Blocks = "move" | "sight" | "both";

export interface ObjectProperties extends Layers {
  /** When false it blocks nothing, like an open door */
  solid: boolean;
  /** Whether it stops movement, rays of sight, or both */
  blocks: Blocks;
  /** It blocks nothing, and reports who enters and leaves */
  sensor: boolean;
  /** In kg. With a mass it falls and can be pushed. */
  mass: number;
  /** An off-centre push turns it about the up axis */
  turns: boolean;
  /** `object.move` takes along whoever stands on it */
  carries: boolean;
  /** It is a floor from above, and nothing from below or the side */
  one_way: boolean;
  /** It is not solid. A body swims in `water`, and climbs a `ladder` that it touches. `none` takes
   * it away. */
  medium: "water" | "ladder" | "none" | null;
  /** A velocity that a body gets when it touches it. It is in the parent's axes, however the object
   * is turned, and at most 1,000 m/s along each. */
  launch: Vector;
  /** A velocity, given as `launch` is, that is added for a body on it or in it */
  flow: Vector;
  /** The game's own text, up to 1,024 bytes, which is saved with it. An empty text takes it away.
   * */
  user: string | null;
}

export type Properties = Partial<ObjectProperties>;

export type ObjectKeys = Turn & Properties & { parent?: Id; if_free?: boolean; transient?: boolean } & (
  | { shapes: readonly Shape[]; model?: never }
  | { model: string; shapes?: never }
);

export type NewObject = ObjectKeys & { id: Id; position: Vector };

export type ObjectChanges = Turn & Properties & Sizes & { position?: Vector; parent?: Id; shapes?: readonly Shape[]; model?: string; shape?: number; if_free?: boolean };

export type ObjectChange = ObjectChanges & { id: Id };

export interface ObjectGoal { id: Id; position: Vector }

export interface Named extends Pose {
  /** For what a scene brought, its node's name */
  name: string | null;
  /** That node's physics type, such as `RIGID_BODY` */
  type: string | null;
}

/** An object as batches of `object.add` and `object.set` give it. */
export interface ObjectSummary extends Named, ObjectProperties {
  kind: "object";
  /** At which it falls or slides */
  velocity: Vector;
  /** The one that it was made from */
  model: string | null;
}

export interface WorldObject extends ObjectSummary {
  /** Each has its `offset` and `rotation` */
  shapes: Shape[];
}

/** A scene's node that became a body or a part of the level. Its `shapes` are empty. */
export interface SceneNode extends Named, Layers { kind: "body" | "level"; mass: number;
  shapes: Shape[] }

export type ObjectMoved = Pose & Sweep;

export interface ObjectPage extends Page { objects: (WorldObject | SceneNode)[] }

export interface Building extends Pose {
  model: string;
  /** The zone that holds it */
  zone: string | null;
  /** Whether the manifest put it there */
  fixed: boolean;
}

export interface BuildingPage extends Page { buildings: Building[] }

export type Corner = [first: number, second: number];

export interface Zone {
  name: string;
  /** The landscape's surface that it lies on */
  surface: number;
  /** Each corner is the wire's two horizontal coordinates, in their order */
  outline: Corner[];
}

export interface ZoneList { zones: Zone[] }

export interface DriverSettings {
  /** What holds it up */
  medium: "ground" | "water" | "air";
  /** Its top speed on level ground, and an aircraft's upward too */
  speed: number;
  /** In m/s², horizontally. Braking and steering are free. */
  acceleration: number;
  /** In degrees a second */
  turn_rate: number;
  /** How much time it may save up for a burst of rows. With no row for this long, a car or a boat
   * in the air falls. */
  bank_ms: number;
  /** How late its driver may see the world */
  lag_ms: number;
  /** Whether its faults are only reported */
  observe: boolean;
}

export type Handling = Partial<DriverSettings>;

export interface Vehicle extends Pose, Layers, DriverSettings {
  velocity: Vector;
  model: string;
  /** It rises with each correction of its driver */
  epoch: number;
  /** That of the last `drive` row that counted */
  seq: number;
  /** Its score of broken rules, as a body's */
  violation: number;
}

export type VehicleMoved = Vehicle & Sweep;

export interface VehicleWithRiders extends Vehicle { riders: Id[] }

export interface VehiclePage extends Page { vehicles: Vehicle[] }

export type ElevatorMode = "loop" | "call";

export type Crush = "stop" | "reverse" | "continue";

export interface ElevatorSettings {
  /** `loop` visits every stop, up and then down. `call` stays until it is called. */
  mode: ElevatorMode;
  /** Metres a second, above 0 and up to 1,000,000 */
  speed: number;
  /** Seconds at each stop, from 0 to 1,000,000 */
  wait: number;
  /** On meeting a body that can't give way, it is `held` until the body has gone, goes back to its
   * last stop, or goes through the body. */
  crush: Crush;
}

export type ElevatorChanges = Partial<ElevatorSettings>;

export interface Stop { height: number; called: boolean }

export interface Elevator extends Pose, ElevatorSettings {
  /** Its building or vehicle, which is also its `parent` */
  owner: Id;
  name: string;
  state: "docked" | "moving" | "held";
  /** The one that it is at, or bound for */
  stop: number;
  /** In its owner */
  height: number;
  stops: Stop[];
}

export interface ElevatorPage extends Page { elevators: Elevator[] }

export type MoveRow = readonly [id: Id, seq: number, epoch: number, dt_ms: number, x: number, y: number, z: number, parent?: Id];

export type WalkRow = readonly [id: Id, seq: number, epoch: number, dt_ms: number, vx: number, vy: number, vz: number, parent?: Id];

export type ResultRow = [id: Id, seq: number, verdict: number, x: number | null, y: number | null, z: number | null, epoch: number, parent: Id, local: Vector | null, velocity: Vector | null, rotation?: Quaternion | null];

export interface Moved {
  tick: number;
  /** One for each row, in order */
  rows: ResultRow[];
  /** Only if a row got verdict 6: which was the first, and why */
  invalid?: string;
}

export type DriveRow = readonly [id: Id, seq: number, epoch: number, dt_ms: number, x: number, y: number, z: number, qx: number, qy: number, qz: number, qw: number];

export interface Filter { mask?: number; ignore?: Id | readonly Id[] }

export type TrialKeys = Turn & Filter & { parent?: Id } & (
  | { shapes: readonly Shape[]; model?: never }
  | { model: string; shapes?: never }
);

export type Trial = TrialKeys & { position: Vector };

export interface Overlaps {
  /** Whether the level is in the way */
  level: boolean;
  /** The objects, bodies, buildings and vehicles that are, in rising order */
  ids: Id[];
}

export type RayKind = "sight" | "move";

export interface RayOptions { kind?: RayKind; radius?: number; at_tick?: number }

export type Ray = readonly [from: Vector, to: Vector, ignore?: Id | readonly Id[]];

export interface Hit {
  hit: true;
  position: Vector;
  /** It faces the ray */
  normal: Vector;
  distance: number;
  /** What was hit, or 0 for the level */
  id: Id;
  /** That of the face that was hit, or 0 */
  surface: number;
}

export interface Miss { hit: false; position: null; normal: null; distance: null; id: 0;
  surface: 0 }

export interface Hits { hits: (Hit | Miss)[] }

export type Ground =
  | Hit & { height: number; walkable: boolean; underside?: boolean }
  | Miss & { height: null; walkable: false };

export type FreePlace =
  | { found: true; position: Vector; distance: number; surface: number; site: Id }
  | { found: false; position: null; distance: null; surface: 0; site: 0 };

export interface FoundPath {
  found: boolean;
  /** Its corners, on the floor and with both ends; empty if none was found */
  points: Vector[];
  /** Along them */
  length: number | null;
}

export interface Neighbour { id: Id; position: Vector; distance: number }

export interface Neighbours extends Page { bodies: Neighbour[] }

/** The part of a world that a subscription covers: all of it, or a sphere. */
export type Range =
  | { around?: never; radius?: never; visible?: never }
  | { around: Id; radius: number; visible?: boolean };

export interface Subscribed { sub: number }

export interface StreamHeader { sub: number; world: string; tick: number }

export type PositionRow = [id: Id, x: number, y: number, z: number, parent: Id, local: Vector | null, rotation?: Quaternion | null];

export interface Correction {
  /** What it broke */
  rule: "wall" | "floor" | "envelope" | "time" | "speed" | "fall" | "height" | "air_time" | "impulse" | "acceleration" | "turn" | "medium";
  verdict: number;
  seq: number;
  /** By how much, in metres; in seconds for `air_time`, and in radians for `turn` */
  excess: number;
  /** Where it claimed to be. The event's `position` is where it is. */
  claimed: Vector;
  /** The floor that was in the way, or else the surface on which the body was */
  surface: number;
  /** What was in the way, or 0 for the level */
  other: Id;
  /** The body's score, with this fault */
  violation: number;
  /** True if nothing was corrected */
  observed: boolean;
}

/** Its `type` tells which other keys it has. A later daemon may send more types. */
export type WorldEvent = { id: Id; position: Vector; number: number } & (
  | { type: "spawned" | "removed" | "teleported" }
  | { type: "landed"; speed: number }
  | { type: "fell_out" }
  | { type: "impulse_applied" }
  | { type: "displaced"; other: Id }
  | { type: "contact"; other: Id }
  | { type: "sensor_enter" | "sensor_leave"; other: Id }
  | { type: "crush"; other: Id }
  | Place & { type: "room_enter" | "room_leave"; other: Id }
  | Place & { type: "walkway_enter" | "walkway_leave"; other: Id }
  | { type: "arrived" | "departed"; other: Id; stop: number }
  | { type: "reached" | "no_path"; other: Id }
  | Correction & { type: "correction" }
);
