// Godot 3's KinematicBody. The program godot3-server runs godot.gd on the level and the scripts.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import * as character from "../character.js";

export async function simulate(triangles, players, { clampsRise = false }) {
  const folder = mkdtempSync(join(tmpdir(), "footing-godot-"));
  try {
    writeFileSync(join(folder, "project.godot"), "config_version=4\n");
    writeFileSync(join(folder, "job.json"), JSON.stringify({
      character,
      corners: triangles.flatMap(({ a, b, c }) => [a, c, b]), // Godot's fronts are clockwise
      players,
      clampsRise,
    }));
    const script = fileURLToPath(new URL("godot.gd", import.meta.url));
    execFileSync("godot3-server", ["--path", folder, "--fixed-fps", "60", "--script", script], {
      env: { ...process.env, HOME: folder },
      stdio: ["ignore", "ignore", "pipe"],
      timeout: 20000 + 2000 * players.length, // it runs on for ever after an error in a script
    });
    return JSON.parse(readFileSync(join(folder, "runs.json"), "utf8"));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
