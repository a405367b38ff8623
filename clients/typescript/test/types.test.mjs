import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { clientOf, startDaemon, typedCall } from "./support.mjs";

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));

const PRELUDE = `
import type { Footing, Method, Methods, World, WorldEvent } from "footing";
// Programs name these, so the schema must go on giving them.
import type {
  Id, Vector, Quaternion, Walkway, Empty, Hello, WorldInfo, Layers, BodySettings, Riding, Place, Body, Turn, Pose,
  Shape, ObjectProperties, ObjectSummary, WorldObject, SceneNode, Sweep, Failure, Batch, Building, Zone, Vehicle,
  ElevatorSettings, Elevator, Ray, Hit, Miss, Ground, FreePlace, MoveRow, WalkRow, ResultRow, PositionRow,
  Correction, Gap,
} from "footing";
import type { Batches } from "../dist/methods.js";
type Form<M extends Method> = Methods[M] | (M extends keyof Batches ? Batches[M] : never);
type KeysOf<Union> = Union extends unknown ? keyof Union : never;
type Same<A, B> = [A, B] extends [B, A] ? true : { differ: Exclude<A, B> | Exclude<B, A> };
declare const footing: Footing, world: World;
(await world.object.remove({ ids: [1] })).failed satisfies number;
(await footing.call("body.get", { world: "demo", id: 1 })).epoch satisfies number;
await footing.call("a.later_method", { anything: 1 });
await world.body.list();
await world.body.set({ id: 1, engine: "three", skin: 0.1, loose_jumps: 1, air_speed: 7, lag_ms: 400 });
// @ts-expect-error There is no such engine.
await world.body.set({ id: 1, engine: "source" });
// @ts-expect-error A position is missing.
await world.body.spawn({ id: 1 });
// @ts-expect-error The generic call knows the keys too.
await footing.call("body.get", { world: "demo", idd: 1 });
(await world.subscribe()).on("event", (event) => event.type === "landed" && (event.speed satisfies number));
`;

test("the functions and their types match the daemon's own list of methods, and the vectors", async (t) => {
  const daemon = await startDaemon(t);
  const footing = await clientOf(t, daemon);
  const { paths } = await json(await new Promise((resolve) => get(`http://${daemon.admin}/openapi.json`, resolve)));
  const methods = Object.keys(paths).flatMap((route) => /^\/v1\/rpc\/([a-z_.]+)$/.exec(route)?.[1] ?? []);
  assert.deepEqual(methods.filter((method) => !typedCall(footing, method, "demo")), []);

  const union = (names) => names.map((name) => JSON.stringify(name)).join(" | ") || "never";
  const lines = [PRELUDE, `true satisfies Same<Method, ${union([...methods, "subscribe", "unsubscribe"])}>;`];
  for (const method of methods) {
    const { properties = {} } = paths[`/v1/rpc/${method}`].post.requestBody.content["application/json"].schema;
    lines.push(`true satisfies Same<KeysOf<Form<"${method}">["keys"]>, ${union(Object.keys(properties))}>;`);
  }
  const { steps } = JSON.parse(readFileSync(path("../../../protocol/vectors.json"), "utf8"));
  for (const { method, params, result, notifications } of steps.filter((step) => step.result)) {
    // Those rows are malformed on purpose.
    if (result.rows?.some((row) => row[2] === 6)) continue;
    lines.push(`(${JSON.stringify({ keys: params, result })}) satisfies Form<"${method}">;`);
    lines.push(`(${JSON.stringify(notifications.flatMap(({ params }) => params.events ?? []))}) satisfies WorldEvent[];`);
  }
  mkdirSync(path("../build"), { recursive: true });
  writeFileSync(path("../build/types.mts"), lines.join("\n"));
  const flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", "node16", "--target", "es2022", "--lib", "es2022"];
  const tsc = spawnSync(path("../node_modules/.bin/tsc"), [...flags, "build/types.mts"], { cwd: path(".."), encoding: "utf8" });
  assert.equal(tsc.status, 0, tsc.stdout);
});
