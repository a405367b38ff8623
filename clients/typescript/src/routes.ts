/** Sends each call to the node of a cluster that serves its world, and follows a world that moves. Only a call
 * that a node refused without running it is sent again. */

import { setTimeout as sleep } from "node:timers/promises";
import type { Reply } from "./connection.js";
import { DisconnectedError, type FootingError, NotFoundError, TimeoutError, UnavailableError } from "./errors.js";
import { type Link, Links } from "./links.js";
import type { Settings } from "./options.js";
import type { Location } from "./values.js";

/** A node answers within 2 s, even while the world has no holder. */
const ASK_MS = 3000;
const PAUSE_MS = 100;
const MOST_HOPS = 3;

interface Call {
  order: number;
  method: string;
  keys: object;
  reply: Reply<unknown>;
  deadline: number;
  /** While it is queued. */
  timer?: NodeJS.Timeout;
}

/** The way to one world, or without one to any node. */
interface Route {
  world?: string;
  /** At which it was last found. */
  link?: Link;
  isLost: boolean;
  /** As far as the game has been told. */
  isAway: boolean;
  hint?: string;
  boot?: number;
  trouble?: FootingError;
  queue: Set<Call>;
  flying: number;
  /** Is called when the last of those is answered. */
  landed?: () => void;
}

export interface RouteOwner {
  notified(method: string, keys: unknown): void;
  flush(): void;
  /** Its subscriptions there are over. */
  left(world: string): void;
  away(world: string, error: FootingError): void;
  back(world: string, restarted: boolean): void;
  /** Calls made here go before those that were queued. */
  found(world: string): void;
  missing(world: string, error: FootingError): void;
}

export class Routes {
  readonly #links: Links;
  readonly #routes = new Map<string | undefined, Route>();
  readonly #creations = new Map<unknown, Promise<void>>();
  #orders = 0;
  #unanswered = 0;
  #drained?: () => void;
  #closed = false;

  constructor(
    private readonly settings: Settings,
    private readonly owner: RouteOwner,
  ) {
    this.#links = new Links(settings, { notified: owner.notified, ended: (link, error) => this.#ended(link, error) });
  }

  send<Result>(method: string, keys: object, reply: Reply<Result>, timeoutMs = this.settings.timeoutMs): void {
    const { world, name } = keys as { world?: unknown; name?: unknown };
    const route = this.#route(typeof world === "string" ? world : undefined);
    let created: (() => void) | undefined;
    if (method === "world.create") this.#creations.set(name, new Promise((done) => (created = done)));
    const settle = (): void => {
      if (created) this.#creations.delete(name);
      created?.();
      if (--this.#unanswered === 0) this.#drained?.();
    };
    const counted: Reply<Result> = {
      ...reply,
      resolve(result) {
        reply.resolve(result);
        settle();
      },
      reject(error) {
        reply.reject(error);
        settle();
      },
    };
    this.#unanswered++;
    const call = { order: this.#orders++, method, keys, reply: counted, deadline: performance.now() + timeoutMs };
    if (route.link && !route.isLost) this.#dispatch(route, route.link, call);
    else this.#enqueue(route, call);
  }

  /** Its node has ended its subscriptions. */
  seek(world: string): void {
    this.#lose(this.#route(world));
  }

  /** Resolves once each call so far is answered or has failed. */
  drained(): Promise<void> {
    return this.#unanswered ? new Promise((resolve) => (this.#drained = resolve)) : Promise.resolve();
  }

  close(error: FootingError): void {
    this.#closed = true;
    this.#links.close(error);
  }

  #route(world?: string): Route {
    let route = this.#routes.get(world);
    if (!route) this.#routes.set(world, (route = { world, isLost: false, isAway: false, queue: new Set(), flying: 0 }));
    return route;
  }

  #enqueue(route: Route, call: Call): void {
    route.queue.add(call);
    call.timer = setTimeout(() => {
      route.queue.delete(call);
      const why = route.trouble?.message ?? "no node answers";
      call.reply.reject(new UnavailableError("unavailable", `${call.method} did not run: ${why}`, { cause: route.trouble }));
    }, Math.max(call.deadline - performance.now(), 1));
    this.#lose(route);
  }

  #take(route: Route, wanted: (call: Call) => boolean = () => true): Call[] {
    const calls = [...route.queue].filter(wanted).sort((a, b) => a.order - b.order);
    for (const call of calls) {
      route.queue.delete(call);
      clearTimeout(call.timer);
    }
    return calls;
  }

  #dispatch(route: Route, link: Link, call: Call): void {
    const land = (hasRun: boolean): void => {
      if (--route.flying === 0) route.landed?.();
      // Those that were refused before it can no longer run in order.
      if (!hasRun || !route.queue.size) return;
      for (const earlier of this.#take(route, ({ order }) => order < call.order)) {
        earlier.reply.reject(new UnavailableError("unavailable", `${earlier.method} did not run, and a later call has`));
      }
    };
    const resolve = (result: unknown): void => {
      land(true);
      call.reply.resolve(result);
      if (call.method === "world.remove") this.#lose(route);
    };
    const reject = (error: FootingError): void => {
      const isAway = error instanceof UnavailableError || error instanceof DisconnectedError;
      land(!isAway && !(error instanceof TimeoutError));
      if (error instanceof TimeoutError) this.#lose(route);
      if (!isAway || error.mayHaveRun || this.#closed) return call.reply.reject(error);
      route.trouble = error;
      if (error instanceof UnavailableError) route.hint = error.address ?? route.hint;
      this.#enqueue(route, call);
    };
    route.flying++;
    const timeoutMs = Math.max(Math.round(call.deadline - performance.now()), 1);
    link.connection.request(call.method, call.keys, { ...call.reply, resolve, reject }, timeoutMs);
  }

  #ended(link: Link, error: FootingError): void {
    for (const route of this.#closed ? [] : [...this.#routes.values()]) {
      if (route.link !== link) continue;
      const tells = !route.isAway;
      route.isAway = true;
      this.#lose(route);
      if (route.world === undefined) continue;
      this.owner.left(route.world);
      if (tells) this.owner.away(route.world, error);
    }
  }

  #lose(route: Route): void {
    if (route.isLost) return;
    route.isLost = true;
    void this.#search(route);
  }

  async #search(route: Route): Promise<void> {
    if (route.flying) await new Promise<void>((done) => (route.landed = done));
    await this.#creations.get(route.world);
    for (let rounds = 1; ; rounds++) {
      for (const address of this.#links.addresses(route.link)) {
        // A node that refuses everything is not asked again at once.
        if (route.world === undefined && route.trouble) await sleep(PAUSE_MS);
        if (this.#closed) return;
        const place = await this.#ask(route, route.hint ?? address).catch((error: FootingError) => void (route.trouble = error));
        if (place) return this.#found(route, ...place);
        if (route.trouble instanceof NotFoundError) return this.#missing(route, route.trouble);
        route.hint = undefined;
      }
      await sleep((PAUSE_MS * Math.min(rounds, 3) * (1 + Math.random())) / 2);
    }
  }

  /** Only the node that serves the world is believed. */
  async #ask({ world }: Route, first: string): Promise<[link: Link, boot?: number] | undefined> {
    let address: string | null = first;
    for (let hops = 0; address && hops < MOST_HOPS && !this.#closed; hops++) {
      const link: Link = await this.#links.to(address);
      if (world === undefined) return [link];
      const place: Location = await new Promise((resolve, reject) =>
        link.connection.request("world.locate", { world }, { resolve, reject }, ASK_MS),
      );
      if (place.node === (link.hello.node ?? null)) return [link, place.boot];
      address = place.address;
    }
    return undefined;
  }

  #missing(route: Route, error: FootingError): void {
    this.#routes.delete(route.world);
    for (const call of this.#take(route)) call.reply.reject(error);
    if (route.world !== undefined) this.owner.missing(route.world, error);
  }

  #found(route: Route, link: Link, boot?: number): void {
    const { world, isAway } = route;
    const restarted = route.boot !== undefined && boot !== route.boot;
    if (world !== undefined && link !== route.link) this.owner.left(world);
    // Subscribing would send the gathered rows, ahead of those in the queue.
    this.owner.flush();
    Object.assign(route, { link, boot, isLost: false, isAway: false, hint: undefined, trouble: undefined });
    const queued = this.#take(route);
    if (world !== undefined && !restarted) this.owner.found(world);
    for (const call of queued) {
      if (!restarted || !("rows" in call.keys)) this.#dispatch(route, link, call);
      else call.reply.reject(new UnavailableError("unavailable", "the world has restarted since these rows were made"));
    }
    if (world === undefined || !(restarted || isAway)) return;
    this.owner.back(world, restarted);
    this.owner.found(world);
  }
}
