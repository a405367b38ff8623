// Draws the players over the plan: the crowd, the chosen one, its corrections and its recorded way.
import { FAINT } from "./painter.js";
import { CHOSEN, COLOURS, INK, tint } from "./palette.js";
import { disc, line } from "./pen.js";

/** @typedef {import("./pen.js").Pen} Pen */
/** @typedef {import("./scene.js").Scene} Scene */

/** In pixels. */
const LEAST_RADIUS = 3.5;
/** More bodies than this are drawn as squares, which is several times quicker. */
const CROWD = 1000;

/** Those on other storeys are faint, and the highest scores lie on top.
 * @param {Pen} pen @param {Scene} scene @param {number} storey */
export function drawCrowd(pen, scene, storey) {
  const { context } = pen;
  const [share, isDense] = [scene.progress(), scene.bodies.size > CROWD];
  /** @type {Map<string, (Mover & {radius: number})[]>[]} by colour */
  const layers = [new Map(), new Map()];
  for (const body of scene.bodies.values()) {
    const [layer, colour] = [layers[Number(body.storey === storey)], tint(body.score)];
    if (!layer.get(colour)?.push(body)) layer.set(colour, [body]);
  }
  layers.forEach((layer, isOwn) => pen.within(null, isOwn ? 1 : FAINT, () => {
    for (const [colour, bodies] of [...layer].sort((a, b) => a[1][0].score - b[1][0].score)) {
      context.fillStyle = colour;
      for (const body of bodies) {
        const [x, y] = scene.place(body, share);
        const radius = Math.max(body.radius, (isDense ? 2 : LEAST_RADIUS) * pen.pixel);
        if (isDense) {
          context.fillRect(x - radius * 0.8, y - radius * 0.8, radius * 1.6, radius * 1.6);
        } else {
          pen.fill(disc([x, y], radius + pen.pixel), "#fff");
          pen.fill(disc([x, y], radius), colour);
        }
      }
    }
  }));
}

/** @param {Pen} pen @param {Vec} at @param {string} name @param {string} colour */
export function drawChosen(pen, at, name, colour, radius = 0.4) {
  const inner = Math.max(radius, 6 * pen.pixel);
  const ring = disc(at, inner + 6 * pen.pixel);
  pen.fill(ring, "#fff");
  pen.stroke(ring, INK, 7);
  pen.stroke(ring, CHOSEN, 4);
  pen.fill(disc(at, inner), colour);
  pen.label(name, [at[0], at[1] - inner - 20 * pen.pixel], INK);
}

/** @param {Pen} pen @param {Vec} claimed @param {Vec} allowed */
function drawRefusal(pen, claimed, allowed, isNamed = false) {
  pen.stroke(line([allowed, claimed]), COLOURS.claimed, 2, [4, 4]);
  pen.stroke(disc(claimed, 5 * pen.pixel), COLOURS.claimed, 2.5);
  pen.fill(disc(allowed, 3.5 * pen.pixel), COLOURS.allowed);
  if (isNamed) pen.label("claimed", [claimed[0], claimed[1] + 17 * pen.pixel], COLOURS.claimed);
}

/** @param {Pen} pen @param {Scene} scene @param {Correction[]} corrections newest first */
export function drawCorrections(pen, scene, corrections) {
  corrections.forEach(({ claimed, position }, age) =>
    pen.within(null, 1 - age * 0.15, () => drawRefusal(pen, scene.flat(claimed), scene.flat(position), age === 0)));
}

/** The claimed way beside the accepted one, faint where it is yet to come.
 * @param {Pen} pen @param {Scene} scene @param {Step[]} steps @param {number} now */
export function drawTrack(pen, scene, steps, now) {
  /** @param {Step[]} some */
  const drawWays = (some) => {
    /** @type {["claimed" | "position", string, number][]} */
    const ways = [["claimed", COLOURS.claimed, 6], ["position", COLOURS.allowed, 3]];
    for (const [key, colour, width] of ways) {
      const path = new Path2D();
      for (const step of some) {
        const [x, y] = scene.flat(step[key]);
        if (step.jumps) path.moveTo(x, y);
        path.lineTo(x, y);
      }
      pen.stroke(path, colour, width / (key === "claimed" ? 3 : 1));
    }
  };
  pen.within(null, 0.3, () => drawWays(steps.slice(now)));
  drawWays(steps.slice(0, now + 1));
  steps.slice(0, now + 1).forEach(({ isRefused, claimed, position }, i) =>
    isRefused && drawRefusal(pen, scene.flat(claimed), scene.flat(position), i === now));
}
