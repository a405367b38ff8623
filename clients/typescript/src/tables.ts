/** Each method's keys and result, and a world's functions.
 * Made from protocol/schema.json by `make generate`. Don't edit it. */

import type { Bound } from "./methods.js";
import type { Batch, Body, BodyPage, BodyState, Building, BuildingPage, DriveRow, Elevator,
  ElevatorChanges, ElevatorPage, Empty, Filter, FoundPath, FreePlace, Ground, Handling, Hello, Hit,
  Hits, Id, Identified, Location, Miss, MoveRow, Moved, Neighbours, NewObject, ObjectChange,
  ObjectGoal, ObjectMoved, ObjectPage, ObjectSummary, Overlaps, Paging, PositionRow, Range, Ray,
  RayOptions, SceneNode, Settings, Stepped, StreamHeader, Subscribed, Trial, Turn, Vector, Vehicle,
  VehicleMoved, VehiclePage, VehicleWithRiders, WalkRow, WorldEvent, WorldInfo, WorldList,
  WorldObject, ZoneList } from "./values.js";

/** The methods that need `world`, without that key. */
export interface WorldMethods {
  "move": { keys: { rows: readonly MoveRow[] }; result: Moved };
  "walk": { keys: { rows: readonly WalkRow[] }; result: Moved };
  "drive": { keys: { rows: readonly DriveRow[] }; result: Moved };
  "raycast": { keys: RayOptions & Filter & { from: Vector; to: Vector }; result: Hit | Miss };
  "ground": { keys: Filter & { position: Vector }; result: Ground };
  "nearest_free": { keys: Settings & { position: Vector; within?: number; reachable?: boolean; ignore?: Id | readonly Id[] }; result: FreePlace };
  "path": { keys: Settings & { from: Vector; to: Vector; parent?: Id }; result: FoundPath };
  "overlap": { keys: Trial; result: Overlaps };
  "body.near": { keys: Filter & { position: Vector; radius: number; limit?: number }; result: Neighbours };
  "world.remove": { keys: object; result: Empty };
  "world.step": { keys: { ticks?: number }; result: Stepped };
  "world.get": { keys: object; result: WorldInfo };
  "world.set": { keys: { observe?: boolean; history_ms?: number }; result: WorldInfo };
  "world.locate": { keys: object; result: Location };
  "body.spawn": { keys: Settings & { id: Id; position: Vector; parent?: Id; transient?: boolean }; result: Body };
  "body.get": { keys: { id: Id }; result: Body };
  "body.set": { keys: Settings & { id: Id; from_seq?: number; anchor?: "feet" | "head" }; result: Body };
  "body.teleport": { keys: { id: Id; position: Vector; parent?: Id }; result: Body };
  "body.impulse": { keys: { id: Id; velocity: Vector; from_seq?: number; duration_ms?: number; enforce?: boolean }; result: Body };
  "body.follow": { keys: { id: Id; position?: Vector; parent?: Id; target?: Id }; result: Body };
  "body.remove": { keys: { id: Id }; result: Empty };
  "body.export": { keys: { id: Id }; result: BodyState };
  "body.import": { keys: { state: string; id?: Id; position?: Vector; transient?: boolean }; result: Body };
  "body.list": { keys: Paging; result: BodyPage };
  "object.add": { keys: NewObject; result: WorldObject };
  "object.get": { keys: { id: Id }; result: WorldObject | SceneNode };
  "object.set": { keys: ObjectChange; result: WorldObject };
  "object.move": { keys: ObjectGoal; result: ObjectMoved };
  "object.remove": { keys: { id: Id }; result: Identified };
  "object.list": { keys: Paging & { name?: string }; result: ObjectPage };
  "building.place": { keys: Turn & { id: Id; model: string; position: Vector }; result: Building };
  "building.get": { keys: { id: Id }; result: Building };
  "building.remove": { keys: { id: Id }; result: Identified };
  "building.list": { keys: Paging; result: BuildingPage };
  "zone.list": { keys: object; result: ZoneList };
  "vehicle.add": { keys: Turn & { id: Id; model: string; position: Vector; group?: number; mask?: number; transient?: boolean }; result: Vehicle };
  "vehicle.move": { keys: Turn & { id: Id; position?: Vector }; result: VehicleMoved };
  "vehicle.set": { keys: Handling & { id: Id; velocity?: Vector }; result: Vehicle };
  "vehicle.teleport": { keys: Turn & { id: Id; position?: Vector }; result: Vehicle };
  "vehicle.get": { keys: { id: Id }; result: VehicleWithRiders };
  "vehicle.remove": { keys: { id: Id }; result: Identified };
  "vehicle.list": { keys: Paging; result: VehiclePage };
  "elevator.list": { keys: Paging & { owner?: Id; name?: string }; result: ElevatorPage };
  "elevator.get": { keys: { id: Id }; result: Elevator };
  "elevator.call": { keys: { id: Id; stop: number }; result: Elevator };
  "elevator.set": { keys: ElevatorChanges & { id: Id }; result: Elevator };
  "subscribe": { keys: Range; result: Subscribed };
}

/** The second form of those that also take a batch. */
export interface BatchMethods {
  "raycast": { keys: RayOptions & Filter & { rays: readonly Ray[] }; result: Hits };
  "object.add": { keys: { objects: readonly NewObject[] }; result: Batch<ObjectSummary> };
  "object.get": { keys: { ids: readonly Id[] }; result: Batch<WorldObject | SceneNode> };
  "object.set": { keys: { objects: readonly ObjectChange[] }; result: Batch<ObjectSummary> };
  "object.move": { keys: { objects: readonly ObjectGoal[] }; result: Batch<ObjectMoved> };
  "object.remove": { keys: { ids: readonly Id[] }; result: Batch<Identified> };
}

/** The methods that need no world. */
export interface ClientMethods {
  "hello": { keys: { token?: string }; result: Hello };
  "world.create": { keys: { name: string; from: string; transient?: boolean }; result: Empty };
  "world.list": { keys: object; result: WorldList };
  "unsubscribe": { keys: { world?: string; sub: number }; result: Empty };
}

export interface Notifications {
  positions: StreamHeader & { rows: PositionRow[]; entered: Id[]; gone: Id[] };
  events: StreamHeader & { events: WorldEvent[]; lost: number };
  unsubscribed: StreamHeader & { reason: "around_removed" | "world_removed" | "out_of_memory" | "moved" };
}

export abstract class WorldFunctions {
  protected abstract bound<M extends keyof WorldMethods>(method: M): Bound<M>;

  /** Checks where players claim to be. */
  readonly moveRows = this.bound("move");
  /** Moves bodies at a velocity. On the ground, its up component is a jump. */
  readonly walkRows = this.bound("walk");
  /** Checks where drivers claim that their vehicles are. */
  readonly driveRows = this.bound("drive");
  /** Finds the first hit on the way. */
  readonly raycast = this.bound("raycast");
  /** Finds the first hit straight down, on anything solid but a body. */
  readonly ground = this.bound("ground");
  /** Finds the nearest place where a body with those settings can be spawned. */
  readonly nearestFree = this.bound("nearest_free");
  /** Finds a way that a body with those settings can walk. With `parent`, all its places are local
   * to that. */
  readonly path = this.bound("path");
  /** Tells what is in the way of `shapes` or a `model` at that pose. To touch is not to overlap. */
  readonly overlap = this.bound("overlap");
  /** Removes the world, with its bodies, objects and subscriptions. Worlds made from it stay. */
  readonly remove = this.bound("world.remove");
  /** Advances the `manual` clock, by one tick unless `ticks` is given. Those ticks' notifications
   * come before the response. */
  readonly step = this.bound("world.step");
  /** Describes the world. */
  readonly get = this.bound("world.get");
  /** Sets `observe` for all its bodies, or `history_ms`. */
  readonly set = this.bound("world.set");
  /** Says which node of a cluster serves the world. Any node answers. */
  readonly locate = this.bound("world.locate");

  readonly body = {
    /** Lists the bodies whose feet are in that sphere, nearest first. */
    near: this.bound("body.near"),
    /** Adds a body. Within `step` of a floor it stands on it, and higher up it falls. A place
     * inside something solid is `blocked`. */
    spawn: this.bound("body.spawn"),
    /** Describes a body. */
    get: this.bound("body.get"),
    /** Changes settings, now or from the row whose `seq` is `from_seq`. */
    set: this.bound("body.set"),
    /** Places the body as a spawn does, and raises its `epoch`. */
    teleport: this.bound("body.teleport"),
    /** Gives the body a push. */
    impulse: this.bound("body.impulse"),
    /** Has the ticks walk it to a `position`, or after a `target`, and send `reached` or `no_path`.
     * With neither, it stops. */
    follow: this.bound("body.follow"),
    /** Removes a body. */
    remove: this.bound("body.remove"),
    /** Gives the body's settings, movement, epoch and score, for another world. The body stays. */
    export: this.bound("body.export"),
    /** Adds a body that any daemon exported, with its own id and place unless others are given. At
     * another place its `epoch` is raised. */
    import: this.bound("body.import"),
    /** Gives a page of bodies. */
    list: this.bound("body.list"),
  } as const;

  readonly object = {
    /** Adds an object, made of `shapes` or of a `model`. */
    add: this.bound("object.add"),
    /** Describes an object. */
    get: this.bound("object.get"),
    /** Changes what the call gives, without a sweep. `parent` needs `position`. */
    set: this.bound("object.set"),
    /** Sweeps the object there, or until something stops it. */
    move: this.bound("object.move"),
    /** Removes an object. */
    remove: this.bound("object.remove"),
    /** Gives a page of objects, or of those with that `name`. A page also ends once it holds
     * 100,000 shapes. */
    list: this.bound("object.list"),
  } as const;

  readonly building = {
    /** Places a building within a zone. */
    place: this.bound("building.place"),
    /** Describes a building. */
    get: this.bound("building.get"),
    /** Removes a building, also a fixed one. */
    remove: this.bound("building.remove"),
    /** Gives a page of buildings. */
    list: this.bound("building.list"),
  } as const;

  readonly zone = {
    /** Lists the zones, in which buildings may be placed. */
    list: this.bound("zone.list"),
  } as const;

  readonly vehicle = {
    /** Adds a vehicle. */
    add: this.bound("vehicle.add"),
    /** Sweeps the vehicle to that pose, or until something stops it. */
    move: this.bound("vehicle.move"),
    /** Sets the limits of its driver, or a `velocity` that the game has just given it. */
    set: this.bound("vehicle.set"),
    /** Puts the vehicle there. Nothing stops it, and it gains no velocity. If it has a driver, its
     * `epoch` rises. */
    teleport: this.bound("vehicle.teleport"),
    /** Describes a vehicle, with the ids of its riders. */
    get: this.bound("vehicle.get"),
    /** Removes a vehicle. */
    remove: this.bound("vehicle.remove"),
    /** Gives a page of vehicles. */
    list: this.bound("vehicle.list"),
  } as const;

  readonly elevator = {
    /** Gives a page of elevators, or of those with that `owner` or `name`. */
    list: this.bound("elevator.list"),
    /** Describes an elevator. */
    get: this.bound("elevator.get"),
    /** Asks for a stop, counted from 0 at the lowest. */
    call: this.bound("elevator.call"),
    /** Changes how it runs. */
    set: this.bound("elevator.set"),
  } as const;
}
