/** A client's subscriptions, and the numbers that the present connection knows them by. */

import type { Reply } from "./connection.js";
import { DisconnectedError, type FootingError, TimeoutError, UnavailableError } from "./errors.js";
import { type Ending, Subscription } from "./subscription.js";
import type { Notifications } from "./tables.js";
import type { Range } from "./values.js";

export type Send = <Result>(method: string, keys: object, reply: Reply<Result>, timeoutMs?: number) => void;

export class Subscriptions {
  /** 0 while the daemon doesn't know it. */
  readonly #numbers = new Map<Subscription, number>();
  readonly #numbered = new Map<number, Subscription>();
  /** Those that are being made again. */
  readonly #asked = new Set<Subscription>();
  /** In a cluster: looks for a world whose subscriptions its node has ended. */
  seek?: (world: string) => void;

  constructor(
    private readonly send: Send,
    private readonly eventBuffer: number,
    private readonly lost: (subscription: Subscription, error: FootingError) => void,
  ) {}

  add(world: string, range: Range, timeoutMs?: number): Promise<Subscription> {
    const subscription = new Subscription(world, { ...range }, this.eventBuffer, (it) => this.#cancel(it));
    return new Promise((resolve, reject) => this.#subscribe(subscription, { resolve, reject }, timeoutMs));
  }

  /** Notifications that this version doesn't know are ignored, as the protocol asks. */
  notified(method: string, keys: unknown): void {
    const subscription = this.#numbered.get((keys as { sub?: number } | undefined)?.sub ?? 0);
    if (!subscription) return;
    if (method === "positions") subscription.takePositions(keys as Notifications["positions"]);
    else if (method === "events") subscription.takeEvents(keys as Notifications["events"]);
    else if (method === "unsubscribed") this.#ended(subscription, (keys as Notifications["unsubscribed"]).reason);
  }

  #ended(subscription: Subscription, reason: Notifications["unsubscribed"]["reason"]): void {
    if (reason !== "moved") return this.#finish(subscription, { reason });
    this.#interrupt([subscription]);
    this.seek?.(subscription.world);
  }

  /** Of one world, or of all. */
  interrupt(world?: string): void {
    this.#interrupt([...this.#numbered.values()].filter((it) => it.world === (world ?? it.world)));
  }

  #interrupt(live: Subscription[]): void {
    for (const subscription of live) this.#numbered.delete(this.#numbers.get(subscription) ?? 0);
    for (const subscription of live) this.#numbers.set(subscription, 0);
    for (const subscription of live) if (!subscription.ending) subscription.interrupt();
  }

  /** Subscribes again, in one world or in all. `stalled` is to see to it that this is tried once more. */
  restore(stalled: (error: FootingError) => void, world?: string): void {
    for (const subscription of this.#interrupted(world)) {
      const reject = (error: FootingError): void => {
        this.#asked.delete(subscription);
        if (error instanceof DisconnectedError || subscription.ending) return;
        if (error instanceof TimeoutError || error instanceof UnavailableError) stalled(error);
        else this.#giveUp(subscription, error);
      };
      this.#asked.add(subscription);
      this.#subscribe(subscription, { resolve: () => this.#asked.delete(subscription), reject });
    }
  }

  /** For a world that a cluster no longer has. */
  abandon(world: string, error: FootingError): void {
    this.interrupt(world);
    for (const subscription of this.#interrupted(world)) this.#giveUp(subscription, error);
  }

  #interrupted(world?: string): Subscription[] {
    return [...this.#numbers.keys()].filter((it) => !this.#numbers.get(it) && !this.#asked.has(it) && it.world === (world ?? it.world));
  }

  #giveUp(subscription: Subscription, error: FootingError): void {
    this.#finish(subscription, { reason: "not_restored", error });
    this.lost(subscription, error);
  }

  finishAll(ending: Ending): void {
    for (const subscription of [...this.#numbers.keys()]) this.#finish(subscription, ending);
  }

  #subscribe(subscription: Subscription, reply: Reply<Subscription>, timeoutMs?: number): void {
    const late = ({ sub }: { sub: number }): void => void this.#unsubscribe(subscription, sub);
    const resolve = ({ sub }: { sub: number }): void => {
      if (subscription.ending) return late({ sub });
      this.#numbers.set(subscription, sub);
      this.#numbered.set(sub, subscription);
      reply.resolve(subscription);
    };
    // A caller adds its listeners once it has a turn, and must not miss the first positions.
    const yields = !this.#numbers.has(subscription);
    const keys = { world: subscription.world, ...subscription.range };
    this.send("subscribe", keys, { resolve, reject: reply.reject, late, yields }, timeoutMs);
  }

  /** Whatever makes this fail has ended the subscription too, or soon will. */
  #unsubscribe({ world }: Subscription, sub: number): Promise<void> {
    const keys = this.seek ? { world, sub } : { sub };
    return new Promise((done) => this.send("unsubscribe", keys, { resolve: () => done(), reject: () => done() }));
  }

  #forget(subscription: Subscription): number {
    const sub = this.#numbers.get(subscription) ?? 0;
    this.#numbers.delete(subscription);
    this.#numbered.delete(sub);
    return sub;
  }

  async #cancel(subscription: Subscription): Promise<void> {
    const sub = this.#forget(subscription);
    if (sub) await this.#unsubscribe(subscription, sub);
  }

  #finish(subscription: Subscription, ending: Ending): void {
    this.#forget(subscription);
    subscription.finish(ending);
  }
}
