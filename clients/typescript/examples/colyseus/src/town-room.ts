/** A room whose players' moves go through Footing. Each room has a world of its own, on the demo's level. */

import { type Client, Room, ServerError } from "@colyseus/core";
import {
  BlockedError, type Body, type Claim, connect, DisconnectedError, ExistsError, type Footing, FootingError, type Id,
  NotFoundError, type Positions, type RowResult, type Vector, type World,
} from "footing";
import { claimFrom, type Placing } from "./messages.js";
import { Player, TownState } from "./state.js";

const LEVEL = "demo";
const START: Vector = [0, 0, 0];
const TICK_MS = 50;
/** Players pass through each other, so that they can share the start. */
const BODY = { speed: 5, group: 2, mask: 0xffff & ~2 };
/** Above the burst that follows a stall: the 1.5 s of `bank_ms`, at 60 claims a second. */
const CLAIMS_PER_TICK = 128;
/** How long an empty room waits for the daemon, to remove its world. */
const DISPOSE_MS = 10_000;

type Guest = Client<{ userData: Seat }>;

interface Seat {
  id: Id;
  client: Client;
  player: Player;
  /** The last that the player was told. */
  epoch: number;
  claims: Claim[];
}

/** A handler that lets only that kind of error pass without a throw. */
function tolerate(kind: abstract new (...values: never[]) => Error): (error: unknown) => void {
  return (error) => {
    if (!(error instanceof kind)) throw error;
  };
}

export class TownRoom extends Room<{ state: TownState; client: Guest }> {
  override maxClients = 64;
  override state = new TownState({ paused: false });
  readonly #seats = new Map<Id, Seat>();
  #footing!: Footing;
  #world!: World;
  #lastId = 0;
  #disposed = false;

  /** It takes no options, since those come from the player who asked for the room. */
  override async onCreate(): Promise<void> {
    this.#footing = await connect();
    try {
      this.#world = await this.#footing.createWorld({ name: `room-${this.roomId}`, from: LEVEL });
      const subscription = await this.#world.subscribe();
      subscription.on("positions", (update) => this.#show(update));
      subscription.on("end", ({ reason }) => reason === "closed" || this.#giveUp(reason));
    } catch (error) {
      await this.#footing.close();
      throw error;
    }
    this.#footing.on("disconnect", () => this.#pause());
    this.#footing.on("connect", () => this.#resume().catch(tolerate(DisconnectedError)).catch((error) => this.#giveUp(error)));
    this.onMessage("move", (client, message) => this.#hear(client.userData, message));
    this.setTimestep(() => this.#tick(), TICK_MS);
  }

  override async onJoin(client: Guest): Promise<void> {
    if (this.state.paused) throw new ServerError(503, "the room is paused; try again soon");
    const seat: Seat = { id: ++this.#lastId, client, player: new Player(), epoch: 0, claims: [] };
    client.userData = seat;
    const body = await this.#spawn(seat, START);
    this.#seats.set(seat.id, seat);
    this.state.players.set(client.sessionId, seat.player);
    this.#place(seat, body);
  }

  override async onLeave({ sessionId, userData: seat }: Guest): Promise<void> {
    if (!seat) return;
    if (this.#seats.delete(seat.id)) this.state.players.delete(sessionId);
    // If the daemon is away, the body goes when the room resumes.
    await this.#world.body.remove({ id: seat.id }).catch(tolerate(FootingError));
  }

  override async onDispose(): Promise<void> {
    const footing = this.#footing as Footing | undefined;
    if (!footing) return;
    footing.removeAllListeners();
    this.#disposed = true;
    await footing.ready({ timeoutMs: DISPOSE_MS }).then(() => this.#world.remove()).catch(tolerate(FootingError));
    await footing.close();
  }

  #hear(seat: Seat | undefined, message: unknown): void {
    if (!seat || this.state.paused || seat.claims.length >= CLAIMS_PER_TICK) return;
    const claim = claimFrom(seat.id, message);
    if (claim) seat.claims.push(claim);
  }

  /** The client gathers all of these into one call. A claim that gets no verdict is dropped. */
  #tick(): void {
    for (const seat of this.#seats.values()) {
      for (const claim of seat.claims.splice(0)) {
        this.#world.move(claim).then((result) => this.#judge(seat, result), tolerate(FootingError));
      }
    }
  }

  /** The epoch rises once for a fault, however many claims were in flight, and also for a teleport. */
  #judge(seat: Seat, { position, velocity, epoch }: RowResult): void {
    if (position && epoch > seat.epoch) this.#place(seat, { position, velocity: velocity ?? [0, 0, 0], epoch });
  }

  #place(seat: Seat, { position, velocity, epoch }: Placing): void {
    seat.epoch = epoch;
    [seat.player.x, seat.player.y, seat.player.z] = position;
    seat.client.send("place", { position, velocity, epoch } satisfies Placing);
  }

  /** The stream also tells of what no claim caused, such as the fall of a player who went silent. */
  #show({ rows }: Positions): void {
    // A daemon that has just come back may hold older positions than the room does.
    if (this.state.paused) return;
    for (const { id, position } of rows) {
      const player = this.#seats.get(id)?.player;
      if (player) [player.x, player.y, player.z] = position;
    }
  }

  #pause(): void {
    this.state.paused = true;
    for (const seat of this.#seats.values()) seat.claims = [];
  }

  /** Makes the daemon agree with the room, whether it kept everything, some of it or nothing. */
  async #resume(): Promise<void> {
    // Sent before the first await, so the world is there when the client subscribes again.
    const created = this.#footing.createWorld({ name: this.#world.name, from: LEVEL }).catch(tolerate(ExistsError));
    const [{ bodies }] = await Promise.all([this.#world.body.list({ after: 0 }), created]);
    const kept = new Set(bodies.map(({ id }) => id));
    const left = [...kept].filter((id) => !this.#seats.has(id));
    await Promise.all([
      ...left.map((id) => this.#world.body.remove({ id }).catch(tolerate(NotFoundError))),
      ...[...this.#seats.values()].map((seat) => this.#putBack(seat, kept.has(seat.id))),
    ]);
    this.state.paused = !this.#footing.connected;
  }

  /** At the last position that Footing vouched for, or at the start if the level has changed there. */
  async #putBack(seat: Seat, hasBody: boolean): Promise<void> {
    const put = (position: Vector): Promise<Body> =>
      hasBody ? this.#world.body.teleport({ id: seat.id, position }) : this.#spawn(seat, position);
    const body = await put([seat.player.x, seat.player.y, seat.player.z]).catch((error) => {
      tolerate(BlockedError)(error);
      return this.#seats.has(seat.id) ? put(START) : null;
    });
    if (body) this.#place(seat, body);
  }

  #spawn({ id }: Seat, position: Vector): Promise<Body> {
    return this.#world.body.spawn({ id, position, ...BODY });
  }

  #giveUp(why: unknown): void {
    if (this.#disposed) return;
    console.error(`room ${this.roomId} closes, since it lost its world:`, why);
    void this.disconnect();
  }
}
