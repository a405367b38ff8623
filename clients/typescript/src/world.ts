/** One world's methods. A handle holds only the name, so it outlasts connections and restarts. */

import type { Bound, CallOptions, Range, WorldMethods } from "./methods.js";
import { type Claim, packRow, type RowResult, type Stride } from "./rows.js";
import type { Subscription } from "./subscription.js";

/** What a handle needs of its client. */
export interface Caller {
  call(method: string, keys: object, options?: CallOptions): Promise<unknown>;
  gather(method: "move" | "walk", world: string, row: number[]): Promise<RowResult>;
  subscribe(world: string, range: Range, options?: CallOptions): Promise<Subscription>;
}

export class World {
  readonly #caller: Caller;

  /** @internal */
  constructor(
    readonly name: string,
    caller: Caller,
  ) {
    this.#caller = caller;
  }

  readonly get = this.#bind("world.get");
  readonly set = this.#bind("world.set");
  readonly step = this.#bind("world.step");
  readonly remove = this.#bind("world.remove");

  /** `move` and `walk` with the wire's own rows: one call each, sent at once. */
  readonly moveRows = this.#bind("move");
  readonly walkRows = this.#bind("walk");

  readonly raycast = this.#bind("raycast");
  readonly ground = this.#bind("ground");
  readonly nearestFree = this.#bind("nearest_free");

  readonly body = {
    spawn: this.#bind("body.spawn"),
    get: this.#bind("body.get"),
    set: this.#bind("body.set"),
    teleport: this.#bind("body.teleport"),
    impulse: this.#bind("body.impulse"),
    remove: this.#bind("body.remove"),
    list: this.#bind("body.list"),
    near: this.#bind("body.near"),
  } as const;

  readonly object = {
    add: this.#bind("object.add"),
    get: this.#bind("object.get"),
    set: this.#bind("object.set"),
    move: this.#bind("object.move"),
    remove: this.#bind("object.remove"),
    list: this.#bind("object.list"),
  } as const;

  readonly building = {
    place: this.#bind("building.place"),
    get: this.#bind("building.get"),
    remove: this.#bind("building.remove"),
    list: this.#bind("building.list"),
  } as const;

  readonly zone = { list: this.#bind("zone.list") } as const;

  readonly vehicle = {
    add: this.#bind("vehicle.add"),
    move: this.#bind("vehicle.move"),
    teleport: this.#bind("vehicle.teleport"),
    get: this.#bind("vehicle.get"),
    list: this.#bind("vehicle.list"),
    remove: this.#bind("vehicle.remove"),
  } as const;

  readonly elevator = {
    list: this.#bind("elevator.list"),
    get: this.#bind("elevator.get"),
    call: this.#bind("elevator.call"),
    set: this.#bind("elevator.set"),
  } as const;

  /** Checks a claim. Those made in one turn of the event loop go out as one call. */
  move(claim: Claim): Promise<RowResult> {
    return this.#caller.gather("move", this.name, packRow(claim, claim.position, claim.parent));
  }

  /** Moves a body at a velocity, gathered as `move` is. */
  walk(stride: Stride): Promise<RowResult> {
    return this.#caller.gather("walk", this.name, packRow(stride, stride.velocity));
  }

  /** Streams the whole world, or a sphere. It is made again after a reconnection. */
  subscribe(range: Range = {}, options?: CallOptions): Promise<Subscription> {
    return this.#caller.subscribe(this.name, range, options);
  }

  #bind<M extends keyof WorldMethods>(method: M): Bound<M> {
    // The name comes first on the wire, and keys that were spread from a player's message can't replace it.
    const bound = (keys?: object, options?: CallOptions): Promise<unknown> =>
      this.#caller.call(method, Object.assign({ world: "" }, keys, { world: this.name }), options);
    return bound as Bound<M>;
  }
}
