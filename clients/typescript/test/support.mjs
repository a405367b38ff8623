// A real daemon, and a mock that plays one, each on loopback and gone when its test ends.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { decodeMultiStream, encode } from "@msgpack/msgpack";
import { connect } from "footing";

delete process.env.FOOTING_TOKEN;
delete process.env.FOOTING_ADDRESS;

/** A floor, with a wall across it at x = 3. */
const LEVEL = `v -200 0 -200\nv -200 0 200\nv 200 0 200\nv 200 0 -200\nf 1 2 3 4
v 3 0 -20\nv 3 0 20\nv 3 4 20\nv 3 4 -20\nf 5 6 7 8\n`;

/** Serves the world "demo", on `level` if that is given, as baked bytes or an OBJ's text. `start` after `kill` takes the same address. */
export async function startDaemon(t, { clock = "manual", token = "", unix = false, saves = false, limits = {}, level } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "footing-"));
  const file = Buffer.isBuffer(level) ? "demo.footing" : "demo.obj";
  const config = { worlds: [file], admin: "127.0.0.1:0", clock, limits, data_dir: "data", save: saves };
  writeFileSync(join(folder, file), level ?? LEVEL);
  writeFileSync(join(folder, "config.json"), JSON.stringify(config));
  let child, exited;
  const daemon = {
    address: unix ? `unix:${join(folder, "rpc.sock")}` : "127.0.0.1:0",
    async start(FOOTING_TOKEN = token) {
      const flags = ["--config", join(folder, "config.json"), "--listen", daemon.address, "--log-level", "error"];
      const env = { ...process.env, FOOTING_TOKEN, FOOTING_ADMIN_TOKEN: "" };
      child = spawn(process.env.FOOTING_BINARY, ["serve", ...flags], { env, stdio: ["ignore", "pipe", "inherit"] });
      exited = once(child, "exit");
      const [line] = await Promise.race([once(createInterface(child.stdout), "line"), exited]);
      const [, rpc, admin] = /rpc=(\S+) admin=(\S+)/.exec(line) ?? [];
      if (!rpc) throw new Error("the daemon did not start");
      Object.assign(daemon, { admin }, unix ? {} : { address: rpc });
    },
    signal: (name) => child.kill(name),
    async kill() {
      child.kill("SIGKILL");
      await exited;
    },
  };
  atEnd(t, async () => {
    await daemon.kill();
    rmSync(folder, { recursive: true });
  });
  await daemon.start();
  return daemon;
}

const cleanUps = new WeakMap();

/** As `t.after`, but the last comes first. */
export function atEnd(t, cleanUp) {
  if (!cleanUps.has(t)) {
    cleanUps.set(t, []);
    t.after(async () => {
      for (const each of cleanUps.get(t)) await each();
    });
  }
  cleanUps.get(t).unshift(cleanUp);
}

export async function clientOf(t, { address }, options = {}) {
  const footing = await connect({ address, timeoutMs: 30_000, retryMs: 5, maxRetryMs: 50, ...options });
  atEnd(t, () => footing.close());
  return footing;
}

export async function listen(t, serve) {
  const sockets = [];
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.push(socket.on("error", () => {}));
    serve(socket);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const drop = () => sockets.splice(0).forEach((socket) => socket.destroy());
  atEnd(t, () => (drop(), server.close()));
  return { address: `127.0.0.1:${server.address().port}`, drop };
}

/** Answers with what `handlers[method]` returns, and stays silent where that is undefined. */
export async function startMock(t, handlers = {}) {
  const calls = [];
  const serve = async (socket) => {
    for await (const [, msgid, method, [keys]] of decodeMultiStream(socket)) {
      const call = {
        method,
        keys,
        socket,
        answer: (result) => socket.write(encode([1, msgid, null, result])),
        notify: (name, map) => socket.write(encode([2, name, [map]])),
      };
      calls.push(call);
      const result = { hello: () => ({ protocol: 1, boot: 1 }), ...handlers }[method]?.(call);
      if (result) call.answer(result);
    }
  };
  const mock = await listen(t, (socket) => serve(socket).catch(() => {}));
  return { ...mock, calls, callsOf: (method) => calls.filter((call) => call.method === method) };
}

export async function until(condition) {
  for (const deadline = Date.now() + 30_000; !(await condition()); await sleep(5)) {
    if (Date.now() > deadline) throw new Error(`never came true: ${condition}`);
  }
}

/** Gathers the first value of each such event. */
export function heard(emitter, name) {
  const values = [];
  emitter.on(name, (value) => values.push(value));
  return values;
}

export const claim = (id, seq, position, epoch = 0) => ({ id, seq, epoch, dt_ms: 50, position });

/** The client's own function for a method of the protocol, but for `unsubscribe`. */
export function typedCall(footing, method, world) {
  const own = { hello: () => footing.hello(), "world.create": footing.createWorld, "world.list": footing.listWorlds }[method];
  if (own) return own.bind(footing);
  const handle = footing.world(world);
  const name = { move: "moveRows", walk: "walkRows", drive: "driveRows" }[method] ?? method.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  return name.replace(/^world\./, "").split(".").reduce((holder, key) => holder?.[key], handle)?.bind(handle);
}
