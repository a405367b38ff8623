import { EventEmitter } from "node:events";

/** An emitter whose listeners can't break the client's own work by throwing. */
export class Emitter<Events extends Record<keyof Events, unknown[]>> extends EventEmitter<Events> {
  /** A listener's exception is an uncaught one, as it would be under any of Node's own emitters. */
  protected tell<Name extends keyof Events & string>(name: Name, ...values: Events[Name]): void {
    try {
      (this as EventEmitter).emit(name, ...values);
    } catch (error) {
      process.nextTick(() => {
        throw error;
      });
    }
  }
}
