import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { errorFrom, FootingError } from "footing";
import { clientOf, listen, typedCall } from "./support.mjs";

const vectors = JSON.parse(readFileSync(new URL("../../../protocol/vectors.json", import.meta.url), "utf8"));

/** Answers each request that has the right bytes, and hangs up on any other. */
function playDaemon(socket, steps, wrong) {
  let received = "";
  let held = "";
  let next = 0;
  socket.on("data", (chunk) => {
    received += chunk.toString("hex");
    for (; next < steps.length && received.startsWith(steps[next].request); next++) {
      const { request, notifications, response, overtaken } = steps[next];
      received = received.slice(request.length);
      socket.write(notifications.map(({ bytes }) => bytes).join("") + (overtaken ? "" : response + held), "hex");
      held = overtaken ? response : "";
    }
    if (received && !steps[next]?.request.startsWith(received)) {
      wrong.push({ step: steps[next]?.name, expected: steps[next]?.request, received });
      socket.destroy();
    }
  });
}

function meaningOfRow([id, seq, verdict, x, y, z, epoch, parent, local, velocity, rotation], tick) {
  const turn = rotation === undefined ? {} : { rotation };
  return { id, seq, verdict, position: x === null ? null : [x, y, z], epoch, parent, local, velocity, ...turn, tick };
}

/** What a subscription must emit for a notification. Updates that only tell of its end are left out. */
function meaningOf({ method, params: { sub, tick, rows, entered, gone, events, lost, reason } }) {
  if (method === "unsubscribed") return [[sub, "end", reason]];
  if (method === "events") {
    const gaps = lost ? [[sub, "gap", { type: "gap", reason: "daemon", lost }]] : [];
    return [...gaps, ...events.map((event) => [sub, "event", event, tick])];
  }
  if (method !== "positions") return [];
  const placements = rows.map(([id, x, y, z, parent, local, rotation = null]) => ({ id, position: [x, y, z], parent, local, rotation }));
  return [[sub, "positions", tick, placements, entered, gone]];
}

async function converse(t, steps, { gathers }) {
  const wrong = [];
  const mock = await listen(t, (socket) => playDaemon(socket, steps, wrong));
  const footing = await clientOf(t, mock, { token: vectors.token, heartbeatMs: 0, reconnect: false });
  assert.deepEqual(footing.greeting, steps[0].result);
  const subscriptions = new Map();
  const emitted = [];

  function watch(sub, subscription) {
    subscriptions.set(sub, subscription);
    subscription.on("positions", ({ tick, rows, entered, gone }) => {
      if (!subscription.ending) emitted.push([sub, "positions", tick, rows, entered, gone]);
    });
    subscription.on("event", (event, tick) => emitted.push([sub, "event", event, tick]));
    subscription.on("gap", (gap) => emitted.push([sub, "gap", gap]));
    subscription.on("end", ({ reason }) => reason === "closed" || emitted.push([sub, "end", reason]));
  }

  async function perform({ method, params: { world, ...keys }, params, result, name }) {
    if (method === "unsubscribe" && result && !world) return subscriptions.get(keys.sub).close();
    if (gathers && result?.rows?.length && keys.rows.every((row) => row.length >= 7)) {
      const rows = keys.rows.map(([id, seq, epoch, dt_ms, x, y, z, ...rest]) => {
        const last = method === "drive" ? { rotation: rest } : { parent: rest[0] };
        return footing.world(world)[method]({ id, seq, epoch, dt_ms, position: [x, y, z], velocity: [x, y, z], ...last });
      });
      return assert.deepEqual(await Promise.all(rows), result.rows.map((row) => meaningOfRow(row, result.tick)), name);
    }
    const answer = await (typedCall(footing, method, world)?.(keys) ?? footing.call(method, params));
    if (method === "subscribe") watch(result.sub, answer);
    else if (method === "world.create") assert.equal(answer.name, keys.name);
    else assert.deepEqual(answer, result, name);
  }

  function failsAs({ code, message }) {
    return (error) => {
      assert.ok(error instanceof FootingError, error);
      assert.deepEqual([error.constructor, error.code, error.message], [errorFrom({ code }).constructor, code, message]);
      return true;
    };
  }

  const overtaken = [];
  for (const step of steps.slice(1)) {
    const done = step.error ? assert.rejects(perform(step), failsAs(step.error)) : perform(step);
    if (step.overtaken) overtaken.push(done);
    else await done.finally(() => assert.deepEqual(wrong, []));
    assert.deepEqual(emitted.splice(0), step.notifications.flatMap(meaningOf), step.name);
  }
  await Promise.all(overtaken);
}

test("typed calls send the vectors' bytes, and understand the answers", (t) => converse(t, vectors.steps, { gathers: false }));
test("gathered rows send the same bytes", (t) => converse(t, vectors.steps, { gathers: true }));
test("a later daemon's additions, and answers that overtake, are understood", (t) => converse(t, vectors.later, { gathers: true }));
