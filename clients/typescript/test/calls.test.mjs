import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import * as client from "footing";
import { clientOf, heard, listen, startDaemon, startMock, until } from "./support.mjs";

const { connect, DisconnectedError, InvalidError, LimitError, ProtocolError, TimeoutError, UnauthorizedError } = client;

test("the largest id survives both ways, over a Unix socket", async (t) => {
  const world = (await clientOf(t, await startDaemon(t, { unix: true }))).world("demo");
  const id = Number.MAX_SAFE_INTEGER;
  await world.body.spawn({ id, position: [0, 0, 0] });
  assert.deepEqual((await world.body.list()).bodies.map((body) => body.id), [id]);
  await assert.rejects(world.body.get({ id: -id }), { message: new RegExp(`-${id}`) });
});

test("each of the daemon's errors has its class", async (t) => {
  const footing = await clientOf(t, await startDaemon(t, { limits: { ticks_per_step: 5 } }));
  const world = footing.world("demo");
  await world.body.spawn({ id: 1, position: [0, 0, 0] });
  await assert.rejects(world.body.spawn({ id: 1, position: [1, 0, 0] }), client.ExistsError);
  await assert.rejects(world.body.spawn({ id: 2, position: [3, 0, 0] }), client.BlockedError);
  await assert.rejects(world.body.get({ id: 2 }), client.NotFoundError);
  await assert.rejects(world.body.get({ id: 1, colour: "red" }), InvalidError);
  await assert.rejects(world.step({ ticks: 6 }), LimitError);
  await assert.rejects(footing.call("dance"), client.UnknownMethodError);
});

test("a handle's keys can't name another world", async (t) => {
  const footing = await clientOf(t, await startDaemon(t));
  const other = await footing.createWorld({ name: "other", from: "demo" });
  assert.equal((await other.get({ world: "demo" })).name, "other");
});

test("the token and address come from the options or the environment", async (t) => {
  const daemon = await startDaemon(t, { token: "secret" });
  await assert.rejects(clientOf(t, daemon), UnauthorizedError);
  await assert.rejects(clientOf(t, daemon, { token: "wrong" }), UnauthorizedError);
  await (await clientOf(t, daemon, { token: "secret" })).listWorlds();
  Object.assign(process.env, { FOOTING_TOKEN: "secret", FOOTING_ADDRESS: daemon.address });
  t.after(() => Object.assign(process.env, { FOOTING_TOKEN: "", FOOTING_ADDRESS: "" }));
  assert.deepEqual((await (await clientOf(t, {})).hello()).worlds, ["demo"]);
});

test("a bad option is refused by name", async (t) => {
  const { address } = await startMock(t);
  await assert.rejects(connect({ address, timeoutMs: Infinity }), /"timeoutMs"/);
  await assert.rejects(connect({ address, timeout: 5 }), /unknown option "timeout"/);
  for (const bad of ["127.0.0.1", "127.0.0.1:70000", `tcp://${address}`, ""]) {
    await assert.rejects(connect({ address: bad }), InvalidError);
  }
});

test("connect tells why it failed", async (t) => {
  const daemon = await startDaemon(t, { unix: true, limits: { connections: 1 } });
  const first = await clientOf(t, daemon);
  // The daemon may hang up before the refusal is read.
  await assert.rejects(clientOf(t, daemon), (error) => error instanceof LimitError || error instanceof DisconnectedError);
  await first.close();
  await daemon.kill();
  await assert.rejects(clientOf(t, daemon), { code: "disconnected", message: /ECONNREFUSED/ });
  await assert.rejects(clientOf(t, await listen(t, (socket) => socket.write("HTTP/1.1 400\r\n"))), ProtocolError);
  await assert.rejects(clientOf(t, await startMock(t, { hello: () => ({ protocol: 2 }) })), /protocol 2, not 1/);
  await assert.rejects(clientOf(t, await listen(t, () => {}), { timeoutMs: 30 }), TimeoutError);
});

test("a call that can't be sent fails alone", async (t) => {
  const world = (await clientOf(t, await startDaemon(t))).world("demo");
  await assert.rejects(world.body.get({ id: 1n }), InvalidError);
  await assert.rejects(world.object.list({ name: "n".repeat(9 << 20) }), LimitError);
  assert.equal((await world.get()).name, "demo");
});

test("a silent call times out, and its late answer goes to nobody else", async (t) => {
  const mock = await startMock(t);
  const world = (await clientOf(t, mock)).world("demo");
  await assert.rejects(world.body.get({ id: 1 }, { timeoutMs: 20 }), TimeoutError);
  const second = world.body.get({ id: 2 });
  await until(() => mock.callsOf("body.get").length === 2);
  for (const call of mock.callsOf("body.get")) call.answer({ id: call.keys.id });
  assert.deepEqual(await second, { id: 2 });
});

test("calls are refused once too much waits to be sent", async (t) => {
  const mock = await startMock(t);
  const footing = await clientOf(t, mock, { backlogBytes: 1 << 20 });
  const calls = Array.from({ length: 16 }, () => footing.call("big", { text: "n".repeat(4 << 20) }).catch((error) => error.code));
  assert.equal(await calls.at(-1), "limit");
  mock.drop();
  assert.equal(await calls[0], "disconnected");
});

test("close waits for the calls in flight, and refuses later ones", async (t) => {
  const footing = await clientOf(t, await startDaemon(t, { saves: true }));
  const disconnects = heard(footing, "disconnect");
  const spawned = footing.world("demo").body.spawn({ id: 1, position: [0, 0, 0] });
  await Promise.all([once(footing, "close"), footing.close()]);
  assert.equal((await spawned).id, 1);
  await assert.rejects(footing.hello(), { code: "disconnected", sent: false });
  await assert.rejects(footing.ready(), DisconnectedError);
  assert.deepEqual(disconnects, []);
});
