// A real daemon on the manual clock, and the sending of runs to it as claims.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { connect, Verdict } from "../../clients/typescript/dist/index.mjs";
import { TICK_MS } from "./character.js";

const STALL_EVERY_MS = 4000;

export async function serve(level) {
  const flags = ["--listen", "127.0.0.1:0", "--admin", "127.0.0.1:0", "--clock", "manual", "--log-level", "error"];
  const env = { ...process.env, FOOTING_TOKEN: undefined, FOOTING_ADMIN_TOKEN: undefined };
  const child = spawn(process.env.FOOTING_BINARY, ["serve", level, ...flags], { env, stdio: ["ignore", "pipe", "inherit"] });
  const kill = () => child.kill();
  process.once("exit", kill);
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), once(child, "exit")]);
  const address = /rpc=(\S+)/.exec(line)?.[1];
  if (!address) throw new Error(`the daemon could not serve ${level}`);
  const client = await connect({ address, timeoutMs: 60000, reconnect: false });
  return {
    client,
    async stop() {
      await client.close();
      kill();
      process.off("exit", kill);
    },
  };
}

// The samples that are sent, each with the world's tick at which it arrives.
function deliveries(run, { every = 1, jitterMs = 0, stallMs = 0 }, random) {
  const phase = random.between(0, STALL_EVERY_MS);
  return run.map((sample, tick) => ({ sample, tick })).filter(({ tick }) => tick % every === 0).map((row) => {
    const ms = row.tick * TICK_MS + (jitterMs && random.between(0, jitterMs));
    return { ...row, arrival: Math.ceil((ms + Math.max(stallMs - ((ms + phase) % STALL_EVERY_MS), 0)) / TICK_MS) };
  });
}

async function place(world, player, { sample, tick }, settings) {
  const keys = { id: player.id, position: sample.slice(0, 3) };
  try {
    const { epoch } = await (player.epoch === undefined ? world.body.spawn({ ...keys, ...settings, mask: 0 }) : world.body.teleport(keys));
    Object.assign(player, { epoch, lastTick: tick });
  } catch (error) {
    if (error.code !== "blocked") throw error;
  }
}

// Sends each player's next row. A corrected one sits out until it is on the ground again.
async function sendRows(world, players, settings, tally) {
  const due = players.map((player) => ({ player, ...player.queue.shift() }));
  const claims = due.filter(({ player }) => player.lastTick !== undefined);
  const { rows } = await world.moveRows({
    rows: claims.map(({ player, sample, tick }) => [player.id, tick, player.epoch, (tick - player.lastTick) * TICK_MS, ...sample.slice(0, 3)]),
  });
  claims.forEach(({ player, tick }, i) => {
    player.lastTick = rows[i][2] === Verdict.Accepted ? tick : undefined;
    tally.corrected += player.lastTick === undefined;
  });
  tally.claims += claims.length;
  const landed = due.filter(({ player, sample }) => player.lastTick === undefined && sample[3]);
  await Promise.all(landed.map((row) => place(world, row.player, row, settings)));
}

/** Plays the runs together in a new world, and counts the `claims` and those `corrected`. */
export async function judge(client, runs, settings, network, random) {
  const world = await client.createWorld({ name: "the runs", from: (await client.hello()).worlds[0] });
  const players = runs.map((run, i) => ({ id: i + 1, queue: deliveries(run, network, random) }));
  const tally = { claims: 0, corrected: 0 };
  for (let tick = 0; players.some(({ queue }) => queue.length > 0);) {
    const due = players.filter(({ queue }) => queue[0]?.arrival <= tick);
    if (due.length > 0) await sendRows(world, due, settings, tally);
    else ({ tick } = await world.step());
  }
  await world.remove();
  return tally;
}
