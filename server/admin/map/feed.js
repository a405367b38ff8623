// Keeps a scene up to date by polling, and knows whether it is live.
import { get, isRefusal, Refusal, token } from "./api.js";
import { Scene } from "./scene.js";

const RETRY_MS = 1000;
/** A large level takes a while to sort into storeys. */
const PLAN_TIMEOUT_MS = 600000;
/** The data is old after this long without an answer, or on a slow link after three round trips. */
const SILENCE_MS = 2000;
const LONGEST_ROUND_TRIP_MS = 4000;

export class Feed {
  /** @type {string[] | null} */ worlds = null;
  /** @type {Cluster | null} */ cluster = null;
  /** @type {Map<unknown, unknown>} the last error of each poll that fails */ faults = new Map();
  /** @type {Set<() => void>} */ sleepers = new Set();
  needsToken = false;
  /** Whether the world has been seen to exist. */
  wasThere = false;
  roundTrip = 0;
  /** @type {string | undefined} */ node;

  /** @param {string} name of the world, or empty for the first @param {Viewer} viewer */
  constructor(name, viewer) {
    this.scene = new Scene(name);
    this.viewer = viewer;
  }

  start() {
    this.repeat(2000, () => this.pollWorlds());
    this.repeat(1000, (scene) => scene.name && this.pollWorld(scene));
    this.repeat(150, (scene) => scene.name && this.pollBodies(scene), 1);
    this.repeat(400, (scene) => scene.plan && this.pollObjects(scene));
  }

  /** @param {string} name */
  open(name) {
    Object.assign(this, { scene: new Scene(name), wasThere: false });
    this.wake();
  }

  wake() {
    this.faults.clear();
    for (const wake of this.sleepers) wake();
  }

  /** Rests for `ms` between polls, and longer after a slow one, so that a page never loads the daemon.
   * @param {number} ms @param {(scene: Scene) => unknown} poll @param {number} rest times the poll's own length */
  async repeat(ms, poll, rest = 4) {
    for (;;) {
      const [began, { scene, viewer: { chosen } }] = [performance.now(), this];
      try {
        if (!document.hidden && !this.needsToken) await poll(scene);
        this.faults.delete(poll);
      } catch (error) {
        if (scene === this.scene) this.fail(poll, error);
      }
      this.viewer.update();
      const busy = Math.min(performance.now() - began, RETRY_MS);
      if (scene === this.scene && chosen === this.viewer.chosen)
        await this.sleep(this.faults.has(poll) ? RETRY_MS : Math.max(ms, rest * busy));
    }
  }

  /** @param {number} ms @returns {Promise<void>} */
  sleep(ms) {
    return new Promise((resolve) => {
      const wake = () => {
        this.sleepers.delete(wake);
        resolve();
      };
      this.sleepers.add(wake);
      setTimeout(wake, ms);
    });
  }

  /** @param {unknown} poll @param {unknown} error */
  fail(poll, error) {
    this.faults.set(poll, error);
    this.needsToken ||= isRefusal(error, 401);
    if (this.needsToken) this.worlds = null;
    if ([401, 404, 421].some((status) => isRefusal(error, status))) this.scene.clear();
  }

  async pollWorlds() {
    /** @type {[{worlds: World[]}, {node?: string}]} */
    const [{ worlds }, { node }] = await Promise.all([get("v1/worlds"), get("healthz")]);
    this.node = node;
    this.cluster = node ? await get("v1/cluster").catch(() => null) : null;
    this.worlds = [...new Set([...worlds, ...this.cluster?.worlds ?? []].map(({ name }) => name))];
    if (!this.scene.name && this.worlds.length) this.open(this.worlds[0]);
  }

  /** @param {Scene} scene */
  async pollWorld(scene) {
    scene.world = await get(scene.path);
    this.wasThere ||= scene === this.scene;
  }

  /** @param {Scene} scene */
  async pollBodies(scene) {
    if (!scene.plan) {
      scene.plan = await get(`${scene.path}/map/plan`, {}, PLAN_TIMEOUT_MS);
      scene.polledAt = 0;
      if (scene === this.scene) this.viewer.takePlan();
    }
    const began = performance.now();
    const query = { box: this.viewer.box(), id: this.viewer.chosen || undefined, at: this.viewer.spot()?.join() };
    /** @type {BodiesAnswer} */
    const answer = await get(`${scene.path}/map/bodies`, query);
    this.roundTrip = performance.now() - began;
    if (answer.plan === scene.plan?.plan) scene.takeBodies(answer);
    else scene.clear();
  }

  /** @param {Scene} scene */
  async pollObjects(scene) {
    /** @type {ObjectsAnswer} */
    const answer = await get(`${scene.path}/map/objects`, { box: this.viewer.box() });
    if (answer.plan === scene.plan?.plan) scene.objects = answer;
  }

  /** @returns {Status} */
  missing() {
    const { name } = this.scene;
    const others = this.worlds?.length === 0 ? "The daemon has no worlds." : "Choose another above.";
    return { state: "No world", text: `${this.wasThere ? `The world “${name}” has been removed.` : `There is no world named “${name}”.`} ${others}` };
  }

  /** @returns {Status} */
  elsewhere() {
    const holder = this.cluster?.worlds.find(({ name }) => name === this.scene.name)?.node;
    const admin = this.cluster?.nodes.find(({ name }) => name === holder)?.admin;
    return { state: "Not live", text: `This world is held by ${holder ? `node ${holder}` : "another node"}.`, link: admin && `http://${admin}/${location.search}` };
  }

  /** @returns {Status} without a text if all is well */
  status() {
    const { scene } = this;
    const faults = [...this.faults.values()];
    const silence = performance.now() - scene.polledAt;
    const lost = { state: "Not live", text: "The daemon is not answering. Trying again…" };
    if (scene.plan && scene.polledAt) lost.text += ` The picture is ${Math.round(silence / 1000)} s old.`;
    if (this.needsToken)
      return { state: "Signed out", text: token.get() ? "The daemon refused that token." : "This daemon needs its admin token." };
    if (faults.some((fault) => !(fault instanceof Refusal))) return lost;
    if (faults.some((fault) => isRefusal(fault, 404))) return this.missing();
    if (faults.some((fault) => isRefusal(fault, 421))) return this.elsewhere();
    if (faults.length) return { state: "Not live", text: /** @type {Refusal} */ (faults[0]).message };
    if (!scene.name && this.worlds) return { state: "No world", text: "The daemon has no worlds." };
    if (!scene.plan || !scene.polledAt) return { state: "Not live", text: "Waiting for the daemon…", isWaiting: true };
    if (silence > Math.max(SILENCE_MS, RETRY_MS + 3 * Math.min(this.roundTrip, LONGEST_ROUND_TRIP_MS))) return lost;
    return { state: this.roundTrip > RETRY_MS ? `Live, ${(this.roundTrip / 1000).toFixed(0)} s behind` : "Live", text: "" };
  }
}
