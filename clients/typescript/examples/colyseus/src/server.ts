import { Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { TownRoom } from "./town-room.js";

/** Serves the room "town" on loopback. FOOTING_ADDRESS and FOOTING_TOKEN lead to the daemon. */
export async function serve(port: number): Promise<Server> {
  const server = new Server({ transport: new WebSocketTransport(), greet: false });
  server.define("town", TownRoom);
  await server.listen(port, "127.0.0.1");
  return server;
}
