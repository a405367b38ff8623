import assert from "node:assert/strict";
import { once } from "node:events";
import { connect as connectTo } from "node:net";
import { test } from "node:test";
import { DisconnectedError, Footing, NotFoundError, TimeoutError } from "footing";
import { atEnd, claim, clientOf, heard, listen, startDaemon, startMock, until } from "./support.mjs";

const spawn = (world, id) => world.body.spawn({ id, position: [-id, 0, 0] });

async function kill(daemon, footing) {
  await Promise.all([once(footing, "disconnect"), daemon.kill()]);
}

test("after a restart the game respawns, subscriptions resume, and what vanished is gone", async (t) => {
  const daemon = await startDaemon(t, { token: "secret" });
  const footing = await clientOf(t, daemon, { token: "secret" });
  const world = footing.world("demo");
  await Promise.all([spawn(world, 1), spawn(world, 2)]);
  const around = await world.subscribe({ around: 1, radius: 50 });
  const doomed = await world.subscribe({ around: 2, radius: 50 });
  const closed = await world.subscribe();
  await world.step();
  const [updates, gaps, lost] = [heard(around, "positions"), heard(around, "gap"), heard(footing, "subscriptionLost")];
  footing.on("restart", () => [1, 3].forEach((id) => spawn(world, id)));

  await kill(daemon, footing);
  await assert.rejects(world.move(claim(1, 1, [0, 0, 0])), { code: "disconnected", sent: false });
  await assert.rejects(footing.ready({ timeoutMs: 10 }), TimeoutError);
  await closed.close();
  await daemon.start();
  await footing.ready();
  await world.step();

  assert.deepEqual(updates.map(({ entered, gone, reset }) => [entered, gone, reset]), [[[3], [2], true]]);
  assert.deepEqual(gaps, [{ type: "gap", reason: "disconnected", lost: null }]);
  assert.deepEqual([lost, doomed.ending.reason, doomed.view.size], [[doomed], "not_restored", 0]);
  await assert.rejects(async () => {
    for await (const update of doomed.positions()) assert.deepEqual(update.rows, []);
  }, NotFoundError);
  assert.equal((await world.get()).subscriptions, 1);
});

test("a restart is told again if the connection is cut before the game's calls are through", async (t) => {
  const daemon = await startDaemon(t);
  let cuts = 0;
  const relay = await listen(t, (near) => {
    const far = connectTo(Number(daemon.address.split(":")[1]), "127.0.0.1");
    far.on("error", () => {}).on("close", () => near.destroy()).pipe(near);
    near.on("close", () => far.destroy());
    near.on("data", (bytes) => (bytes.includes("body.spawn") && cuts-- > 0 ? near.destroy() : far.write(bytes)));
  });
  const footing = await clientOf(t, relay);
  const world = footing.world("demo");
  const [restarts, connects] = [heard(footing, "restart"), heard(footing, "connect")];
  footing.on("restart", async () => {
    await world.get().then(() => spawn(world, 1)).catch(() => {});
  });

  await kill(daemon, footing);
  cuts = 2;
  await daemon.start();
  await until(() => world.get().then(({ bodies }) => bodies, () => 0));
  await footing.hello();
  await footing.hello();
  assert.equal(restarts.length, 3);

  relay.drop();
  await once(footing, "connect");
  assert.deepEqual(connects.map(({ restarted }) => restarted), [true, true, true, false]);
});

test("a world that comes back empty empties the view, and a saved one keeps it", async (t) => {
  for (const saves of [false, true]) {
    const daemon = await startDaemon(t, { saves, unix: true });
    const footing = await clientOf(t, daemon);
    const world = footing.world("demo");
    await spawn(world, 1);
    const subscription = await world.subscribe();
    await world.step();
    const updates = heard(subscription, "positions");
    await kill(daemon, footing);
    await daemon.start();
    await footing.ready();
    await world.step();
    assert.deepEqual(updates.map(({ gone, entered }) => [gone, entered]), [[saves ? [] : [1], []]]);
  }
});

test("rows in flight or gathered fail with the connection, and are never replayed", async (t) => {
  const mock = await startMock(t);
  const footing = await clientOf(t, mock, { autoFlush: false });
  const [restarts, connects] = [heard(footing, "restart"), heard(footing, "connect")];
  const inFlight = assert.rejects(footing.world("a").move(claim(1, 1, [0, 0, 0])), { code: "disconnected", sent: true });
  footing.flush();
  const gathered = assert.rejects(footing.world("a").move(claim(1, 2, [0, 0, 0])), { code: "disconnected", sent: false });
  await until(() => mock.callsOf("move").length);
  mock.drop();
  await Promise.all([inFlight, gathered, once(footing, "connect")]);
  await footing.hello();
  assert.deepEqual([mock.callsOf("move").length, restarts, connects[0].restarted], [1, [], false]);
});

test("a frozen daemon is noticed without any call", async (t) => {
  const daemon = await startDaemon(t);
  const footing = new Footing({ address: daemon.address, timeoutMs: 200, heartbeatMs: 20, retryMs: 5, maxRetryMs: 50 });
  atEnd(t, () => footing.close());
  const { boot } = await footing.ready();
  daemon.signal("SIGSTOP");
  const [error] = await once(footing, "disconnect");
  assert.ok(error instanceof TimeoutError);
  daemon.signal("SIGCONT");
  assert.equal((await footing.ready()).boot, boot);
});

test("a client may start before the daemon, and tells of each failed attempt", async (t) => {
  const daemon = await startDaemon(t, { unix: true });
  await daemon.kill();
  const footing = new Footing({ address: daemon.address, retryMs: 5, maxRetryMs: 20 });
  atEnd(t, () => footing.close());
  const failures = heard(footing, "connectFailed");
  await until(() => failures.length);
  await daemon.start("a token that the client lacks");
  await until(() => failures.at(-1).code === "unauthorized");
  await daemon.kill();
  await daemon.start();
  assert.deepEqual((await footing.ready()).worlds, ["demo"]);
});

test("the waits between attempts grow", async (t) => {
  const times = [];
  const mock = await startMock(t, { hello: ({ socket }) => void (times.push(performance.now()), socket.destroy()) });
  const footing = new Footing({ address: mock.address, retryMs: 10 });
  atEnd(t, () => footing.close());
  await until(() => times.length >= 6);
  assert.ok(times[5] - times[4] >= 75, "the fifth wait is from 80 to 160 ms");
});

test("a subscription outlasts a connection that ends while it is being restored", async (t) => {
  let count = 0;
  const subscribe = (call) => {
    if (++count === 2) return void call.socket.destroy();
    call.answer({ sub: count });
    call.notify("positions", { sub: count, tick: count, rows: [[count, 0, 0, 0, 0, null]], entered: [count], gone: [] });
  };
  const mock = await startMock(t, { subscribe });
  const subscription = await (await clientOf(t, mock)).world("a").subscribe();
  await until(() => subscription.view.has(1));
  mock.drop();
  await until(() => subscription.view.has(3));
  assert.equal(subscription.view.size, 1);
});

test("without reconnect, a lost connection closes the client and fails its streams", async (t) => {
  const daemon = await startDaemon(t);
  const footing = await clientOf(t, daemon, { reconnect: false });
  const reading = assert.rejects((await footing.world("demo").subscribe()).events().next(), DisconnectedError);
  await Promise.all([reading, once(footing, "close"), daemon.kill()]);
});
