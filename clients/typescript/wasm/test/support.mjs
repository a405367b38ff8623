import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** The bytes of a level of this repository, baked. */
export function baked(level, ...flags) {
  const folder = mkdtempSync(join(tmpdir(), "footing-"));
  try {
    const [from, to] = [fileURLToPath(new URL(`../../../../${level}`, import.meta.url)), join(folder, "level.footing")];
    execFileSync(process.env.FOOTING_BINARY, ["bake", from, "-o", to, ...flags], { stdio: "pipe" });
    return readFileSync(to);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Gives numbers between two bounds, the same ones for the same seed. */
export function dice(seed) {
  return (least, most) => least + ((most - least) * (seed = (seed * 48271) % 2147483647)) / 2147483647;
}
