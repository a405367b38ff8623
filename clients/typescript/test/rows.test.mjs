import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { ProtocolError, Verdict } from "footing";
import { claim, clientOf, startDaemon, startMock } from "./support.mjs";

const accept = ({ keys }) => ({ tick: 1, rows: keys.rows.map(([id, seq]) => [id, seq, 0, 0, 0, 0, 0, 0, null, null]) });
const HANDLERS = { move: accept, walk: accept, "body.get": () => ({}) };
const sent = (mock) => mock.calls.slice(1).map(({ method, keys }) => `${method} ${keys.world} ${keys.rows?.map(([id]) => id) ?? ""}`);
const HERE = [0, 0, 0];

test("a turn's rows go out as one call for each world, in order with other calls", async (t) => {
  const mock = await startMock(t, HANDLERS);
  const footing = await clientOf(t, mock, { heartbeatMs: 0 });
  const [a, b] = [footing.world("a"), footing.world("b")];
  await Promise.all([
    a.move(claim(1, 1, HERE)), b.move(claim(2, 1, HERE)), a.move(claim(3, 1, HERE)),
    a.walk({ ...claim(4, 1), velocity: HERE }), a.move(claim(5, 1, HERE)),
    a.body.get({ id: 1 }), a.move(claim(6, 1, HERE)),
  ]);
  assert.deepEqual(sent(mock), ["move a 1,3", "move b 2", "walk a 4", "move a 5", "body.get a ", "move a 6"]);
});

test("without autoFlush, rows wait for flush", async (t) => {
  const mock = await startMock(t, HANDLERS);
  const footing = await clientOf(t, mock, { autoFlush: false, heartbeatMs: 0 });
  const first = footing.world("a").move(claim(1, 1, HERE));
  await nextTurn();
  const second = footing.world("a").move(claim(2, 1, HERE));
  footing.flush();
  await Promise.all([first, second]);
  assert.deepEqual(sent(mock), ["move a 1,2"]);
});

test("too few results fail the rows", async (t) => {
  const footing = await clientOf(t, await startMock(t, { move: () => ({ tick: 1, rows: [] }) }));
  await assert.rejects(footing.world("a").move(claim(1, 1, HERE)), ProtocolError);
});

test("a malformed claim is invalid, and harms no other", async (t) => {
  const world = (await clientOf(t, await startDaemon(t))).world("demo");
  await world.body.spawn({ id: 1, position: HERE });
  const positions = [null, ["n".repeat(9 << 20), 0, 0], [1n, 0, 0], [0, 0], [0.25, 0, 0], [9, 0, 0]];
  const results = await Promise.all(positions.map((position, index) => world.move(claim(1, index + 1, position))));
  const { Invalid, Accepted, TooFast } = Verdict;
  assert.deepEqual(results.map((result) => result.verdict), [Invalid, Invalid, Invalid, Invalid, Accepted, TooFast]);
  assert.equal((await world.move(claim(2, 1, HERE))).position, null);
});

for (const [limits, options] of [[{}, {}], [{ rows_per_call: 999 }, { rowsPerCall: 999 }], [{ message_bytes: 65536 }, { messageBytes: 65536 }]]) {
  test(`each of 10,000 rows gets its own result, under the limits ${JSON.stringify(limits)}`, async (t) => {
    const world = (await clientOf(t, await startDaemon(t, { limits }), options)).world("demo");
    const ids = Array.from({ length: 10_000 }, (_, index) => index + 1);
    const place = (id, shift) => [10 + (id % 100) + shift, 0, Math.floor(id / 100)];
    await Promise.all(ids.map((id) => world.body.spawn({ id, position: place(id, 0) })));
    const results = await Promise.all(ids.map((id) => world.move(claim(id, 1, place(id, 0.125)))));
    assert.deepEqual(results.map(({ id, verdict, position }) => [id, verdict, position]), ids.map((id) => [id, 0, place(id, 0.125)]));
  });
}

test("a driver's rows are gathered too, and their results have a rotation", async (t) => {
  const echo = ({ keys }) => ({ tick: 1, rows: keys.rows.map((row) => [row[0], row[1], 0, ...row.slice(4, 7), 0, 0, null, null, row.slice(7)]) });
  const mock = await startMock(t, { drive: echo });
  const world = (await clientOf(t, mock, { heartbeatMs: 0 })).world("a");
  const results = await Promise.all([1, 2].map((id) => world.drive({ ...claim(id, 1, [id, 2, 3]), rotation: [0, id, 0, 1] })));
  assert.deepEqual(sent(mock), ["drive a 1,2"]);
  assert.deepEqual([results[1].position, results[1].rotation], [[2, 2, 3], [0, 2, 0, 1]]);
});
