// A real daemon on free loopback ports, and a proxy in front of it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

export const TOWN = "configs/demo.json";

const scratch = mkdtempSync(`${tmpdir()}/footing-`);
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
export const folder = () => mkdtempSync(`${scratch}/`);

// Each is served as the world "demo".
export function level(text, place = folder()) {
  writeFileSync(`${place}/demo.obj`, text);
  return `${place}/demo.obj`;
}

// A closed box, as the text of an OBJ file.
export function block(low, high) {
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((i) => `v ${[0, 1, 2].map((axis) => [low, high][i >> axis & 1][axis]).join(" ")}\n`);
  const faces = [[1, 3, 4, 2], [5, 6, 8, 7], [1, 2, 6, 5], [3, 7, 8, 4], [1, 5, 7, 3], [2, 4, 8, 6]];
  return corners.join("") + faces.map((face) => `f ${face.map((corner) => corner - 9).join(" ")}\n`).join("");
}

// MessagePack, for short lists, maps and texts.
function pack(value) {
  if (value === 0) return Buffer.of(0);
  if (typeof value === "number") return Buffer.concat([Buffer.of(0xcb), Buffer.from(Float64Array.of(value).buffer).reverse()]);
  if (typeof value === "string") return Buffer.concat([Buffer.of(0xa0 + value.length), Buffer.from(value)]);
  const [head, items] = Array.isArray(value) ? [0x90 + value.length, value] : [0x80 + Object.keys(value).length, Object.entries(value).flat()];
  return Buffer.concat([Buffer.of(head), ...items.map(pack)]);
}

export async function serve(t, args, token = "") {
  const env = { ...process.env, FOOTING_ADMIN_TOKEN: token || undefined };
  const flags = ["--listen", "127.0.0.1:0", "--admin", "127.0.0.1:0", "--clock", "manual"];
  const child = spawn(process.env.FOOTING_BINARY, ["serve", ...args, ...flags], { env, stdio: ["ignore", "pipe", "ignore"] });
  const ended = once(child, "exit");
  const stop = () => {
    child.kill("SIGCONT");
    child.kill();
    return ended;
  };
  t.after(stop);
  const [line] = await once(createInterface(child.stdout), "line", { signal: AbortSignal.timeout(60000) });
  const url = `http://${line.split("admin=")[1]}/`;
  async function ask(path, method = "GET", body = undefined) {
    const response = await fetch(url + path, { method, body, headers: token ? { Authorization: `Bearer ${token}` } : {} });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }
  const call = (method, keys) => ask(`v1/rpc/${method}`, "POST", JSON.stringify({ world: "demo", ...keys }, (key, value) => value ?? undefined));
  // Over the game's port, which takes thousands at once.
  function spawnAll(bodies) {
    const socket = connect(Number(line.match(/rpc=\S+:(\d+)/)[1]), "127.0.0.1").resume();
    t.after(() => socket.destroy());
    socket.write(Buffer.concat(bodies.map((body) => pack([0, 0, "body.spawn", [{ world: "demo", ...body }]]))));
  }
  return { url, ask, call, spawnAll, stop, signal: (name) => child.kill(name), get: (path) => ask(`v1/worlds/demo/${path}`) };
}

// Serves `target`, which may be changed, under a path. All answers share one link of that speed.
export async function proxy(t, target, { delayMs = 0, bytesPerSecond = Infinity } = {}) {
  const prefix = "/tools/footing/";
  const link = { target, strays: [], freeAt: 0 };
  const server = createServer((asked, answer) => {
    const refuse = (status) => answer.writeHead(status, { "Content-Type": "text/html" }).end("<h1>No</h1>");
    if (!asked.url.startsWith(prefix)) return link.strays.push(asked.url) && refuse(404);
    request(link.target + asked.url.slice(prefix.length), { headers: asked.headers, agent: false }, async (got) => {
      const body = Buffer.concat(await got.toArray().catch(() => []));
      link.freeAt = Math.max(link.freeAt, Date.now()) + 1000 * body.length / bytesPerSecond;
      await sleep(link.freeAt - Date.now() + delayMs);
      answer.writeHead(got.statusCode, got.headers).end(body);
    }).on("error", () => answer.headersSent || refuse(502)).end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  return Object.assign(link, { url: `http://127.0.0.1:${server.address().port}${prefix}` });
}
