import type { WorldEvent } from "./values.js";

/** Stands where events are missing. `lost` is null where nobody could count them. */
export interface Gap {
  type: "gap";
  reason: "daemon" | "overflow" | "disconnected";
  lost: number | null;
}

/** The newest events, in a ring. Those that it had to drop come out as one gap. */
export class EventQueue {
  readonly #ring: (WorldEvent | Gap | undefined)[] = [];
  readonly #capacity: number;
  #first = 0;
  #count = 0;
  #lost: number | null = 0;

  constructor(capacity: number) {
    this.#capacity = Math.floor(capacity);
  }

  add(item: WorldEvent | Gap): void {
    if (this.#count === this.#capacity) {
      const oldest = this.#shift();
      const lost = oldest?.type === "gap" ? oldest.lost : 1;
      this.#lost = lost === null || this.#lost === null ? null : this.#lost + lost;
    }
    this.#ring[(this.#first + this.#count++) % this.#capacity] = item;
  }

  take(): WorldEvent | Gap | undefined {
    const lost = this.#lost;
    if (lost === 0) return this.#shift();
    this.#lost = 0;
    return { type: "gap", reason: "overflow", lost };
  }

  #shift(): WorldEvent | Gap | undefined {
    if (!this.#count) return undefined;
    const item = this.#ring[this.#first];
    this.#ring[this.#first] = undefined;
    this.#first = (this.#first + 1) % this.#capacity;
    this.#count--;
    return item;
  }
}
