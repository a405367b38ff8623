// The honest bots of tests/cluster/bots.py, on this client.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "footing";

const [address, bank, body, ...names] = process.argv.slice(2);
const id = Number(body);
const tally = { accepted: 0, corrected: 0, failed: 0, followed: 0, resets: 0 };
let over = false;

function place(seq) {
  const time = (seq % 20) * 0.05;
  return [Math.abs((seq % 80) - 40) * 0.2, 0.5 + Math.max(0, 4 * time - 4.905 * time * time), id];
}

async function play(world, subscription) {
  const claims = [];
  while (!over || claims.length % 20) {
    const seq = claims.length + 1;
    const claim = world.move({ id, seq, epoch: 0, dt_ms: 50, position: place(seq) });
    claims.push(claim.then(({ verdict }) => tally[verdict ? "corrected" : "accepted"]++, () => tally.failed++));
    await sleep(50);
  }
  await Promise.all(claims);
  await footing.call("body.teleport", { world: world.name, id, position: [-5, 0.5, id] });
  while (subscription.view.get(id)?.position[0] !== -5) await once(subscription, "positions");
  tally.followed++;
}

const footing = await connect({ address: address.split(","), timeoutMs: 60_000 });
const bots = [];
for (const name of names) {
  const world = footing.world(name);
  await footing.call("body.spawn", { world: name, id, position: place(0), bank_ms: Number(bank) });
  const subscription = await world.subscribe();
  subscription.on("gap", () => tally.resets++);
  bots.push([world, subscription]);
}
console.log("ready");
process.stdin.resume().on("end", () => (over = true));
await Promise.all(bots.map((bot) => play(...bot)));
await footing.close();
console.log(JSON.stringify(tally));
