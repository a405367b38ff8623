/** One world's methods. A handle holds only the name, so it outlasts connections and restarts. */

import type { Bound, CallOptions } from "./methods.js";
import { type Claim, type Drive, packDrive, packRow, type RowMethod, type RowResult, type Stride } from "./rows.js";
import type { Subscription } from "./subscription.js";
import { WorldFunctions, type WorldMethods } from "./tables.js";
import type { Range } from "./values.js";

/** What a handle needs of its client. */
export interface Caller {
  call(method: string, keys: object, options?: CallOptions): Promise<unknown>;
  gather(method: RowMethod, world: string, row: number[]): Promise<RowResult>;
  subscribe(world: string, range: Range, options?: CallOptions): Promise<Subscription>;
}

export class World extends WorldFunctions {
  readonly #caller: Caller;

  /** @internal */
  constructor(
    readonly name: string,
    caller: Caller,
  ) {
    super();
    this.#caller = caller;
  }

  /** Checks a claim. Those made in one turn of the event loop go out as one call. */
  move(claim: Claim): Promise<RowResult> {
    return this.#caller.gather("move", this.name, packRow(claim, claim.position, claim.parent));
  }

  /** Moves a body at a velocity, gathered as `move` is. */
  walk(stride: Stride): Promise<RowResult> {
    return this.#caller.gather("walk", this.name, packRow(stride, stride.velocity));
  }

  /** Checks a driver's claim, gathered as `move` is. */
  drive(drive: Drive): Promise<RowResult> {
    return this.#caller.gather("drive", this.name, packDrive(drive));
  }

  /** Streams the whole world, or a sphere. It is made again after a reconnection. */
  subscribe(range: Range = {}, options?: CallOptions): Promise<Subscription> {
    return this.#caller.subscribe(this.name, range, options);
  }

  protected bound<M extends keyof WorldMethods>(method: M): Bound<M> {
    // The name comes first on the wire, and keys that were spread from a player's message can't replace it.
    const bound = (keys?: object, options?: CallOptions): Promise<unknown> =>
      this.#caller.call(method, Object.assign({ world: "" }, keys, { world: this.name }), options);
    return bound as Bound<M>;
  }
}
