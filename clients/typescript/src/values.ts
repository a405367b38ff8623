/** The protocol's values, with the keys that they have on the wire. */

/** From 1 to 2^53-1. 0 means none, and negative ids are the server's. */
export type Id = number;
export type Vector = readonly [x: number, y: number, z: number];
export type Quaternion = readonly [x: number, y: number, z: number, w: number];
export type Walkway = "stairs" | "ladder" | "elevator";
export type Empty = Record<string, never>;

export interface Hello {
  protocol: number;
  version: string;
  worlds: string[];
  /** Differs after a restart. */
  boot: number;
  clock: "realtime" | "manual";
  tick_hz: number;
}

export interface WorldInfo {
  name: string;
  tick: number;
  time_ms: number;
  bodies: number;
  objects: number;
  buildings: number;
  vehicles: number;
  subscriptions: number;
  triangles: number;
  bounds: { min: Vector; max: Vector } | null;
  up: Vector;
  gravity: number;
  slope_limit: number;
  observe: boolean;
}

/** Two envelopes collide when each one's `group` meets the other's `mask`. */
export interface Layers {
  group: number;
  mask: number;
}

export interface BodySettings extends Layers {
  radius: number;
  height: number;
  step: number;
  speed: number;
  jump_speed: number;
  tolerance: number;
  fall_speed: number;
  fall_factor: number;
  fly: boolean;
  observe: boolean;
  bank_ms: number;
  mass: number;
  claims_hit_bodies: boolean;
}

/** What something rides and its position there, or 0 and null. */
export interface Riding {
  parent: Id;
  local: Vector | null;
}

export interface Place {
  surface: number;
  room: string | null;
  user: string | null;
  walkway: Walkway | null;
}

export interface Body extends BodySettings, Riding, Place {
  id: Id;
  /** The centre of its feet. */
  position: Vector;
  velocity: Vector;
  state: "ground" | "air" | "walkway";
  site: Id;
  ceiling: number | null;
  epoch: number;
  seq: number;
  violation: number;
}

/** `yaw` is in degrees. */
export type Turn = { yaw?: number; rotation?: never } | { rotation?: Quaternion; yaw?: never };

export interface Pose extends Riding {
  id: Id;
  position: Vector;
  rotation: Quaternion;
  yaw: number;
}

export type Shape = Turn & { offset?: Vector } & (
    | { type: "cylinder" | "capsule"; radius: number; height: number }
    | { type: "sphere"; radius: number }
    | { type: "box"; half_extents: Vector }
    | { type: "hull"; scale: number | Vector }
  );

export interface ObjectProperties extends Layers {
  solid: boolean;
  blocks: "move" | "sight" | "both";
  sensor: boolean;
  mass: number;
  turns: boolean;
}

interface Named extends Pose {
  name: string | null;
  /** The scene node's physics type. */
  type: string | null;
}

/** An object as batches of `object.add` and `object.set` give it. */
export interface ObjectSummary extends Named, ObjectProperties {
  kind: "object";
  velocity: Vector;
}

export interface WorldObject extends ObjectSummary {
  shapes: Shape[];
}

/** A scene's node that became a body or a part of the level. */
export interface SceneNode extends Named, Layers {
  kind: "body" | "level";
  mass: number;
}

/** How a sweep ended. `other` is what stopped it, or 0 for the level. */
export interface Sweep {
  blocked: boolean;
  other: Id;
  normal: Vector | null;
}

export interface Failure {
  id: Id;
  error: { code: string; message: string };
}

export interface Batch<Item> {
  results: (Item | Failure)[];
  failed: number;
}

export interface Building extends Pose {
  model: string;
  zone: string | null;
  fixed: boolean;
}

export interface Zone {
  name: string;
  surface: number;
  outline: [number, number][];
}

export interface Vehicle extends Pose, Layers {
  velocity: Vector;
  model: string;
}

export interface ElevatorSettings {
  mode: "loop" | "call";
  speed: number;
  wait: number;
  crush: "stop" | "reverse" | "continue";
}

export interface Elevator extends Pose, ElevatorSettings {
  owner: Id;
  name: string | null;
  state: "docked" | "moving" | "held";
  stop: number;
  height: number;
  stops: { height: number; called: boolean }[];
}

export type Ray = readonly [from: Vector, to: Vector, ignore?: Id];

export interface Hit {
  hit: true;
  position: Vector;
  normal: Vector;
  distance: number;
  id: Id;
  surface: number;
}

export interface Miss {
  hit: false;
  position: null;
  normal: null;
  distance: null;
  id: 0;
  surface: 0;
}

export type Ground = (Hit & { height: number; walkable: boolean }) | (Miss & { height: null; walkable: false });

export type FreePlace =
  | { found: true; position: Vector; distance: number; surface: number; site: Id }
  | { found: false; position: null; distance: null; surface: 0; site: 0 };

export type MoveRow = readonly [
  id: Id, seq: number, epoch: number, dt_ms: number, x: number, y: number, z: number, parent?: Id,
];
export type WalkRow = readonly [
  id: Id, seq: number, epoch: number, dt_ms: number, vx: number, vy: number, vz: number,
];
export type ResultRow = [
  id: Id, seq: number, verdict: number, x: number | null, y: number | null, z: number | null,
  epoch: number, parent: Id, local: Vector | null, velocity: Vector | null,
];
export type PositionRow = [
  id: Id, x: number, y: number, z: number, parent: Id, local: Vector | null, rotation?: Quaternion | null,
];

export interface Correction {
  rule: "time" | "speed" | "wall" | "floor" | "envelope" | "height" | "fall" | "air_time";
  verdict: number;
  seq: number;
  excess: number;
  claimed: Vector;
  surface: number;
  other: Id;
  violation: number;
  observed: boolean;
}

/** A later daemon may send more types. */
export type WorldEvent = { id: Id; position: Vector; number: number } & (
  | { type: "spawned" | "removed" | "teleported" | "fell_out" | "impulse_applied" }
  | { type: "landed"; speed: number }
  | { type: "displaced" | "contact" | "sensor_enter" | "sensor_leave" | "crush"; other: Id }
  | ({ type: "room_enter" | "room_leave" | "walkway_enter" | "walkway_leave"; other: Id } & Place)
  | { type: "arrived" | "departed"; other: Id; stop: number }
  | ({ type: "correction" } & Correction)
);

/** Stands where events are missing. `lost` is null where nobody could count them. */
export interface Gap {
  type: "gap";
  reason: "daemon" | "overflow" | "disconnected";
  lost: number | null;
}
