/** A client's connections to the nodes of a cluster. */

import { Connection } from "./connection.js";
import type { FootingError } from "./errors.js";
import type { Settings } from "./options.js";
import type { Hello } from "./values.js";

export interface Link {
  address: string;
  connection: Connection;
  hello: Hello;
}

export interface LinkOwner {
  notified(method: string, keys: unknown): void;
  /** Comes before its unanswered calls fail. */
  ended(link: Link, error: FootingError): void;
}

export class Links {
  readonly #links = new Map<string, { connection: Connection; greeted: Promise<Link> }>();

  constructor(
    private readonly settings: Settings,
    private readonly owner: LinkOwner,
  ) {}

  /** Whom to ask: those that are connected first, and the one that has just failed last. */
  addresses(shunned?: Link): string[] {
    const known = [...new Set([...this.#links.keys(), ...this.settings.addresses])];
    return known.sort((a, b) => Number(a === shunned?.address) - Number(b === shunned?.address));
  }

  /** Those who ask for one address at once share the attempt. */
  async to(address: string): Promise<Link> {
    const known = this.#links.get(address);
    if (known) return known.greeted;
    let link: Link | undefined;
    const connection = new Connection(this.settings, address, {
      notified: (method, keys) => this.owner.notified(method, keys),
      ended: (error) => {
        this.#links.delete(address);
        if (link) this.owner.ended(link, error);
      },
    });
    const greeted = new Promise<Link>((resolve, reject) =>
      connection.hello<Hello>({
        resolve: (hello) => resolve((link = { address, connection, hello })),
        reject(error) {
          connection.end(error);
          reject(error);
        },
      }),
    );
    if (!connection.ended) this.#links.set(address, { connection, greeted });
    return greeted;
  }

  close(error: FootingError): void {
    for (const { connection } of [...this.#links.values()]) connection.end(error);
  }
}
