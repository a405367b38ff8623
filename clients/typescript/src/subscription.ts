/** A subscription as the game sees it: one stream, whichever connection brings it. */

import { Emitter } from "./emitter.js";
import type { FootingError } from "./errors.js";
import { EventQueue, type Gap } from "./event-queue.js";
import type { Notifications } from "./tables.js";
import type { Id, Range, WorldEvent } from "./values.js";
import { type Placement, type Positions, Unread, View, type WirePositions } from "./view.js";

export interface Ending {
  /** A later daemon may give other reasons. */
  reason: "closed" | "around_removed" | "world_removed" | "out_of_memory" | "not_restored" | "disconnected";
  /** The cause of the last two. Iterators throw it. */
  error?: FootingError;
}

export interface SubscriptionEvents {
  positions: [update: Positions];
  event: [event: WorldEvent, tick: number];
  gap: [gap: Gap];
  end: [ending: Ending];
}

export class Subscription extends Emitter<SubscriptionEvents> {
  readonly #view = new View();
  readonly #events: EventQueue;
  readonly #readers = new Set<Unread>();
  #sleepers: (() => void)[] = [];
  #reset = true;
  #ending: Ending | null = null;

  /** @internal */
  constructor(
    readonly world: string,
    readonly range: Range,
    eventBuffer: number,
    private readonly cancel: (subscription: Subscription) => Promise<void>,
  ) {
    super();
    this.#events = new EventQueue(eventBuffer);
  }

  /** The newest placement of everything in range. */
  get view(): ReadonlyMap<Id, Placement> {
    return this.#view.placements;
  }

  /** Why it ended, or null while it lasts. */
  get ending(): Ending | null {
    return this.#ending;
  }

  /** Starts with all that is in range. Ticks that pass while the loop is busy are merged into one. */
  async *positions(): AsyncGenerator<Positions, void> {
    const unread = new Unread(this.#view);
    this.#readers.add(unread);
    try {
      yield* this.#drain(unread);
    } finally {
      this.#readers.delete(unread);
    }
  }

  /** Each event since the subscription began, once, with a gap wherever some are missing. */
  events(): AsyncGenerator<WorldEvent | Gap, void> {
    return this.#drain(this.#events);
  }

  /** Nothing is emitted after this but `end`. It also works while the daemon is away. */
  async close(): Promise<void> {
    if (this.#ending) return;
    const cancelled = this.cancel(this);
    this.finish({ reason: "closed" });
    await cancelled;
  }

  /** @internal */
  takePositions(wire: WirePositions): void {
    const update = this.#view.apply(wire, this.#reset);
    this.#reset = false;
    for (const unread of this.#readers) unread.add(update);
    this.#wake();
    this.tell("positions", update);
  }

  /** @internal */
  takeEvents({ tick, events, lost }: Notifications["events"]): void {
    if (lost) this.#miss({ type: "gap", reason: "daemon", lost });
    for (const event of events) {
      if (this.#ending) break;
      this.#events.add(event);
      this.tell("event", event, tick);
    }
    this.#wake();
  }

  /** @internal */
  interrupt(): void {
    this.#reset = true;
    this.#miss({ type: "gap", reason: "disconnected", lost: null });
  }

  /** @internal */
  finish(ending: Ending): void {
    if (this.#ending) return;
    this.#ending = ending;
    if (ending.reason !== "closed" && this.view.size) {
      this.#reset = true;
      this.takePositions({ tick: this.#view.tick ?? 0, rows: [], entered: [], gone: [] });
    }
    this.#wake();
    this.tell("end", ending);
  }

  #miss(gap: Gap): void {
    this.#events.add(gap);
    this.#wake();
    this.tell("gap", gap);
  }

  #wake(): void {
    for (const wake of this.#sleepers) wake();
    this.#sleepers = [];
  }

  async *#drain<Item>(source: { take(): Item | undefined }): AsyncGenerator<Item, void> {
    for (;;) {
      const item = source.take();
      if (item) yield item;
      else if (this.#ending?.error) throw this.#ending.error;
      else if (this.#ending) return;
      else await new Promise<void>((wake) => this.#sleepers.push(wake));
    }
  }
}
