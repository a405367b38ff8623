// Small helpers for the page. Whatever comes from the daemon goes in as text.

/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (element(id));

/** @template {keyof HTMLElementTagNameMap} K @param {K} tag @param {(string | Node)[]} children */
export function make(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** @param {string} colour */
export function swatch(colour) {
  const made = make("i");
  made.style.background = colour;
  return made;
}

/** Leaves equal content alone, so that open menus, selected text and screen readers are undisturbed.
 * @param {Element} parent @param {(string | Node)[]} children */
export function show(parent, ...children) {
  const [old, fresh] = [parent.childNodes, [...make("div", ...children).childNodes]];
  if (old.length !== fresh.length || fresh.some((child, i) => !child.isEqualNode(old[i]))) parent.replaceChildren(...fresh);
}

/** @param {string} id @param {string[][]} options each a text and a value @param {string} value */
export function showChoice(id, options, value) {
  show(element(id), ...options.map(([text, key]) => new Option(text, key)));
  if (field(id).value !== value) field(id).value = value;
}

/** Whether the pointer or the keyboard is in it, so that nothing in it may move. @param {Element} list */
export const isHeld = (list) => list.children.length > 0 && (list.matches(":hover") || !!list.querySelector(":focus-visible"));

/** Gives a list these items. One whose key stays keeps its element, and so its focus.
 * @template T @param {Element} list @param {T[]} items @param {(item: T) => string} keyOf @param {(item: T) => HTMLElement} create */
export function arrange(list, items, keyOf, create) {
  const old = new Map([.../** @type {HTMLCollectionOf<HTMLElement>} */ (list.children)].map((row) => [row.dataset.key, row]));
  const rows = items.map((item) => {
    const row = old.get(keyOf(item)) ?? create(item);
    row.dataset.key = keyOf(item);
    return row;
  });
  if (rows.length === old.size && rows.every((row, i) => row === list.children[i])) return;
  const [focused, { scrollTop }] = [/** @type {HTMLElement} */ (document.activeElement), list];
  list.replaceChildren(...rows);
  list.scrollTop = scrollTop;
  if (list.contains(focused)) focused.focus({ preventScroll: true });
}

/** @param {string} time as RFC 3339, in UTC */
export const spellTime = (time) => `${time.slice(0, 10)} ${time.slice(11, 21)} UTC`;
