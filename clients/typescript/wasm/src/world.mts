/** libfooting's calls, with the keys that the Node.js client has for the same things. */

import type { WorldMethods } from "../../dist/tables.js";
import type { Id, Quaternion, Settings, Shape, Vector } from "../../dist/values.js";
import type { Given, Got } from "./abi.mjs";
import type { Library } from "./library.mjs";

export { LibraryError } from "./memory.mjs";
export type { Id, Quaternion, Settings, Shape, Vector };

interface Row {
  id: Id;
  seq: number;
  epoch: number;
  dt_ms: number;
  /** What its vector is local to. */
  parent?: Id;
}

export interface Claim extends Row {
  position: Vector;
}

/** A step at a velocity. On the ground, its up component is a jump. */
export interface Stride extends Row {
  velocity: Vector;
}

export interface RowResult {
  id: Id;
  seq: number;
  verdict: number;
  /** Where the body really is, or null if there is none. */
  position: Vector | null;
  epoch: number;
  parent: Id;
  local: Vector | null;
  /** Null for an accepted claim. */
  velocity: Vector | null;
}

export interface Pose {
  position: Vector;
  yaw?: number;
  /** In place of `yaw`. */
  rotation?: Quaternion;
}

export type ObjectKeys = { id: Id; shapes?: readonly Shape[] } & Pose & Omit<Given["FootingObject"], "pose" | "shapes" | "shape_count">;
export type Body = Omit<Got["FootingBody"], "local"> & { local: Vector | null };
export type Impulse = { id: Id; velocity: Vector; from_seq?: number; duration_ms?: number; enforce?: boolean };
export type Ray = { from: Vector; to: Vector; kind?: "sight" | "move"; radius?: number; mask?: number; ignore?: Id };
export type Hit = Got["FootingHit"];

const NO_BODY = 7;
/** The settings whose values are words. */
const ENUMS = new Map([["engine", "FootingEngine"], ["anchor", "FootingAnchor"], ["medium", "FootingDriveMedium"]]);
const STILL: Vector = [0, 0, 0];

function shapeOf({ offset = STILL, yaw, rotation, ...sizes }: Shape): Given["FootingShape"] {
  return { ...sizes, offset: { position: offset, yaw, rotation } };
}

function resultOf({ id, seq, verdict, position, epoch, parent, local, velocity, has_velocity }: Got["FootingResult"]): RowResult {
  return {
    id, seq, verdict, epoch, parent,
    position: verdict === NO_BODY ? null : position,
    local: parent ? local : null,
    velocity: has_velocity ? velocity : null,
  };
}

/** A world in a module of its own, which the garbage collector frees. A call that fails throws a LibraryError. */
export class World {
  readonly #library: Library;
  readonly #world: number;

  /** @internal */
  constructor(library: Library, baked: ArrayBuffer | Uint8Array) {
    this.#library = library;
    const bytes = baked instanceof Uint8Array ? baked : new Uint8Array(baked);
    const level = library.memory.scoped(() =>
      library.call("footing_level_read", { bytes: library.memory.copyIn(bytes), size: bytes.length }));
    this.#world = library.call("footing_world_create", { level });
  }

  /** Results match only a daemon whose `hello` gives the same. */
  get version(): string {
    return this.#library.memory.text(this.#library.call("footing_version", {}));
  }

  /** One tick, at that time since the world began. It fills the bodies' banks of time. */
  tick(now_ms: number): void {
    this.#library.call("footing_world_tick", { world: this.#world, now_ms });
  }

  /** Moves a body at a velocity, as the daemon will. */
  walk(stride: Stride): RowResult {
    return this.#run("footing_walk", stride, stride.velocity);
  }

  /** Checks a claim, as the daemon will. */
  move(claim: Claim): RowResult {
    return this.#run("footing_move", claim, claim.position);
  }

  /** Checks a driver's claim, as the daemon will. */
  drive({ id, seq, epoch, dt_ms, position, rotation }: Omit<Claim, "parent"> & { rotation: Quaternion }): RowResult & { rotation: Quaternion } {
    const rows = { id, seq, epoch, dt_ms, position, rotation };
    const result = this.#library.filled("FootingDriveResult", (results) => this.#library.call("footing_drive", { world: this.#world, rows, count: 1, results }));
    return { ...resultOf(result.row), rotation: result.rotation };
  }

  /** Puts a body as the daemon's result has it, so that the rows after that `seq` can run again. */
  rewind({ id, seq, verdict, position, epoch, parent, local, velocity }: RowResult): void {
    const result = { id, seq, verdict, epoch, parent, position: position ?? STILL, local: local ?? STILL, velocity: velocity ?? STILL };
    this.#library.call("footing_body_rewind", { world: this.#world, result });
  }

  readonly body = {
    spawn: ({ id, position, parent = 0, ...settings }: { id: Id; position: Vector; parent?: Id } & Settings): void =>
      void this.#library.call("footing_body_spawn", { world: this.#world, id, position, parent, settings: this.#listed(settings) }),
    get: ({ id }: { id: Id }): Body => {
      const found = this.#library.filled("FootingBody", (body) => this.#library.call("footing_body_get", { world: this.#world, id, body }));
      return { ...found, local: found.parent ? found.local : null };
    },
    set: ({ id, from_seq = 0, ...settings }: { id: Id; from_seq?: number; anchor?: "feet" | "head" } & Settings): void =>
      void this.#library.call("footing_body_set", { world: this.#world, id, from_seq, settings: this.#listed(settings) }),
    teleport: (keys: { id: Id; position: Vector; parent?: Id }): void =>
      void this.#library.call("footing_body_teleport", { parent: 0, ...keys, world: this.#world }),
    impulse: ({ id, velocity, from_seq = 0, duration_ms = 0, enforce }: Impulse): void =>
      void this.#library.call(enforce ? "footing_body_enforce_impulse" : "footing_body_impulse", { world: this.#world, id, velocity, from_seq, duration_ms }),
  } as const;

  readonly object = {
    /** Adds it, or puts it in place of the one that has that id. */
    put: ({ id, position, yaw, rotation, shapes = [], ...properties }: ObjectKeys): void =>
      this.#library.memory.scoped(() => {
        const object = this.#library.call("footing_object_defaults", {});
        const given = { ...properties, pose: { position, yaw, rotation }, shapes: shapes.map(shapeOf), shape_count: shapes.length };
        this.#library.memory.named("FootingObject").write(object, given, "an object");
        this.#library.call("footing_object_put", { world: this.#world, id, object });
      }),
    /** Sweeps it there. */
    move: (keys: { id: Id; position: Vector }): void => void this.#library.call("footing_object_move", { ...keys, world: this.#world }),
  } as const;

  readonly building = {
    place: ({ id, model, ...pose }: { id: Id; model: string } & Pose): void =>
      void this.#library.call("footing_building_place", { world: this.#world, id, model, pose }),
  } as const;

  readonly vehicle = {
    add: ({ id, model, ...pose }: { id: Id; model: string } & Pose): void =>
      void this.#library.call("footing_vehicle_add", { world: this.#world, id, model, pose }),
    set: ({ id, velocity, ...settings }: WorldMethods["vehicle.set"]["keys"]): void =>
      void this.#library.call("footing_vehicle_set", { world: this.#world, id, velocity: velocity ?? 0, settings: this.#listed(settings) }),
    /** Sweeps it there. */
    move: ({ id, ...pose }: { id: Id } & Pose): void => void this.#library.call("footing_vehicle_move", { world: this.#world, id, pose }),
  } as const;

  /** Puts a vehicle, an elevator or an object there without a sweep. An object's pose is local to its parent. */
  place({ id, ...pose }: { id: Id } & Pose): void {
    this.#library.call("footing_place", { world: this.#world, id, pose });
  }

  /** Removes a body, an object, a building or a vehicle. */
  remove({ id }: { id: Id }): void {
    this.#library.call("footing_remove", { world: this.#world, id });
  }

  /** The first hit on the way of a point, or of a sphere with that `radius`. Without `hit`, the rest is zero. */
  raycast({ kind = "sight", radius = 0, mask = 0xffff, ...keys }: Ray): Hit {
    const ray = { ...keys, mask, movement: kind === "move" };
    return this.#library.filled("FootingHit", (hit) => this.#library.call("footing_sweep", { world: this.#world, ray, radius, hit }));
  }

  /** Nine numbers for each triangle of the level, or of what has that id, in its own coordinates. */
  triangles(id: Id = 0): Float32Array {
    const { memory } = this.#library;
    const fill = (corners: number, most: number): number => this.#library.call("footing_triangles", { world: this.#world, id, corners, most });
    return memory.scoped(() => {
      const count = fill(0, 0);
      const corners = memory.allocate(9 * count * Float32Array.BYTES_PER_ELEMENT);
      fill(corners, count);
      return memory.floats(corners, 9 * count);
    });
  }

  #run(name: "footing_walk" | "footing_move", { id, seq, epoch, dt_ms, parent }: Row, vector: Vector): RowResult {
    const rows = { id, seq, epoch, dt_ms, parent, vector: vector ?? null };
    return resultOf(this.#library.filled("FootingResult", (results) => this.#library.call(name, { world: this.#world, rows, count: 1, results })));
  }

  /** The list ends with a setting that has no name. */
  #listed(settings: object): Given["FootingSetting"][] {
    const given = Object.entries(settings).filter(([, value]) => value !== undefined);
    const numberOf = (name: string, value: unknown): number =>
      this.#library.memory.named(ENUMS.get(name) ?? (typeof value === "boolean" ? "bool" : "double")).number(value, name);
    return [...given.map(([name, value]) => ({ name, value: numberOf(name, value) })), {}];
  }
}
