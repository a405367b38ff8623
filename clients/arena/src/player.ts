/** The player's own body. It moves at once, by the daemon's own mover, and goes back when the daemon disagrees. */

import type { Id, RowResult, Vector, World } from "footing/wasm";
import { add, BODY, dot, type Move, STEP_MS, type Welcome } from "./rules.js";

const SPEED_HACK = 3;
const CLIMB_SPEED = 3;

export interface Input {
  /** Level, and of length 1 or 0. */
  heading: Vector;
  jump: boolean;
  hacks: { speed: boolean; fly: boolean; wall: boolean };
}

export class Player {
  readonly id: Id;
  /** After its last step, and after the one before. */
  position: Vector;
  previous: Vector;
  readonly #up: Vector;
  /** The inputs that have no verdict yet. */
  #unjudged: { seq: number; input: Input }[] = [];
  #seq = 0;
  #epoch = 0;

  constructor(
    private readonly world: World,
    { id, position, up }: Welcome,
    private readonly send: (move: Move) => void,
  ) {
    world.body.spawn({ id, position, ...BODY });
    [this.id, this.#up, this.position, this.previous] = [id, up, position, position];
  }

  /** Prediction: takes one step now, and claims where it led. */
  step(input: Input): void {
    this.world.tick(++this.#seq * STEP_MS);
    this.#unjudged.push({ seq: this.#seq, input });
    this.#run(this.#seq, input);
  }

  /** Reconciliation: a higher epoch means that the body is elsewhere. It goes there, and takes the later steps again. */
  judge(result: RowResult): void {
    this.#unjudged = this.#unjudged.filter(({ seq }) => seq > result.seq);
    if (result.epoch <= this.#epoch || !result.position) return;
    this.#epoch = result.epoch;
    this.world.rewind(result);
    this.position = this.previous = result.position;
    for (const { seq, input } of this.#unjudged) this.#run(seq, input);
  }

  /** A cheat owns its client, so each hack just changes what this world allows. */
  #run(seq: number, { heading, jump, hacks }: Input): void {
    const { id, world } = this;
    const speed = BODY.speed * (hacks.speed ? SPEED_HACK : 1);
    world.body.set({ id, speed, fly: hacks.fly });
    const velocity = add(add([0, 0, 0], heading, speed), this.#up, hacks.fly ? CLIMB_SPEED : jump ? BODY.jump_speed : 0);
    // This world has an epoch of its own, which rises when something here moves the body aside.
    let result = world.walk({ id, seq, epoch: world.body.get({ id }).epoch, dt_ms: STEP_MS, velocity });
    if (hacks.wall && result.verdict !== 0 && !result.parent) {
      const rise = dot(add(result.position ?? this.position, this.position, -1), this.#up);
      result = { ...result, position: add(add(this.position, heading, (speed * STEP_MS) / 1000), this.#up, rise) };
      world.rewind(result);
    }
    [this.previous, this.position] = [this.position, result.position ?? this.position];
    // A rider's place on its elevator is exact at any delay.
    this.send([seq, this.#epoch, ...(result.local ?? this.position), result.parent]);
  }
}
