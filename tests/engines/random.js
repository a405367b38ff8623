// Seeded random numbers: the same words always give the same sequence.
import { createHash } from "node:crypto";

export function seeded(...words) {
  let count = 0;
  const next = () => createHash("sha1").update(`${words.join(" ")} ${count++}`).digest().readUInt32BE() / 2 ** 32;
  return {
    between: (low, high) => low + (high - low) * next(),
    chance: (share) => next() < share,
    pick: (items) => items[Math.floor(next() * items.length)],
  };
}
