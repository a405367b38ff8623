/** The client: it keeps a connection to one daemon, and makes another when that one ends; or it follows
 * the worlds of a cluster. */

import { Connection, type Reply } from "./connection.js";
import { Emitter } from "./emitter.js";
import { DisconnectedError, type FootingError, ProtocolError, TimeoutError } from "./errors.js";
import type { Batches, CallOptions, Method, Methods } from "./methods.js";
import { checkRange, type Options, type Settings, settingsFrom } from "./options.js";
import { Routes } from "./routes.js";
import { Gatherer } from "./rows.js";
import type { Subscription } from "./subscription.js";
import { Subscriptions } from "./subscriptions.js";
import type { Hello } from "./values.js";
import { type Caller, World } from "./world.js";

const PROTOCOL = 1;

export interface Greeting {
  hello: Hello;
  /** True if this is another run of the daemon than the game has heard of. */
  restarted: boolean;
}

export interface FootingEvents {
  /** The first connection, and each later one. Calls made here run before subscriptions are restored. */
  connect: [greeting: Greeting];
  /** Comes before `connect` if `boot` changed: without saved state, bodies and created worlds are gone. */
  restart: [hello: Hello];
  disconnect: [error: FootingError];
  /** An attempt to connect failed. */
  connectFailed: [error: FootingError];
  /** The daemon refused to restore it, and it has ended. */
  subscriptionLost: [subscription: Subscription, error: FootingError];
  /** In a cluster these two come for each world, in place of `disconnect`, `restart` and later `connect`s. */
  worldAway: [world: string, error: FootingError];
  /** If it `restarted`, its node has died and it is back from its saved state. */
  worldBack: [world: string, restarted: boolean];
  close: [];
}

function timeoutOf(options?: CallOptions): number | undefined {
  return options?.timeoutMs === undefined ? undefined : checkRange("timeoutMs", options.timeoutMs);
}

export class Footing extends Emitter<FootingEvents> {
  readonly #settings: Settings;
  readonly #gatherer: Gatherer;
  readonly #subscriptions: Subscriptions;
  readonly #waiting = new Set<Reply<Hello>>();
  #connection: Connection;
  /** Which of the addresses that is to. */
  #turn = 0;
  #routes?: Routes;
  #connected = false;
  #closing: Promise<void> | null = null;
  #greeting: Hello | null = null;
  /** The last run of the daemon that the game has fully heard of. */
  #boot: number | null = null;
  #failure: FootingError | null = null;
  #failures = 0;
  #connectedAt = 0;
  #retry?: NodeJS.Timeout;

  /** Connects in the background, and keeps trying. `connect` fails instead if the daemon is not there. */
  constructor(options: Options = {}) {
    super();
    this.#settings = settingsFrom(options);
    this.#gatherer = new Gatherer(this.#settings, (method, keys, reply) => this.#send(method, keys, reply));
    this.#subscriptions = new Subscriptions(
      (...call) => this.#sendInOrder(...call),
      this.#settings.eventBuffer,
      (subscription, error) => this.tell("subscriptionLost", subscription, error),
    );
    this.#connection = this.#open();
  }

  /** While this is false, calls fail at once. */
  get connected(): boolean {
    return this.#connected;
  }

  /** What the daemon said when the client last connected. */
  get greeting(): Hello | null {
    return this.#greeting;
  }

  /** Waits for a connection: for `timeoutMs`, or else until the client is closed. */
  async ready(options?: CallOptions): Promise<Hello> {
    const timeoutMs = timeoutOf(options);
    if (this.#connected && this.#greeting) return this.#greeting;
    if (this.#closing) throw this.#away();
    return new Promise((resolve, reject) => {
      const expire = (): void => reply.reject(new TimeoutError(`after ${timeoutMs} ms, ${this.#away().message}`));
      const timer = timeoutMs && setTimeout(expire, timeoutMs);
      const leave = (): void => {
        clearTimeout(timer);
        this.#waiting.delete(reply);
      };
      const reply: Reply<Hello> = {
        resolve(hello) {
          leave();
          resolve(hello);
        },
        reject(error) {
          leave();
          reject(error);
        },
      };
      this.#waiting.add(reply);
    });
  }

  world(name: string): World {
    return new World(name, this.#caller);
  }

  hello(options?: CallOptions): Promise<Hello> {
    return this.call("hello", { token: this.#settings.token || undefined }, options);
  }

  /** Makes a world on the geometry of `from`. */
  async createWorld(keys: Methods["world.create"]["keys"], options?: CallOptions): Promise<World> {
    await this.call("world.create", keys, options);
    return this.world(keys.name);
  }

  listWorlds(options?: CallOptions): Promise<Methods["world.list"]["result"]> {
    return this.call("world.list", {}, options);
  }

  /** Any method by its name, also one that is newer than this client. */
  call<M extends keyof Batches>(method: M, keys: Batches[M]["keys"], options?: CallOptions): Promise<Batches[M]["result"]>;
  call<M extends Method>(method: M, keys: Methods[M]["keys"], options?: CallOptions): Promise<Methods[M]["result"]>;
  call<M extends string>(method: M extends Method ? never : M, keys?: object, options?: CallOptions): Promise<unknown>;
  call(method: string, keys: object = {}, options?: CallOptions): Promise<unknown> {
    return this.#caller.call(method, keys, options);
  }

  /** Sends the gathered rows now. */
  flush(): void {
    this.#gatherer.flush();
  }

  /** Sends the gathered rows, waits for the calls in flight, and ends the subscriptions. Bodies stay. */
  close(): Promise<void> {
    if (this.#closing) return this.#closing;
    this.flush();
    const drained = this.#connected ? (this.#routes ?? this.#connection).drained() : Promise.resolve();
    this.#connected = false;
    clearTimeout(this.#retry);
    this.#closing = drained.then(() => {
      const error = this.#away();
      this.#connection.end(error);
      this.#routes?.close(error);
      this.#subscriptions.finishAll({ reason: "closed" });
      for (const reply of this.#waiting) reply.reject(error);
      this.tell("close");
    });
    return this.#closing;
  }

  readonly #caller: Caller = {
    call: (method, keys, options) =>
      new Promise((resolve, reject) => this.#sendInOrder(method, keys, { resolve, reject }, timeoutOf(options))),
    gather: (method, world, row) =>
      new Promise((resolve, reject) =>
        this.#connected ? this.#gatherer.add(method, world, row, { resolve, reject }) : reject(this.#away()),
      ),
    subscribe: async (world, range, options) => this.#subscriptions.add(world, range, timeoutOf(options)),
  };

  #send<Result>(method: string, keys: object, reply: Reply<Result>, timeoutMs?: number): void {
    if (!this.#connected) reply.reject(this.#away());
    else if (this.#routes) this.#routes.send(method, keys, reply, timeoutMs);
    else this.#connection.request(method, keys, reply, timeoutMs);
  }

  #sendInOrder<Result>(method: string, keys: object, reply: Reply<Result>, timeoutMs?: number): void {
    this.flush();
    this.#send(method, keys, reply, timeoutMs);
  }

  #away(): DisconnectedError {
    const cause = this.#failure;
    if (this.#closing) return new DisconnectedError("the client is closed", false, { cause });
    const why = cause?.message ?? `still trying ${this.#settings.address}`;
    return new DisconnectedError(`not connected: ${why}`, false, { cause });
  }

  #open(): Connection {
    const connection: Connection = new Connection(this.#settings, this.#settings.addresses[this.#turn] ?? "", {
      notified: (method, keys) => this.#subscriptions.notified(method, keys),
      ended: (error) => this.#ended(error),
    });
    // A turn later, so that a failure finds the constructor done and the game's listeners in place.
    const reject = (error: FootingError): void => queueMicrotask(() => connection.end(error));
    connection.hello<Hello>({ resolve: (hello) => this.#greeted(hello), reject });
    return connection;
  }

  #greeted(hello: Hello): void {
    const connection = this.#connection;
    if (this.#closing) return;
    if (hello.protocol !== PROTOCOL) {
      return connection.end(new ProtocolError(`${connection.address} speaks protocol ${hello.protocol}, not ${PROTOCOL}`));
    }
    const restarted = (this.#boot ??= hello.boot) !== hello.boot;
    this.#greeting = hello;
    this.#connected = true;
    this.#connectedAt = performance.now();
    this.#failure = null;
    if (hello.node !== undefined) this.#followCluster();
    const work = [...(restarted ? this.tell("restart", hello) : []), ...this.tell("connect", { hello, restarted })];
    this.#subscriptions.restore((error) => connection.end(error));
    for (const reply of this.#waiting) reply.resolve(hello);
    // An answer shows that the daemon got the listeners' calls. Without one, the next connection tells again.
    const settle = (): void => connection.hello({ resolve: () => (this.#boot = hello.boot), reject() {} });
    if (restarted) void Promise.all(work).then(settle);
  }

  #followCluster(): void {
    const subscriptions = this.#subscriptions;
    const routes: Routes = new Routes(this.#settings, {
      notified: (method, keys) => subscriptions.notified(method, keys),
      flush: () => this.flush(),
      left: (world) => subscriptions.interrupt(world),
      away: (world, error) => this.tell("worldAway", world, error),
      back: (world, restarted) => this.tell("worldBack", world, restarted),
      found: (world) => subscriptions.restore(() => routes.seek(world), world),
      missing: (world, error) => subscriptions.abandon(world, error),
    });
    this.#routes = routes;
    subscriptions.seek = (world) => routes.seek(world);
    this.#connection.end(new DisconnectedError("the cluster's routes have their own connections", false));
  }

  #ended(error: FootingError): void {
    if (this.#closing || this.#routes) return;
    const wasConnected = this.#connected;
    this.#turn = wasConnected ? 0 : (this.#turn + 1) % this.#settings.addresses.length;
    if (this.#turn > 0) {
      this.#connection = this.#open();
      return;
    }
    this.#connected = false;
    this.#failure = error;
    // This fails the gathered rows, so that none is left for the next connection.
    this.flush();
    if (this.#settings.reconnect) {
      // A daemon that greets and then drops every connection is backed off from too.
      if (wasConnected && performance.now() - this.#connectedAt > this.#settings.maxRetryMs) this.#failures = 0;
      this.#retry = setTimeout(() => (this.#connection = this.#open()), this.#backOff());
      this.#subscriptions.interrupt();
    } else {
      this.#subscriptions.finishAll({ reason: "disconnected", error });
      void this.close();
    }
    this.tell(wasConnected ? "disconnect" : "connectFailed", error);
  }

  /** From half of the wait to all of it, so that many game servers don't return together. */
  #backOff(): number {
    const { retryMs, maxRetryMs } = this.#settings;
    return (Math.min(maxRetryMs, retryMs * 2 ** this.#failures++) * (1 + Math.random())) / 2;
  }
}

/** Connects and says hello, or fails with the reason. From then on the client reconnects by itself. */
export function connect(options: Options = {}): Promise<Footing> {
  return new Promise((resolve, reject) => {
    const footing = new Footing(options);
    const fail = (error: FootingError): void => void footing.close().then(() => reject(error));
    footing.once("connectFailed", fail);
    footing.once("connect", () => resolve(footing.off("connectFailed", fail)));
  });
}
