import { EventEmitter } from "node:events";

/** An emitter whose listeners can't break the client's own work by throwing. */
export class Emitter<Events extends Record<keyof Events, unknown[]>> extends EventEmitter<Events> {
  /** Gives what the listeners return, such as an async one's promise. A listener's exception is an uncaught
   * one, as it would be under any of Node's own emitters. */
  protected tell<Name extends keyof Events & string>(name: Name, ...values: Events[Name]): unknown[] {
    try {
      return (this as EventEmitter).rawListeners(name).map((listener) => listener.apply(this, values) as unknown);
    } catch (error) {
      process.nextTick(() => {
        throw error;
      });
      return [];
    }
  }
}
