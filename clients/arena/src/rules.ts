/** What the browser and the game server agree on: how a player moves, and what they say to each other. */

import type { Correction, Id, Placement, RowResult, Vector } from "footing";

export const STEP_MS = 1000 / 30;
export const MAX_LATENCY_MS = 500;

/** Both ends give a body these settings. Players pass through each other, and a tab may stall for seconds. */
export const BODY = { speed: 6, jump_speed: 5, group: 2, mask: 0xffff & ~2, bank_ms: 5000, lag_ms: MAX_LATENCY_MS + 100 };

/** A player says where each step took it, or asks to go back to the start. */
export type Move = [seq: number, epoch: number, x: number, y: number, z: number, parent: Id];
export type Said = Move | "restart";

export interface Welcome {
  type: "welcome";
  id: Id;
  position: Vector;
  up: Vector;
  buildings: Placement[];
}

export type Told =
  | Welcome
  | { type: "verdict"; result: RowResult }
  | { type: "correction"; event: Correction & { position: Vector } }
  | { type: "positions"; rows: Placement[]; gone: Id[] }
  | { type: "game"; orbs: Vector[]; scores: { id: Id; name: string; score: number }[] };

/** `a` plus `times` times `b`. */
export const add = (a: Vector, b: Vector, times = 1): Vector => [a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times];
export const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const distance = (a: Vector, b: Vector): number => Math.hypot(...add(a, b, -1));

/** The level direction of a yaw. `up` lies along an axis, so its numbers in another order lie along the other two. */
export function facing([x, y, z]: Vector, yaw: number): Vector {
  return add(add([0, 0, 0], [y, z, x], Math.sin(yaw)), [z, x, y], -Math.cos(yaw) * (x + y + z));
}
