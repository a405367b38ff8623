// The live map: ties the controls, the polling and the drawing together.
import { get, Refusal, token } from "./api.js";
import { Camera } from "./camera.js";
import { Painter } from "./painter.js";
import { element, field, showBody, showChoice, showKey, showNotice, showSuspects } from "./panel.js";
import { Scene } from "./scene.js";

const POLL_MS = 100;
/** For worlds, buildings and objects, and between tries after a failure. */
const SLOW_POLL_MS = 1000;
const CLICK_REACH_PIXELS = 14;

let scene = new Scene(new URLSearchParams(location.search).get("world") ?? "");
/** @type {World | undefined} */
let world;
let slowPollAt = 0;
const camera = new Camera(/** @type {HTMLCanvasElement} */ (element("map")), chooseNear);
const painter = new Painter(camera);

/** @param {number} id */
function choose(id) {
  Object.assign(scene, { chosen: id, state: null });
}

/** @param {Vec} at */
function chooseNear(at) {
  let [nearest, reach] = [0, CLICK_REACH_PIXELS / camera.scale];
  for (const body of scene.bodies.values()) {
    const [x, y] = scene.plane.flat(scene.place(body));
    const gap = Math.hypot(x - at[0], y - at[1]) - body.radius;
    if (gap < reach) [nearest, reach] = [body.id, gap];
  }
  choose(nearest);
}

function fit() {
  if (world?.bounds) camera.fit(scene.plane.box(world.play_bounds ?? world.bounds));
}

function showStoreys() {
  const storeys = [...new Set(scene.floors.map((floor) => floor.storey))].reverse();
  if (!storeys.includes(scene.storey)) scene.storey = 0;
  const options = storeys.map((n) => [n > 0 ? `${n} up` : n < 0 ? `${-n} down` : "Ground", String(n)]);
  showChoice("storey", options, String(scene.storey));
}

async function pollWorlds() {
  slowPollAt = performance.now() + SLOW_POLL_MS;
  /** @type {{worlds: World[]}} */
  const { worlds } = await get("");
  world = worlds.find(({ name }) => name === scene.name) ?? worlds[0];
  if ((world?.name ?? "") !== scene.name) scene = new Scene(world?.name ?? "");
  showChoice("world", worlds.map(({ name }) => [name, name]), scene.name);
  if (!world) return;
  element("counts").textContent =
    `Bodies ${world.bodies} · Objects ${world.objects} · Vehicles ${world.vehicles} · Tick ${world.tick}`;
  const first = !scene.layout;
  const changed = await scene.pollLayout(world);
  if (changed) showStoreys();
  if (changed && first) fit();
  showSuspects(scene);
}

async function refresh() {
  if (performance.now() >= slowPollAt) await pollWorlds();
  if (world) {
    await scene.pollMovers();
    await scene.pollChosen();
  }
  showBody(scene);
  showNotice(world ? "" : "The daemon has no worlds.");
}

/** @param {unknown} error */
function complain(error) {
  if (!(error instanceof Refusal)) {
    showNotice("The daemon is not answering. Trying again…");
  } else if (error.status === 401) {
    showNotice(token.get() ? "The daemon refused that token." : "");
    element("login").hidden = false;
    element("token").focus();
  } else if (error.status !== 404) { // Something was removed between two requests.
    showNotice(error.message);
  }
}

async function poll() {
  let wait = POLL_MS;
  try {
    if (!document.hidden && element("login").hidden) await refresh();
  } catch (error) {
    complain(error);
    [wait, slowPollAt] = [SLOW_POLL_MS, 0];
  }
  setTimeout(poll, wait);
}

function draw() {
  painter.paint(scene);
  requestAnimationFrame(draw);
}

element("fit").onclick = fit;
element("storey").onchange = () => (scene.storey = Number(field("storey").value));
element("world").onchange = () => {
  [scene, slowPollAt] = [new Scene(field("world").value), 0];
  history.replaceState(null, "", `?${new URLSearchParams({ world: scene.name })}`);
};
// Also at the press, since the list may be replaced before the release.
element("suspects").onclick = element("suspects").onpointerdown = ({ target }) => {
  const body = scene.bodies.get(Number(/** @type {Element} */ (target).closest("button")?.dataset.id));
  if (!body) return;
  choose(body.id);
  [camera.x, camera.y] = scene.plane.flat(body.position);
};
element("login").onsubmit = (event) => {
  event.preventDefault();
  token.set(field("token").value.trim());
  field("token").value = "";
  element("login").hidden = true;
};
showKey();
draw();
poll();
