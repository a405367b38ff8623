/** Claims and strides, and the gathering of a tick's worth into one call. */

import type { Reply } from "./connection.js";
import { type FootingError, ProtocolError } from "./errors.js";
import type { Settings } from "./options.js";
import type { Id, Moved, Quaternion, ResultRow, Riding, Vector } from "./values.js";

export const Verdict = {
  Accepted: 0,
  Wall: 1,
  Envelope: 2,
  TooFast: 3,
  TooHigh: 4,
  Stale: 5,
  Invalid: 6,
  NoBody: 7,
} as const;
export type Verdict = (typeof Verdict)[keyof typeof Verdict];

interface Row {
  id: Id;
  seq: number;
  epoch: number;
  /** The player's time since its last row. */
  dt_ms: number;
}

/** Where a player says that it is: in the world, or on `parent`. */
export interface Claim extends Row {
  position: Vector;
  parent?: Id;
}

/** A step at a velocity. On the ground, its up component is a jump. */
export interface Stride extends Row {
  velocity: Vector;
}

/** Where a driver says that its vehicle is. */
export interface Drive extends Row {
  position: Vector;
  rotation: Quaternion;
}

export interface RowResult extends Riding {
  id: Id;
  seq: number;
  verdict: Verdict;
  /** Where the body really is, or null if there is none. */
  position: Vector | null;
  epoch: number;
  /** Null for an accepted claim. */
  velocity: Vector | null;
  /** A vehicle's, after `drive`. */
  rotation?: Quaternion | null;
  tick: number;
}

export type RowMethod = "move" | "walk" | "drive";
type Send = (method: RowMethod, keys: object, reply: Reply<Moved>) => void;

/** The rows of one call. */
interface Run {
  method: RowMethod;
  world: string;
  rows: number[][];
  replies: Reply<RowResult>[];
}

/** The largest row as MessagePack, and room for the rest of a request with the longest name. */
const ROW_BYTES = 1 + 11 * 9;
const HEADER_BYTES = 300;

/** Rows hold what players sent. NaN gets that row the verdict Invalid, and leaves the others alone. */
function numberOf(value: unknown): number {
  return typeof value === "number" ? value : NaN;
}

export function packRow({ id, seq, epoch, dt_ms }: Row, vector: Vector, parent?: Id): number[] {
  const row = [id, seq, epoch, dt_ms, vector?.[0], vector?.[1], vector?.[2]];
  if (parent !== undefined && parent !== null) row.push(parent);
  return row.map(numberOf);
}

export function packDrive(drive: Drive): number[] {
  return [...packRow(drive, drive.position), ...[0, 1, 2, 3].map((part) => numberOf(drive.rotation?.[part]))];
}

function unpackRow([id, seq, verdict, x, y, z, epoch, parent, local, velocity, rotation]: ResultRow, tick: number): RowResult {
  const position: Vector | null = x === null || y === null || z === null ? null : [x, y, z];
  const result = { id, seq, verdict: verdict as Verdict, position, epoch, parent, local, velocity, tick };
  return rotation === undefined ? result : { ...result, rotation };
}

function replyTo({ method, replies }: Run): Reply<Moved> {
  const reject = (error: FootingError): void => replies.forEach((reply) => reply.reject(error));
  return {
    reject,
    resolve({ tick, rows }) {
      if (rows.length !== replies.length) {
        return reject(new ProtocolError(`${method} got ${rows.length} results for ${replies.length} rows`));
      }
      rows.forEach((row, index) => replies[index]?.resolve(unpackRow(row, tick)));
    },
  };
}

export class Gatherer {
  #runs: Run[] = [];
  /** Each world's last run. Worlds don't affect each other, so their rows may come interleaved. */
  readonly #open = new Map<string, Run>();
  readonly #most: number;
  #soon?: NodeJS.Immediate;

  constructor(
    private readonly settings: Settings,
    private readonly send: Send,
  ) {
    this.#most = Math.min(settings.rowsPerCall, Math.floor((settings.messageBytes - HEADER_BYTES) / ROW_BYTES));
  }

  add(method: RowMethod, world: string, row: number[], reply: Reply<RowResult>): void {
    let run = this.#open.get(world);
    if (run?.method !== method || run.rows.length >= this.#most) {
      run = { method, world, rows: [], replies: [] };
      this.#runs.push(run);
      this.#open.set(world, run);
    }
    run.rows.push(row);
    run.replies.push(reply);
    if (this.settings.autoFlush) this.#soon ??= setImmediate(() => this.flush());
  }

  flush(): void {
    if (!this.#runs.length) return;
    const runs = this.#runs;
    this.#runs = [];
    this.#open.clear();
    clearImmediate(this.#soon);
    this.#soon = undefined;
    for (const run of runs) this.send(run.method, { world: run.world, rows: run.rows }, replyTo(run));
  }
}
