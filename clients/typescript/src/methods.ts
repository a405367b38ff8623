/** How the tables of methods become the types of calls. */

import type { BatchMethods, ClientMethods, WorldMethods } from "./tables.js";

export interface CallOptions {
  /** In place of the client's `timeoutMs`. */
  timeoutMs?: number;
}

type InWorld<Table extends { [M in keyof Table]: { keys: object; result: object } }> = {
  [M in keyof Table]: { keys: { world: string } & Table[M]["keys"]; result: Table[M]["result"] };
};

export interface Methods extends InWorld<WorldMethods>, ClientMethods {}

export type Method = keyof Methods;
export type Batches = InWorld<BatchMethods>;

type Form<Entry extends { keys: object; result: object }> = object extends Entry["keys"]
  ? (keys?: Entry["keys"], options?: CallOptions) => Promise<Entry["result"]>
  : (keys: Entry["keys"], options?: CallOptions) => Promise<Entry["result"]>;

/** A method as a function of one world. */
export type Bound<M extends keyof WorldMethods> = Form<WorldMethods[M]> &
  (M extends keyof BatchMethods ? Form<BatchMethods[M]> : unknown);
