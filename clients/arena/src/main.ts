/** The browser's side: it reads the keys, steps the player at a fixed rate, and hears the game server. */

import { openWorld, type Vector } from "footing/wasm";
import { openLink } from "./link.js";
import * as panel from "./panel.js";
import { Player } from "./player.js";
import { add, BODY, facing, STEP_MS, type Told, type Welcome } from "./rules.js";
import { Scene } from "./scene.js";

const NOWHERE: Vector = [0, 0, 0];
/** In radians a second. */
const TURN_RATE = 2.5;

const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const world = await openWorld(await (await fetch("level.footing")).arrayBuffer());
const held = new Set<string>();
const view = { yaw: 0, pitch: 0.45, boom: 8 };
let pointer: PointerEvent | undefined;

let hear = (told: Told): void => void (told.type === "welcome" && (hear = begin(told)));
const send = openLink(panel.latencyMs, (told) => hear(told), panel.showNotice);

addEventListener("keydown", (event) => {
  held.add(event.code);
  if (event.code === "KeyR" && !event.repeat) send("restart");
  // These would also work the control that was last clicked.
  if (/^(Space|Arrow)/.test(event.code)) event.preventDefault();
});
addEventListener("keyup", ({ code }) => held.delete(code));
addEventListener("blur", () => held.clear());
canvas.onwheel = ({ deltaY }) => (view.boom = Math.min(Math.max(view.boom * 1.001 ** deltaY, 2), 60));
canvas.onpointerdown = (event) => (pointer = event);
canvas.onpointermove = (event) => {
  if (!event.buttons || !pointer) return;
  view.yaw += (event.x - pointer.x) / 200;
  view.pitch = Math.min(Math.max(view.pitch + (event.y - pointer.y) / 200, -0.5), 1.5);
  pointer = event;
};

const axis = (more: string, less: string): number => Number(held.has(more)) - Number(held.has(less));

/** Starts the game, and gives what hears the server from then on. */
function begin(welcome: Welcome): (told: Told) => void {
  const { id, up } = welcome;
  const player = new Player(world, welcome, send);
  const scene = new Scene(canvas, world, up, id);
  for (const building of welcome.buildings) scene.place(building);
  let steppedMs = performance.now();
  let drawnMs = steppedMs;

  function step(): void {
    const [ahead, right] = [axis("KeyW", "KeyS") || axis("ArrowUp", "ArrowDown"), axis("KeyD", "KeyA")];
    const heading = ahead || right ? facing(up, view.yaw + Math.atan2(right, ahead)) : NOWHERE;
    player.step({ heading, jump: held.has("Space"), hacks: panel.hacks() });
  }

  /** Steps follow the clock, not the frames. Time that the daemon's bank no longer holds is let go. */
  function catchUp(): void {
    steppedMs = Math.max(steppedMs, performance.now() - BODY.bank_ms / 2);
    for (; steppedMs + STEP_MS <= performance.now(); steppedMs += STEP_MS) step();
  }

  function frame(): void {
    catchUp();
    const seconds = (performance.now() - drawnMs) / 1000;
    drawnMs += seconds * 1000;
    view.yaw += axis("ArrowRight", "ArrowLeft") * TURN_RATE * seconds;
    const feet = add(player.previous, add(player.position, player.previous, -1), (drawnMs - steppedMs) / STEP_MS);
    const boom = add(add(NOWHERE, facing(up, view.yaw), -view.boom * Math.cos(view.pitch)), up, view.boom * Math.sin(view.pitch));
    scene.draw(feet, boom, seconds);
    requestAnimationFrame(frame);
  }
  setInterval(catchUp, STEP_MS / 2);
  requestAnimationFrame(frame);
  panel.showNotice("");

  return (told) => {
    switch (told.type) {
      case "verdict":
        player.judge(told.result);
        return panel.showVerdict(told.result.verdict);
      case "correction":
        scene.markRefusal(told.event.claimed);
        return panel.showCorrection(told.event);
      case "positions":
        for (const gone of told.gone) scene.remove(gone);
        for (const row of told.rows) {
          scene.place(row);
          // What has a rotation is an object or an elevator, which this world must have where the daemon's has it.
          if (row.rotation) world.place({ id: row.id, position: row.position, rotation: row.rotation });
        }
        return;
      case "game":
        scene.showOrbs(told.orbs);
        return panel.showScores(told.scores.map((seat) => (seat.id === id ? { ...seat, name: "You" } : seat)));
    }
  };
}
