import assert from "node:assert/strict";
import { test } from "node:test";
import { encode } from "@msgpack/msgpack";
import { TimeoutError } from "footing";
import { clientOf, heard, startDaemon, startMock, until } from "./support.mjs";

const next = async (iterator) => (await iterator.next()).value;
const spawn = (world, id) => world.body.spawn({ id, position: [-id, 0, 0] });

test("a slow reader gets the ticks merged, and a late one the whole view", async (t) => {
  const world = (await clientOf(t, await startDaemon(t))).world("demo");
  await Promise.all([1, 2, 3].map((id) => spawn(world, id)));
  const subscription = await world.subscribe();
  await world.step();
  const updates = subscription.positions();
  const first = await next(updates);
  assert.deepEqual([first.entered, first.reset], [[1, 2, 3], true]);

  await Promise.all([spawn(world, 4), spawn(world, 5), world.body.remove({ id: 1 }), world.body.remove({ id: 2 }), world.step()]);
  await Promise.all([world.body.remove({ id: 4 }), spawn(world, 2), world.step()]);
  const { tick, rows, entered, gone, reset } = await next(updates);
  assert.deepEqual([tick, rows.map(({ id }) => id), entered, gone, reset], [3, [5, 2], [5, 2], [1], false]);
  assert.deepEqual([...subscription.view.keys()].sort(), [2, 3, 5]);

  const waiting = updates.next();
  await subscription.close();
  assert.equal((await waiting).done, true);
  assert.equal((await world.get()).subscriptions, 0);
});

test("events that overflow the buffer, or that the daemon lost, show as gaps", async (t) => {
  const daemon = await startDaemon(t, { limits: { events_per_tick: 5 } });
  const world = (await clientOf(t, daemon, { eventBuffer: 3 })).world("demo");
  const subscription = await world.subscribe();
  const gaps = heard(subscription, "gap");
  await Promise.all([1, 2, 3, 4, 5, 6, 7].map((id) => spawn(world, id)));
  await Promise.all([world.step(), spawn(world, 8), world.step()]);
  await subscription.close();
  const items = [];
  for await (const item of subscription.events()) items.push(item.type === "gap" ? item : item.id);
  assert.deepEqual(gaps, [{ type: "gap", reason: "daemon", lost: 2 }]);
  assert.deepEqual(items, [{ type: "gap", reason: "overflow", lost: 4 }, 5, ...gaps, 8]);
});

test("when the daemon ends a subscription, everything is gone first", async (t) => {
  const world = (await clientOf(t, await startDaemon(t))).world("demo");
  await spawn(world, 1);
  const subscription = await world.subscribe();
  const updates = heard(subscription, "positions");
  await world.step();
  await world.remove();
  assert.deepEqual([updates.at(-1).gone, subscription.view.size, subscription.ending], [[1], 0, { reason: "world_removed" }]);
});

test("positions that come with the response reach a listener added after it", async (t) => {
  const positions = { sub: 1, tick: 1, rows: [[7, 0, 0, 0, 0, null]], entered: [7], gone: [] };
  const subscribe = ({ socket }) => void socket.write(Buffer.concat([encode([1, 2, null, { sub: 1 }]), encode([2, "positions", [positions]])]));
  const world = (await clientOf(t, await startMock(t, { subscribe }), { heartbeatMs: 0 })).world("demo");
  const updates = heard(await world.subscribe(), "positions");
  await until(() => updates.length);
  assert.deepEqual(updates[0].entered, [7]);
});

test("a subscription that is granted after its time-out is cancelled", async (t) => {
  const mock = await startMock(t, { unsubscribe: () => ({}) });
  const world = (await clientOf(t, mock)).world("demo");
  await assert.rejects(world.subscribe({}, { timeoutMs: 20 }), TimeoutError);
  await until(() => mock.callsOf("subscribe").length);
  mock.callsOf("subscribe")[0].answer({ sub: 9 });
  await until(() => mock.callsOf("unsubscribe").length);
  assert.deepEqual(mock.callsOf("unsubscribe")[0].keys, { sub: 9 });
});
