/** One socket's life: requests out, responses matched by msgid, and time-outs. It never reconnects. */

import { connect, type Socket } from "node:net";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Decoder, Encoder } from "@msgpack/msgpack";
import {
  DisconnectedError, errorFrom, FootingError, InvalidError, LimitError, ProtocolError, TimeoutError,
} from "./errors.js";
import { parseAddress, type Settings } from "./options.js";

const REQUEST = 0;
const RESPONSE = 1;
const NOTIFICATION = 2;
const LAST_MSGID = 2 ** 32 - 1;

/** Callbacks rather than a promise, since some results must take effect before the next message. */
export interface Reply<Result> {
  resolve(result: Result): void;
  reject(error: FootingError): void;
  /** Takes a result that came after the time-out. */
  late?(result: Result): void;
  /** Whether whoever awaits the result gets a turn before the next message is read. */
  yields?: boolean;
}

interface Pending {
  reply: Reply<unknown>;
  timeoutMs: number;
  timer: NodeJS.Timeout;
  expired: boolean;
}

export interface Owner {
  notified(method: string, keys: unknown): void;
  /** Comes once, and before the unanswered calls fail. */
  ended(error: FootingError): void;
}

function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

export class Connection {
  readonly #socket: Socket;
  readonly #encoder = new Encoder({ ignoreUndefined: true });
  readonly #pending = new Map<number, Pending>();
  readonly #heartbeat?: NodeJS.Timeout;
  #msgid = 0;
  #heard = 0;
  #probing = false;
  #ended = false;
  #drained?: () => void;

  constructor(
    private readonly settings: Settings,
    readonly address: string,
    private readonly owner: Owner,
  ) {
    this.#socket = connect(parseAddress(address));
    if (settings.heartbeatMs) this.#heartbeat = setTimeout(() => this.#probe(), settings.heartbeatMs);
    this.#read().then(
      () => this.end(this.#lost("the daemon closed the connection")),
      (cause: Error) => this.end(this.#explain(cause)),
    );
  }

  get ended(): boolean {
    return this.#ended;
  }

  request<Result>(method: string, keys: object, reply: Reply<Result>, timeoutMs = this.settings.timeoutMs): void {
    if (this.#ended) return reply.reject(this.#lost("the connection has ended"));
    const msgid = (this.#msgid % LAST_MSGID) + 1;
    const bytes = this.#encode(msgid, method, keys);
    if (bytes instanceof FootingError) return reply.reject(bytes);
    this.#msgid = msgid;
    // If this process stalled, the answer may be waiting in the socket: read that first.
    const timer = setTimeout(() => setImmediate(() => this.#expire(msgid, method)), timeoutMs);
    this.#pending.set(msgid, { reply, timeoutMs, timer, expired: false });
    this.#socket.write(bytes);
  }

  hello<Result>(reply: Reply<Result>, timeoutMs?: number): void {
    this.request("hello", { token: this.settings.token || undefined }, reply, timeoutMs);
  }

  /** Resolves once each call so far is answered or has failed. */
  drained(): Promise<void> {
    return new Promise((resolve) => {
      this.#drained = resolve;
      this.#checkDrained();
    });
  }

  end(error: FootingError): void {
    if (this.#ended) return;
    this.#ended = true;
    clearTimeout(this.#heartbeat);
    this.#socket.destroy();
    this.owner.ended(error);
    for (const { reply, timer, expired } of this.#pending.values()) {
      clearTimeout(timer);
      if (!expired) reply.reject(new DisconnectedError(error.message, true, { cause: error }));
    }
    this.#pending.clear();
    this.#checkDrained();
  }

  #encode(msgid: number, method: string, keys: object): Uint8Array | FootingError {
    const { messageBytes, backlogBytes } = this.settings;
    if (this.#socket.writableLength > backlogBytes) {
      return new LimitError("limit", `more than ${backlogBytes} bytes wait to be sent (backlogBytes)`);
    }
    try {
      const bytes = this.#encoder.encode([REQUEST, msgid, method, [keys]]);
      // The daemon would end the connection, and every other call with it.
      if (bytes.length <= messageBytes) return bytes;
      return new LimitError("limit", `${method} takes ${bytes.length} bytes, of at most ${messageBytes} (messageBytes)`);
    } catch (cause) {
      return new InvalidError("invalid", `${method} can't be encoded: ${(cause as Error).message}`, { cause });
    }
  }

  async *#chunks(): AsyncGenerator<Uint8Array> {
    for await (const chunk of this.#socket) {
      this.#heard++;
      this.#heartbeat?.refresh();
      yield chunk as Uint8Array;
    }
  }

  /** The decoder keeps its place between chunks, so a large message is read once. */
  async #read(): Promise<void> {
    for await (const message of new Decoder().decodeStream(this.#chunks())) {
      if (this.#ended) return;
      const [kind, first, second, third] = Array.isArray(message) ? (message as unknown[]) : [];
      if (kind === NOTIFICATION && typeof first === "string" && Array.isArray(second)) {
        this.owner.notified(first, second[0]);
      } else if (kind === RESPONSE && typeof first === "number" && isMap(second ?? third)) {
        if (this.#answer(first, second, third)) await nextTurn();
      } else {
        throw new Error("a message is neither a response nor a notification");
      }
    }
  }

  /** Returns whether the reply asks for a turn. */
  #answer(msgid: number, failure: unknown, result: unknown): boolean {
    const error = isMap(failure) && errorFrom({ ...failure, code: String(failure.code), message: String(failure.message) });
    if (msgid === 0 && error) this.end(error);
    const pending = this.#pending.get(msgid);
    if (!pending) return false;
    if (pending.expired) {
      if (!error) pending.reply.late?.(result);
    } else if (error) {
      pending.reply.reject(error);
    } else {
      pending.reply.resolve(result);
    }
    // Only now, so that the call fails with the connection if its result was malformed.
    clearTimeout(pending.timer);
    this.#pending.delete(msgid);
    this.#checkDrained();
    return pending.reply.yields ?? false;
  }

  #expire(msgid: number, method: string): void {
    const pending = this.#pending.get(msgid);
    if (!pending) return;
    pending.expired = true;
    if (!pending.reply.late) this.#pending.delete(msgid);
    pending.reply.reject(new TimeoutError(`${this.address}: no answer to ${method} in ${pending.timeoutMs} ms`));
    this.#checkDrained();
  }

  /** A host that froze or vanished closes no socket, so only silence shows it. */
  #probe(): void {
    if (this.#probing) return;
    this.#probing = true;
    const heard = this.#heard;
    const done = (): void => {
      this.#probing = false;
      if (!this.#ended) this.#heartbeat?.refresh();
    };
    // The daemon may be busy with a call that was given longer than usual.
    let timeoutMs = this.settings.timeoutMs;
    for (const pending of this.#pending.values()) timeoutMs = Math.max(timeoutMs, pending.timeoutMs);
    this.hello({ resolve: done, reject: (error) => (this.#heard === heard ? this.end(error) : done()) }, timeoutMs);
  }

  #checkDrained(): void {
    if (!this.#drained) return;
    for (const pending of this.#pending.values()) if (!pending.expired) return;
    this.#drained();
  }

  #lost(why: string, options?: ErrorOptions): DisconnectedError {
    return new DisconnectedError(`${this.address}: ${why}`, false, options);
  }

  /** Only the socket's errors have a code. */
  #explain(cause: NodeJS.ErrnoException): FootingError {
    if (cause.code) return this.#lost(cause.message || cause.code, { cause });
    return new ProtocolError(`${this.address} doesn't speak Footing's protocol: ${cause.message}`, { cause });
  }
}
