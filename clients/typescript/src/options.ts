/** A client's settings, their defaults and their ranges. */

import type { NetConnectOpts } from "node:net";
import { InvalidError } from "./errors.js";

export interface Options {
  /** `HOST:PORT`, `[::1]:PORT`, `unix:PATH` or a path with a slash. By default FOOTING_ADDRESS, or 127.0.0.1:7400.
   * For a cluster, a list of them, or several with commas. */
  address?: string | string[];
  /** By default FOOTING_TOKEN. */
  token?: string;
  /** How long a call, or an attempt to connect, may take. */
  timeoutMs?: number;
  /** After this much silence the daemon is asked for a sign of life. 0 never asks. */
  heartbeatMs?: number;
  /** Whether to connect again when the connection ends. */
  reconnect?: boolean;
  /** The first wait before connecting again. It doubles up to `maxRetryMs`. */
  retryMs?: number;
  maxRetryMs?: number;
  /** When false, gathered rows wait for `flush` or for another call. */
  autoFlush?: boolean;
  /** The daemon's `limits.rows_per_call`. */
  rowsPerCall?: number;
  /** The daemon's `limits.message_bytes`. */
  messageBytes?: number;
  /** Unsent bytes beyond which calls are refused. */
  backlogBytes?: number;
  /** How many events a subscription keeps for its iterator. */
  eventBuffer?: number;
}

export type Settings = Required<Options> & { address: string; addresses: string[] };

/** Node runs a timer of more milliseconds than this at once. */
const MOST = 2 ** 31 - 1;

export function checkRange(name: string, value: number, least = 1): number {
  if (!(typeof value === "number" && value >= least && value <= MOST)) {
    throw new InvalidError("invalid", `option "${name}" must be a number from ${least} to ${MOST}`);
  }
  return value;
}

export function parseAddress(address: string): NetConnectOpts {
  if (/^unix:./.test(address)) return { path: address.slice("unix:".length) };
  if (address.includes("/") && !address.includes("://")) return { path: address };
  const [, bracketed, plain, digits] = /^(?:\[(.+)\]|([^:]+)):(\d+)$/.exec(address) ?? [];
  const port = Number(digits);
  if (!(port >= 1 && port <= 65535)) {
    throw new InvalidError("invalid", `address ${JSON.stringify(address)} is not HOST:PORT, [::1]:PORT or unix:PATH`);
  }
  // Node 18 tries only a name's first address unless asked, and "localhost" may begin with ::1.
  return { host: bracketed ?? plain, port, noDelay: true, autoSelectFamily: true };
}

export function settingsFrom(options: Options): Settings {
  const address = String(options.address ?? (process.env.FOOTING_ADDRESS || "127.0.0.1:7400"));
  const addresses = address.trim().replace(/,$/, "").split(/ *, */);
  addresses.forEach(parseAddress);
  const settings: Settings = {
    address,
    addresses,
    token: options.token ?? process.env.FOOTING_TOKEN ?? "",
    timeoutMs: checkRange("timeoutMs", options.timeoutMs ?? 5000),
    heartbeatMs: checkRange("heartbeatMs", options.heartbeatMs ?? 2000, 0),
    reconnect: options.reconnect ?? true,
    retryMs: checkRange("retryMs", options.retryMs ?? 50),
    maxRetryMs: checkRange("maxRetryMs", options.maxRetryMs ?? 2000),
    autoFlush: options.autoFlush ?? true,
    rowsPerCall: checkRange("rowsPerCall", options.rowsPerCall ?? 100_000),
    messageBytes: checkRange("messageBytes", options.messageBytes ?? 8 << 20),
    backlogBytes: checkRange("backlogBytes", options.backlogBytes ?? 64 << 20),
    eventBuffer: checkRange("eventBuffer", options.eventBuffer ?? 10_000),
  };
  const unknown = Object.keys(options).find((name) => !(name in settings) || name === "addresses");
  if (unknown) throw new InvalidError("invalid", `unknown option "${unknown}"`);
  return settings;
}
