/** The game server: it serves the page and the baked level, and seats each WebSocket in the match.
 * Usage: node server.js LEVEL.footing. FOOTING_ADDRESS leads to a daemon that serves the same file. */

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { parse } from "node:path";
import { connect } from "footing";
import { WebSocketServer } from "ws";
import { Match } from "./match.js";

const MAX_PLAYERS = 32;
/** A browser that is this far behind in reading is dropped. */
const MAX_BACKLOG_BYTES = 8 << 20;
const FOLDERS: Record<string, string> = { game: "./", three: "../node_modules/three/build/", footing: "../node_modules/footing/wasm/dist/" };
const TYPES: Record<string, string> = { ".html": "text/html", ".js": "text/javascript", ".mjs": "text/javascript", ".wasm": "application/wasm" };

const level = process.argv[2] ?? "";
const footing = await connect({ reconnect: false });
footing.on("disconnect", ({ message }) => {
  console.error(`The arena closes: ${message}`);
  process.exit(1);
});
const match = await Match.begin(footing.world(parse(level).name));

/** Only files that lie right in one of the folders. */
function fileOf(path: string): string | URL {
  if (path === "/level.footing") return level;
  const [, folder = "", name = ""] = /^\/(game|three|footing)\/(\w[\w.]*)$/.exec(path) ?? [];
  return new URL(path.split("?")[0] === "/" ? "../index.html" : `${FOLDERS[folder]}${name}`, import.meta.url);
}

const http = createServer(({ url = "" }, response) => {
  const file = fileOf(url);
  readFile(file).then(
    (bytes) => response.writeHead(200, { "content-type": TYPES[parse(String(file)).ext] ?? "application/octet-stream" }).end(bytes),
    () => response.writeHead(404).end(),
  );
});

const sockets = new WebSocketServer({ server: http, maxPayload: 1024 }).on("connection", (socket) => {
  socket.on("error", () => socket.terminate());
  if (sockets.clients.size > MAX_PLAYERS) return socket.close(1013, "The arena is full");
  const seat = match.join((told) => (socket.bufferedAmount > MAX_BACKLOG_BYTES ? socket.terminate() : socket.send(JSON.stringify(told))));
  socket.on("close", () => match.leave(seat));
  socket.on("message", (text) => {
    try {
      match.hear(seat, JSON.parse(String(text)));
    } catch {
      socket.close(1007, "That was not JSON");
    }
  });
});

http.listen(Number(process.env.PORT ?? 0), "127.0.0.1", () => {
  console.log(`Play at http://127.0.0.1:${(http.address() as AddressInfo).port}/ and open more tabs for more players. Ctrl-C stops.`);
});
