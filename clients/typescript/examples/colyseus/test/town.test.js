import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Client } from "@colyseus/sdk";
import { atEnd, clientOf, startDaemon, until } from "../../../test/support.mjs";

/** Runs the example as a user would. The daemon's level has a wall at x = 3. */
async function startGame(t, options) {
  const daemon = await startDaemon(t, { clock: "realtime", ...options });
  const main = fileURLToPath(new URL("../dist/main.js", import.meta.url));
  const env = { ...process.env, PORT: "0", FOOTING_ADDRESS: daemon.address };
  const game = spawn(process.execPath, [main], { env, stdio: ["ignore", "pipe", "inherit"] });
  atEnd(t, () => game.kill("SIGKILL"));
  const [line] = await Promise.race([once(createInterface(game.stdout), "line"), once(game, "exit")]);
  return { daemon, url: /ws:\S+/.exec(line)[0], footing: await clientOf(t, daemon) };
}

/** A game's client: it moves itself, says so, and goes where it is placed. */
async function join(url) {
  const room = await new Client(url).joinOrCreate("town");
  let seq = 0;
  const player = {
    room,
    placings: [],
    async stride([dx, dz], count) {
      for (let i = 0; i < count; i++) {
        await sleep(50);
        player.position = [player.position[0] + dx, 0, player.position[2] + dz];
        room.send("move", [++seq, player.epoch, 50, ...player.position]);
      }
    },
    sees(other) {
      const { x, y, z } = room.state.players?.get(other.room.sessionId) ?? {};
      return [x, y, z];
    },
  };
  room.onMessage("place", (placing) => player.placings.push(placing) && Object.assign(player, placing));
  await until(() => player.placings.length);
  return player;
}

const agree = (watcher, player) => until(() => String(watcher.sees(player)) === String(player.position));

test("an honest player is never corrected, and a cheat passes neither the wall nor the speed limit", async (t) => {
  const { url, footing } = await startGame(t);
  const honest = await join(url);
  const cheat = await join(url);
  const world = footing.world(`room-${honest.room.roomId}`);
  const corrections = [];
  (await world.subscribe()).on("event", (event) => event.type === "correction" && corrections.push(event));
  let furthest = 0;
  honest.room.onStateChange(() => (furthest = Math.max(furthest, honest.sees(cheat)[0] ?? 0)));

  async function misbehave() {
    for (const junk of [null, "north", { id: 1 }, [1, 0, 50, NaN, 0, 0], [1, 0, 50, 0, 0, 0, 1]]) cheat.room.send("move", junk);
    await cheat.stride([0.25, 0], 16);
    await until(() => cheat.placings.length > 1);
    const placed = cheat.placings.length;
    await until(async () => (await cheat.stride([0, 40], 1), corrections.some(({ rule }) => rule === "speed")));
    await until(() => cheat.placings.length > placed);
  }
  await Promise.all([honest.stride([-0.125, 0.125], 24), misbehave()]);

  await agree(cheat, honest);
  assert.deepEqual([honest.position, honest.placings.length], [[-3, 0, 3], 1]);
  assert.deepEqual(new Set(corrections.map(({ id, rule }) => `${id} ${rule}`)), new Set(["2 wall", "2 speed"]));
  assert.ok(furthest > 2 && furthest < 3, `the cheat was seen at x = ${furthest}`);
  assert.ok(honest.sees(cheat)[2] < 20);

  await cheat.room.leave();
  await until(async () => (await world.get()).bodies === 1 && honest.room.state.players.size === 1);
  await honest.room.leave();
  await until(async () => (await footing.listWorlds()).worlds.length === 1);
});

for (const saves of [false, true]) {
  test(`the room pauses while the daemon is away, and goes on ${saves ? "with" : "without"} saved state`, async (t) => {
    const { daemon, url, footing } = await startGame(t, { saves });
    const stayer = await join(url);
    const leaver = await join(url);
    await stayer.stride([-0.25, 0], 4);
    await agree(leaver, stayer);

    await daemon.kill();
    await until(() => stayer.room.state.paused);
    await stayer.stride([10, 0], 2);
    await leaver.room.leave();
    await assert.rejects(join(url), /paused/);
    assert.deepEqual(stayer.sees(stayer), [-1, 0, 0]);

    await daemon.start();
    await until(() => !stayer.room.state.paused);
    assert.deepEqual(stayer.position, [-1, 0, 0]);
    await stayer.stride([-0.25, 0], 4);
    await agree(stayer, stayer);
    assert.deepEqual([stayer.position, stayer.placings.length], [[-2, 0, 0], 2]);
    await footing.ready();
    assert.equal((await footing.world(`room-${stayer.room.roomId}`).get()).bodies, 1);
    await stayer.room.leave();
  });
}
