// All that is known of the chosen body or vehicle, and its panel.
import { get, isRefusal } from "./api.js";
import { arrange, element, isHeld, make, show, spellTime } from "./dom.js";

/** @param {Vec} vector */
const coordinates = (vector) => vector.map((value) => value.toFixed(2)).join(", ");
/** @param {Correction} correction */
const keyOf = ({ id, time, seq, rule, tick }) => [id, time, seq, rule, tick].join();

/** @template T @param {Promise<T>} answer */
const orNull = (answer) => answer.catch((error) => (isRefusal(error, 404) ? null : Promise.reject(error)));

/** @param {BodyState} state */
function factsOf({ position, velocity, state, medium, model, parent, room, epoch, violation }) {
  const facts = {
    Position: coordinates(position),
    Speed: `${Math.hypot(...velocity).toFixed(1)} m/s`,
    State: (state ?? medium ?? "") + (parent ? `, riding ${parent}` : ""),
    Model: model,
    Room: room,
    Epoch: epoch?.toString(),
    Score: violation?.toFixed(1),
  };
  return Object.entries(facts).flatMap(([name, value]) => (value ? [make("dt", name), make("dd", value)] : []));
}

export class Dossier {
  /** @type {BodyState | null | undefined} null if nothing has its id */ state;
  /** @type {Correction[]} newest first, with those of the id's former holders */ history = [];
  /** @type {Correction | null} the one that is shown alone */ pinned = null;
  wasThere = false;
  isVehicle = false;
  /** It was asked for by id, and has yet to be seen. */
  isSought = false;

  /** @param {number} id 0 for none
   * @param {Record<string, (correction: Correction) => void>} actions the buttons of each correction */
  constructor(id, actions) {
    this.id = id;
    this.actions = actions;
    for (const list of ["corrections", "former"]) show(element(list));
  }

  get name() {
    return `${this.isVehicle ? "Vehicle" : "Body"} ${this.id}`;
  }

  get own() {
    return this.history.filter(({ former }) => !former);
  }

  /** @param {string} path of the world */
  async poll(path) {
    const { id } = this;
    const corrections = `${path}/corrections`;
    /** @type {[BodyState | null, {corrections: Correction[]}]} */
    const [body, newest] = await Promise.all([
      orNull(get(`${path}/${this.isVehicle ? "vehicles" : "bodies"}/${id}`)),
      get(corrections, { id, former: 1, limit: 1 }),
    ]);
    const other = body ? null : await orNull(get(`${path}/${this.isVehicle ? "bodies" : "vehicles"}/${id}`));
    if (JSON.stringify(newest.corrections[0]) !== JSON.stringify(this.history[0]))
      this.history = (await get(corrections, { id, former: 1, limit: 1024 })).corrections;
    this.isVehicle = other ? !this.isVehicle : this.isVehicle;
    this.state = body ?? other;
    this.wasThere ||= !!this.state;
  }

  /** @param {Correction} correction */
  row(correction) {
    const buttons = Object.entries(this.actions).map(([name, act]) =>
      Object.assign(make("button", name), { onclick: () => act(correction) }));
    return make("li", make("b", correction.rule), " ", make("time", spellTime(correction.time)), make("p", correction.explanation), ...buttons);
  }

  /** @param {boolean} isLive */
  show(isLive) {
    const { state, id } = this;
    element("body").hidden = !id;
    show(element("title"), this.name);
    const absence = this.wasThere || this.history.length ? `${this.name} has left this world.` : `No body or vehicle here has the id ${id}.`;
    show(element("absence"), !isLive || state === undefined ? "Its present state is not known." : state ? "" : absence);
    show(element("state"), ...(isLive && state ? factsOf(state) : []));
    element("history").hidden = !isLive || state === undefined;
    const former = this.history.filter((correction) => correction.former);
    element("formers").hidden = !former.length;
    /** @type {[HTMLElement, Correction[]][]} */
    const lists = [[element("corrections"), this.own], [element("former"), former]];
    for (const [list, corrections] of lists)
      if (!isHeld(list) || !corrections.length) arrange(list, corrections, keyOf, (correction) => this.row(correction));
  }
}
