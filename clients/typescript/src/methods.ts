/** Each method's keys and result. */

import type {
  Batch, Body, BodySettings, Building, Elevator, ElevatorSettings, Empty, FreePlace, Ground, Hello, Hit, Id,
  Layers, Miss, MoveRow, ObjectProperties, ObjectSummary, Pose, Ray, ResultRow, SceneNode, Shape, Sweep,
  Turn, Vector, Vehicle, WalkRow, WorldInfo, WorldObject, Zone,
} from "./values.js";

export interface CallOptions {
  /** In place of the client's `timeoutMs`. */
  timeoutMs?: number;
}

type Of = { id: Id };
type At = Of & { position: Vector };
type Page = { after?: Id; limit?: number };
type Filter = { mask?: number; ignore?: Id };
type Sight = Filter & { kind?: "sight" | "move" };
type Settings = Partial<BodySettings>;
type Goal = Of & Turn & { position?: Vector };
type Rows = { tick: number; rows: ResultRow[] };

type ObjectKeys = Turn & Partial<ObjectProperties> & { parent?: Id };
type NewObject = At & ObjectKeys & ({ shapes: readonly Shape[] } | { model: string });
type ObjectChange = Of & ObjectKeys & {
  position?: Vector;
  shapes?: readonly Shape[];
  model?: string;
  shape?: number;
  radius?: number;
  height?: number;
  half_extents?: Vector;
  scale?: number | Vector;
};
type MovedObject = Pose & Sweep;

/** The part of a world that a subscription covers: all of it, or a sphere. */
export type Range = { around?: never; radius?: never } | { around: Id; radius: number };

/** The methods that take `world`, without that key. */
export interface WorldMethods {
  "world.remove": { keys: object; result: Empty };
  "world.step": { keys: { ticks?: number }; result: { tick: number } };
  "world.get": { keys: object; result: WorldInfo };
  "world.set": { keys: { observe?: boolean }; result: WorldInfo };
  "body.spawn": { keys: At & Settings & { parent?: Id }; result: Body };
  "body.get": { keys: Of; result: Body };
  "body.set": { keys: Of & Settings & { from_seq?: number }; result: Body };
  "body.teleport": { keys: At & { parent?: Id }; result: Body };
  "body.impulse": { keys: Of & { velocity: Vector; from_seq?: number; duration_ms?: number }; result: Body };
  "body.remove": { keys: Of; result: Empty };
  "body.list": { keys: Page; result: { bodies: Body[]; more: boolean } };
  "body.near": {
    keys: Filter & { position: Vector; radius: number; limit?: number };
    result: { bodies: (At & { distance: number })[]; more: boolean };
  };
  "object.add": { keys: NewObject; result: WorldObject };
  "object.get": { keys: Of; result: WorldObject | SceneNode };
  "object.set": { keys: ObjectChange; result: WorldObject };
  "object.move": { keys: At; result: MovedObject };
  "object.remove": { keys: Of; result: Of };
  "object.list": { keys: Page & { name?: string }; result: { objects: (WorldObject | SceneNode)[]; more: boolean } };
  "building.place": { keys: At & Turn & { model: string }; result: Building };
  "building.get": { keys: Of; result: Building };
  "building.remove": { keys: Of; result: Of };
  "building.list": { keys: Page; result: { buildings: Building[]; more: boolean } };
  "zone.list": { keys: object; result: { zones: Zone[] } };
  "vehicle.add": { keys: At & Turn & Partial<Layers> & { model: string }; result: Vehicle };
  "vehicle.move": { keys: Goal; result: Vehicle & Sweep };
  "vehicle.teleport": { keys: Goal; result: Vehicle };
  "vehicle.get": { keys: Of; result: Vehicle & { riders: Id[] } };
  "vehicle.list": { keys: Page; result: { vehicles: Vehicle[]; more: boolean } };
  "vehicle.remove": { keys: Of; result: Of };
  "elevator.list": { keys: Page & { owner?: Id; name?: string }; result: { elevators: Elevator[]; more: boolean } };
  "elevator.get": { keys: Of; result: Elevator };
  "elevator.call": { keys: Of & { stop: number }; result: Elevator };
  "elevator.set": { keys: Of & Partial<ElevatorSettings>; result: Elevator };
  move: { keys: { rows: readonly MoveRow[] }; result: Rows };
  walk: { keys: { rows: readonly WalkRow[] }; result: Rows };
  raycast: { keys: Sight & { from: Vector; to: Vector }; result: Hit | Miss };
  ground: { keys: { position: Vector }; result: Ground };
  nearest_free: {
    keys: Settings & { position: Vector; within?: number; reachable?: boolean; ignore?: Id };
    result: FreePlace;
  };
  subscribe: { keys: Range; result: { sub: number } };
}

/** The second form of those that also take a batch. */
export interface BatchMethods {
  "object.add": { keys: { objects: readonly NewObject[] }; result: Batch<ObjectSummary> };
  "object.get": { keys: { ids: readonly Id[] }; result: Batch<WorldObject | SceneNode> };
  "object.set": { keys: { objects: readonly ObjectChange[] }; result: Batch<ObjectSummary> };
  "object.move": { keys: { objects: readonly At[] }; result: Batch<MovedObject> };
  "object.remove": { keys: { ids: readonly Id[] }; result: Batch<Of> };
  raycast: { keys: Sight & { rays: readonly Ray[] }; result: { hits: (Hit | Miss)[] } };
}

type InWorld<Table extends { [M in keyof Table]: { keys: object; result: object } }> = {
  [M in keyof Table]: { keys: { world: string } & Table[M]["keys"]; result: Table[M]["result"] };
};

export interface Methods extends InWorld<WorldMethods> {
  hello: { keys: { token?: string }; result: Hello };
  "world.create": { keys: { name: string; from: string }; result: Empty };
  "world.list": { keys: object; result: { worlds: WorldInfo[] } };
  unsubscribe: { keys: { world?: string; sub: number }; result: Empty };
}

export type Method = keyof Methods;
export type Batches = InWorld<BatchMethods>;

type Form<Entry extends { keys: object; result: object }> = object extends Entry["keys"]
  ? (keys?: Entry["keys"], options?: CallOptions) => Promise<Entry["result"]>
  : (keys: Entry["keys"], options?: CallOptions) => Promise<Entry["result"]>;

/** A method as a function of one world. */
export type Bound<M extends keyof WorldMethods> = Form<WorldMethods[M]> &
  (M extends keyof BatchMethods ? Form<BatchMethods[M]> : unknown);
