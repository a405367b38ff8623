// Times a tick of 10,000 claims, gathered and as raw rows, against $FOOTING_BINARY.
import { clientOf, startDaemon } from "./support.mjs";

// Not under node:test, whose hooks slow every promise.
let cleanUp;
const t = { after: (last) => (cleanUp = last) };
try {
  const world = (await clientOf(t, await startDaemon(t))).world("demo");
  const bodies = Array.from({ length: 10_000 }, (_, i) => ({ id: i + 1, position: [10.5 + (i % 100), 0, 0.5 + Math.floor(i / 100)] }));
  await Promise.all(bodies.map((body) => world.body.spawn(body)));
  const forms = {
    move: (seq) => Promise.all(bodies.map(({ id, position }) => world.move({ id, seq, epoch: 0, dt_ms: 50, position }))),
    moveRows: (seq) => world.moveRows({ rows: bodies.map(({ id, position }) => [id, seq, 0, 50, ...position]) }),
  };
  let seq = 0;
  for (const [name, tick] of Object.entries(forms)) {
    const times = [];
    while (times.length < 50) {
      await world.step();
      const start = performance.now();
      await tick(++seq);
      times.push(performance.now() - start);
    }
    console.log(`${name}: ${times.sort((a, b) => a - b)[25].toFixed(1)} ms`);
  }
} finally {
  await cleanUp?.();
}
