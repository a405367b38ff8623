/** What a subscription has in range, and the changes to it. */

import type { Notifications } from "./tables.js";
import type { Id, PositionRow, Quaternion, Riding, Vector } from "./values.js";

export interface Placement extends Riding {
  id: Id;
  position: Vector;
  /** Null for a body. */
  rotation: Quaternion | null;
}

export interface Positions {
  tick: number;
  /** What moved or entered. */
  rows: Placement[];
  entered: Id[];
  gone: Id[];
  /** True if `rows` is all that is in range, as at first and after a reconnection. */
  reset: boolean;
}

export type WirePositions = Omit<Notifications["positions"], "sub" | "world">;

function placementOf([id, x, y, z, parent, local, rotation]: PositionRow): Placement {
  return { id, position: [x, y, z], parent, local, rotation: rotation ?? null };
}

export class View {
  readonly placements = new Map<Id, Placement>();
  /** Of the last update, or null before the first. */
  tick: number | null = null;

  /** A reset is set against the old view, so that what vanished meanwhile is `gone`. */
  apply(wire: WirePositions, reset: boolean): Positions {
    const rows = wire.rows.map(placementOf);
    let { entered, gone } = wire;
    if (reset) {
      const present = new Set(rows.map((row) => row.id));
      entered = [...present].filter((id) => !this.placements.has(id));
      gone = [...this.placements.keys()].filter((id) => !present.has(id));
    }
    for (const id of gone) this.placements.delete(id);
    for (const row of rows) this.placements.set(row.id, row);
    this.tick = wire.tick;
    return { tick: wire.tick, rows, entered, gone, reset };
  }
}

/** One reader's unread updates, merged into one. It holds at most an entry for each id in range. */
export class Unread {
  readonly #known = new Set<Id>();
  readonly #moved = new Set<Id>();
  readonly #entered = new Set<Id>();
  readonly #gone = new Set<Id>();
  #reset: boolean;

  constructor(private readonly view: View) {
    this.#reset = view.tick !== null;
  }

  add({ rows, entered, gone, reset }: Positions): void {
    this.#reset ||= reset;
    for (const id of gone) {
      this.#moved.delete(id);
      this.#entered.delete(id);
      if (this.#known.has(id)) this.#gone.add(id);
    }
    for (const id of entered) this.#entered.add(id);
    for (const { id } of rows) {
      this.#moved.add(id);
      this.#gone.delete(id);
    }
  }

  take(): Positions | undefined {
    if (!this.#reset && !this.#moved.size && !this.#gone.size) return undefined;
    const { placements, tick } = this.view;
    const ids = [...(this.#reset ? placements.keys() : this.#moved)];
    const update = {
      tick: tick ?? 0,
      rows: ids.flatMap((id) => placements.get(id) ?? []),
      entered: ids.filter((id) => this.#entered.has(id) || !this.#known.has(id)),
      gone: [...this.#gone],
      reset: this.#reset,
    };
    for (const id of update.gone) this.#known.delete(id);
    for (const id of update.entered) this.#known.add(id);
    for (const set of [this.#moved, this.#entered, this.#gone]) set.clear();
    this.#reset = false;
    return update;
  }
}
