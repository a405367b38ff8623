/** A client's subscriptions, and the numbers that the present connection knows them by. */

import type { Reply } from "./connection.js";
import { DisconnectedError, type FootingError, TimeoutError } from "./errors.js";
import { type Ending, Subscription } from "./subscription.js";
import type { Notifications } from "./tables.js";
import type { Range } from "./values.js";

export type Send = <Result>(method: string, keys: object, reply: Reply<Result>, timeoutMs?: number) => void;

export class Subscriptions {
  /** 0 while the daemon doesn't know it. */
  readonly #numbers = new Map<Subscription, number>();
  readonly #numbered = new Map<number, Subscription>();

  constructor(
    private readonly send: Send,
    private readonly eventBuffer: number,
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
    else if (method === "unsubscribed") this.#finish(subscription, { reason: (keys as Ending).reason });
  }

  interrupt(): void {
    const live = [...this.#numbered.values()];
    this.#numbered.clear();
    for (const subscription of live) this.#numbers.set(subscription, 0);
    for (const subscription of live) if (!subscription.ending) subscription.interrupt();
  }

  /** Subscribes again. `stalled` is to end the connection, so that the next one tries once more. */
  restore(lost: (subscription: Subscription, error: FootingError) => void, stalled: (error: TimeoutError) => void): void {
    for (const subscription of [...this.#numbers.keys()]) {
      const reject = (error: FootingError): void => {
        if (error instanceof DisconnectedError || subscription.ending) return;
        if (error instanceof TimeoutError) return stalled(error);
        this.#finish(subscription, { reason: "not_restored", error });
        lost(subscription, error);
      };
      this.#subscribe(subscription, { resolve() {}, reject });
    }
  }

  finishAll(ending: Ending): void {
    for (const subscription of [...this.#numbers.keys()]) this.#finish(subscription, ending);
  }

  #subscribe(subscription: Subscription, reply: Reply<Subscription>, timeoutMs?: number): void {
    const late = ({ sub }: { sub: number }): void => void this.#unsubscribe(sub);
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
  #unsubscribe(sub: number): Promise<void> {
    return new Promise((done) => this.send("unsubscribe", { sub }, { resolve: () => done(), reject: () => done() }));
  }

  #forget(subscription: Subscription): number {
    const sub = this.#numbers.get(subscription) ?? 0;
    this.#numbers.delete(subscription);
    this.#numbered.delete(sub);
    return sub;
  }

  async #cancel(subscription: Subscription): Promise<void> {
    const sub = this.#forget(subscription);
    if (sub) await this.#unsubscribe(sub);
  }

  #finish(subscription: Subscription, ending: Ending): void {
    this.#forget(subscription);
    subscription.finish(ending);
  }
}
