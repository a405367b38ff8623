/** What a player and the room say to each other. */

import type { Claim, Id, Vector } from "footing";

/** The player sends "move" with this for each of its frames. */
export type Move = [seq: number, epoch: number, dt_ms: number, x: number, y: number, z: number];

/** The room sends "place" with this on joining, for a correction, and after a pause. The player takes it all. */
export interface Placing {
  position: Vector;
  velocity: Vector;
  epoch: number;
}

/** Null unless the message is a move. The id is never the player's to choose, and Footing checks the rest. */
export function claimFrom(id: Id, message: unknown): Claim | null {
  if (!Array.isArray(message) || message.length !== 6 || !message.every(Number.isFinite)) return null;
  const [seq, epoch, dt_ms, x, y, z] = message as Move;
  return { id, seq, epoch, dt_ms, position: [x, y, z] };
}
