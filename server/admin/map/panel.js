// The page around the canvas. Whatever comes from the daemon goes in as text.
import { COLOURS, tint } from "./palette.js";

/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
export const field = (id) => /** @type {HTMLInputElement | HTMLSelectElement} */ (element(id));

/** @param {string} tag @param {(string | Node)[]} children */
function make(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** @param {string} colour */
function swatch(colour) {
  const made = make("i");
  made.style.background = colour;
  return made;
}

/** Leaves equal content alone, so that open menus and selected text stay.
 * @param {string} id @param {Node[]} children */
function show(id, children) {
  const old = element(id).childNodes;
  if (old.length !== children.length || children.some((child, i) => !child.isEqualNode(old[i])))
    element(id).replaceChildren(...children);
}

/** @param {Vec} vector */
const coordinates = (vector) => vector.map((value) => value.toFixed(2)).join(", ");

/** @param {string} text empty for none */
export function showNotice(text) {
  Object.assign(element("notice"), { textContent: text, hidden: !text });
}

/** @param {string} id @param {string[][]} options each a text and a value @param {string} value */
export function showChoice(id, options, value) {
  show(id, options.map(([text, key]) => new Option(text, key)));
  if (field(id).value !== value) field(id).value = value;
}

export function showKey() {
  const entries = [["body", tint(0)], ["suspect", tint(10)], ...Object.entries(COLOURS)];
  show("key", entries.map(([name, colour]) => make("li", swatch(colour), name)));
}

/** @param {import("./scene.js").Scene} scene */
export function showSuspects(scene) {
  const worst = [...scene.bodies.values()].filter((body) => body.violation >= 0.3);
  show("suspects", worst.sort((a, b) => b.violation - a.violation).slice(0, 5).map(({ id, violation }) => {
    const button = make("button", swatch(tint(violation)), `Body ${id}`, make("b", violation.toFixed(1)));
    button.dataset.id = String(id);
    return make("li", button);
  }));
}

/** @param {import("./scene.js").Scene} scene */
export function showBody({ chosen, state, corrections }) {
  element("body").hidden = !state;
  if (!state) return;
  element("title").textContent = `Body ${chosen}`;
  show("state", Object.entries({
    Position: coordinates(state.position),
    Speed: `${Math.hypot(...state.velocity).toFixed(1)} m/s`,
    State: state.state + (state.parent ? `, riding ${state.parent}` : ""),
    Place: state.room ?? `surface ${state.surface}`,
    Epoch: String(state.epoch),
    Violation: state.violation.toFixed(1),
  }).flatMap(([name, value]) => [make("dt", name), make("dd", value)]));
  show("corrections", corrections.map(({ rule, excess, claimed, position, observed }) => make("li",
    make("b", rule),
    ` by ${excess.toFixed(2)} ${rule === "air_time" ? "s" : "m"}${observed ? ", only observed" : ""}`,
    make("small", `claimed ${coordinates(claimed)}`),
    make("small", `allowed ${coordinates(position)}`))));
}
