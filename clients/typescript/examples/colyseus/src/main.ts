import type { AddressInfo } from "node:net";
import { serve } from "./server.js";

const server = await serve(Number(process.env.PORT ?? 2567));
console.log(`The room "town" is at ws://127.0.0.1:${(server.transport.server?.address() as AddressInfo).port}`);
