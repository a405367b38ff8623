import assert from "node:assert/strict";
import { test } from "node:test";
import { clientOf, startDaemon } from "../../typescript/test/support.mjs";
import { baked } from "../../typescript/wasm/test/support.mjs";
import { findPlaces } from "../dist/places.js";

const corners = (half, y) => [[-1, -1], [-1, 1], [1, 1], [1, -1]].map(([x, z]) => `v ${half * x} ${y} ${half * z}\n`).join("");
const floor = (half, y) => `${corners(half, y)}f -4 -3 -2 -1\n`;
const walls = (half, low, high) => `${corners(half, low)}${corners(half, high)}f -8 -7 -3 -4\nf -7 -6 -2 -3\nf -6 -5 -1 -2\nf -5 -8 -4 -1\n`;

for (const [name, level, height] of [
  ["in a hall, not on its wider roof", floor(15, 0) + walls(15, 0, 4) + floor(20, 4) + walls(0.5, 4, 16), 0],
  ["in a town, not on the plane round it", floor(1000, 0) + walls(40, 0, 4) + floor(40, 1) + walls(10, 1, 6), 1],
  ["in the demo's streets, not on its river bed", baked("configs/demo.json"), 0],
  ["on a floor with no walls", floor(30, 2), 2],
])
  test(`the game is played ${name}`, async (t) => {
    const places = await findPlaces((await clientOf(t, await startDaemon(t, { level }))).world("demo"));
    assert.ok(places.length > 10);
    assert.equal(Math.round(places[0][1]), height);
  });
