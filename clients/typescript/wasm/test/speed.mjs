// The module's size, and the time of one step through the wrapper: 100 bodies wander the demo town.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { openWorld } from "footing/wasm";
import { baked, dice } from "./support.mjs";

const module = readFileSync(new URL("../dist/footing.wasm", import.meta.url));
const world = await openWorld(baked("configs/demo.json"));
const between = dice(1);
const strides = Array.from({ length: 100 }, (_, index) => ({ id: index + 1, seq: 0, epoch: 0, dt_ms: 50 }));
for (const { id } of strides) world.body.spawn({ id, position: [between(-3, 3), 1, between(-3, 3)], mask: 0 });

const ticks = [];
for (let tick = 0; tick < 2000; tick++) {
  for (const stride of strides) {
    if (stride.seq++ % 40 === 0) stride.velocity = [between(-3.5, 3.5), 0, between(-3.5, 3.5)];
  }
  world.tick(tick * 50);
  const start = performance.now();
  for (const stride of strides) world.walk(stride);
  ticks.push(performance.now() - start);
}
const step = (ticks.sort((a, b) => a - b)[ticks.length / 2] * 1000) / strides.length;
console.log(`${Math.round(module.length / 1000)} kB, ${Math.round(gzipSync(module).length / 1000)} kB gzipped; a step takes ${step.toFixed(1)} µs`);
