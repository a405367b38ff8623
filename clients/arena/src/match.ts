/** The game: players and bots race for orbs. It has no geometry, and takes every position from Footing. */

import { FootingError, type Id, type Placement, type Positions, type Subscription, type Vector, type World, type WorldEvent } from "footing";
import { findPlaces } from "./places.js";
import { BODY, distance, dot, type Move, STEP_MS, type Told } from "./rules.js";

const BOTS = 5;
const BOT_SPEED = 3;
const ORB_REACH = 1.2;
/** A level's own buildings have smaller ids. */
const FIRST_ID = 2 ** 40;

export interface Seat {
  id: Id;
  name: string;
  score: number;
  /** A bot has none. */
  send?: (told: Told) => void;
}

/** A call that fails costs one move at most, so the game goes on. */
function warn(error: unknown): void {
  if (!(error instanceof FootingError)) throw error;
  console.warn(error.message);
}

function isMove(said: unknown): said is Move {
  return Array.isArray(said) && said.length === 6 && said.every(Number.isFinite);
}

export class Match {
  readonly #seats = new Map<Id, Seat>();
  /** Each bot runs for the orb that has its number. */
  readonly #orbs: Vector[] = [];
  #nextId = FIRST_ID;

  private constructor(
    private readonly world: World,
    private readonly stream: Subscription,
    private readonly places: [Vector, ...Vector[]],
    private readonly level: { up: Vector; abyss: number; buildings: Placement[] },
  ) {
    stream.on("positions", (update) => this.#moved(update));
    stream.on("event", (event) => this.#happened(event));
    for (let bot = 0; bot < BOTS; bot++) {
      world.body.spawn({ id: this.#seat(`Bot ${bot + 1}`).id, position: places[0], ...BODY, speed: BOT_SPEED }).catch(warn);
      this.#moveOrb(bot);
    }
  }

  static async begin(world: World): Promise<Match> {
    const places = await findPlaces(world);
    const { up, bounds } = await world.get();
    const lowest = bounds ? Math.min(dot(bounds.min, up), dot(bounds.max, up)) : 0;
    const { buildings } = await world.building.list();
    return new Match(world, await world.subscribe(), places, { up, abyss: lowest - 10, buildings });
  }

  /** Calls take effect in order, so nothing here needs to wait for the spawn. */
  join(send: (told: Told) => void): Seat {
    const seat = this.#seat(`Player ${this.#nextId - FIRST_ID - BOTS + 1}`, send);
    this.world.body.spawn({ id: seat.id, position: this.places[0], ...BODY }).catch(warn);
    send({ type: "welcome", id: seat.id, position: this.places[0], ...this.level });
    send({ type: "positions", rows: [...this.stream.view.values()], gone: [] });
    this.#tellGame();
    return seat;
  }

  leave({ id }: Seat): void {
    this.#seats.delete(id);
    this.world.body.remove({ id }).catch(warn);
    this.#tellGame();
  }

  /** The id and the step's time are not the player's to choose, and Footing checks the rest. */
  hear({ id, send }: Seat, said: unknown): void {
    if (said === "restart") this.#restart(id);
    if (!isMove(said)) return;
    const [seq, epoch, x, y, z, parent] = said;
    this.world.move({ id, seq, epoch, dt_ms: STEP_MS, position: [x, y, z], parent }).then((result) => send?.({ type: "verdict", result }), warn);
  }

  #seat(name: string, send?: Seat["send"]): Seat {
    const seat = { id: this.#nextId++, name, score: 0, send };
    this.#seats.set(seat.id, seat);
    return seat;
  }

  #moved({ rows, gone }: Positions): void {
    this.#tell({ type: "positions", rows, gone });
    for (const { id, position } of rows) {
      const seat = this.#seats.get(id);
      if (seat && dot(position, this.level.up) < this.level.abyss) this.#restart(id);
      const orb = this.#orbs.findIndex((place) => distance(place, position) < ORB_REACH);
      if (!seat || orb < 0) continue;
      seat.score++;
      this.#moveOrb(orb);
    }
  }

  #happened(event: WorldEvent): void {
    if (event.type === "correction") this.#seats.get(event.id)?.send?.({ type: "correction", event });
    // A bot that has stopped needs another goal.
    if (event.type === "no_path" || event.type === "reached") this.#moveOrb(event.id - FIRST_ID);
  }

  /** A teleport raises the epoch, which is how the player learns of it. */
  #restart(id: Id): void {
    this.world.body.teleport({ id, position: this.places[0] }).catch(warn);
  }

  #moveOrb(orb: number): void {
    const position = (this.#orbs[orb] = this.places[Math.ceil(Math.random() * (this.places.length - 1))] ?? this.places[0]);
    this.world.body.follow({ id: FIRST_ID + orb, position }).catch(warn);
    this.#tellGame();
  }

  #tellGame(): void {
    this.#tell({ type: "game", orbs: this.#orbs, scores: [...this.#seats.values()].map(({ id, name, score }) => ({ id, name, score })) });
  }

  #tell(told: Told): void {
    for (const { send } of this.#seats.values()) send?.(told);
  }
}
