// The page around the canvas: the status, the menus, the list of bodies and the key.
import { arrange, element, field, isHeld, make, show, showChoice, swatch } from "./dom.js";
import { COLOURS, tint } from "./palette.js";

/** @typedef {import("./scene.js").Scene} Scene */

/** The list's order changes no more often, so that it can be read and aimed at. */
const SORT_MS = 2000;
let sortedAt = 0;

/** @param {number} storey */
const storeyName = (storey) => (storey > 0 ? `${storey} up` : storey < 0 ? `${-storey} down` : "Ground");

/** @param {string} world @param {number} id 0 for none */
export const linkTo = (world, id) => `?${new URLSearchParams(id ? { world, body: String(id) } : { world })}`;

/** @param {Status} status @param {boolean} isWatching */
export function showStatus({ state, text, link, isWaiting }, isWatching) {
  document.body.dataset.state = text ? (isWaiting ? "waiting" : "stale") : isWatching ? "recording" : "live";
  show(element("status"), isWatching && !text ? "Recording, not live" : state);
  element("notice").hidden = !text;
  show(element("notice"), text, ...(link ? [" ", Object.assign(make("a", "Open it there"), { href: link })] : []));
}

/** @param {import("./feed.js").Feed} feed @param {number} storey @param {boolean} isLive */
export function showHeader({ scene, worlds, node }, storey, isLive) {
  const names = [...new Set([...(worlds ?? []), scene.name])].filter(Boolean);
  showChoice("world", names.map((name) => [name, name]), scene.name);
  const storeys = [...new Set([...scene.storeys(), storey])].sort((a, b) => b - a);
  showChoice("storey", storeys.map((number) => [storeyName(number), String(number)]), String(storey));
  const { world } = scene;
  const counts = isLive && world ? [`Bodies ${world.bodies}`, `Objects ${world.objects}`, `Vehicles ${world.vehicles}`, `Tick ${world.tick}`] : [];
  const crowded = isLive && (scene.isCrowded || scene.objects?.more) && "Zoom in to see them all";
  show(element("counts"), [crowded, ...counts, node && `Node ${node}`].filter(Boolean).join(" · "));
}

/** @param {Plan} plan */
export function showKey({ colours }) {
  const entries = [["body", tint(0)], ["suspect", tint(10)],
    ...colours.map(({ name, rgb }) => [name, `#${rgb.toString(16).padStart(6, "0")}`]), ...Object.entries(COLOURS)];
  show(element("key"), ...entries.map(([name, colour]) => make("li", swatch(colour), name)));
}

export function sortSoon() {
  sortedAt = 0;
}

/** A row stays where it is while the pointer or the keyboard is in the list. Only its figure changes.
 * @param {Scene} scene @param {number} chosen @param {boolean} isLive */
export function showBodies(scene, chosen, isLive) {
  const list = element("suspects");
  const byScore = field("order").value === "score";
  const scores = new Map(scene.scores);
  const times = new Map([...scene.latest].reverse().map(({ id, time }) => [id, time.slice(11, 19)]));
  const ids = !isLive ? [] : byScore ? [...scores.keys()] : [...new Set(scene.latest.map(({ id }) => id))];
  list.dataset.empty = !isLive ? "Not known" : byScore ? "This world has no bodies" : "Nobody has been corrected";
  element("held").hidden = !isHeld(list);
  if (!isHeld(list) && (!isLive || !list.children.length || performance.now() > sortedAt + SORT_MS)) {
    arrange(list, ids, (id) => linkTo(scene.name, id), (id) => {
      const link = Object.assign(make("a", swatch(""), `Body ${id}`, make("b")), { href: linkTo(scene.name, id) });
      link.dataset.id = String(id);
      return make("li", link);
    });
    sortedAt = performance.now();
  }
  for (const link of list.querySelectorAll("a")) {
    const id = Number(link.dataset.id);
    const score = isLive ? scores.get(id) ?? scene.mover(id)?.score : undefined;
    /** @type {HTMLElement} */ (link.firstChild).style.background = score === undefined ? "#c3c9d2" : tint(score);
    show(/** @type {Element} */ (link.lastChild), (byScore ? score?.toFixed(1) : times.get(id)) ?? "–");
    if (scene.vehicles.has(id)) link.childNodes[1].textContent = `Vehicle ${id}`;
    link.setAttribute("aria-current", String(id === chosen));
  }
}
