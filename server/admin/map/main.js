// The live map: ties the controls, the polling and the drawing together.
import { get, token } from "./api.js";
import { Camera } from "./camera.js";
import { element, field } from "./dom.js";
import { Dossier } from "./dossier.js";
import { Feed } from "./feed.js";
import { drawChosen, drawCorrections, drawCrowd, drawTrack } from "./figures.js";
import { Painter } from "./painter.js";
import { COLOURS, tint } from "./palette.js";
import { linkTo, showBodies, showHeader, showKey, showStatus, sortSoon } from "./panel.js";
import { Pen } from "./pen.js";
import { Player, STRETCH_SECONDS } from "./player.js";
import { metres } from "./scene.js";

const CLICK_REACH_PIXELS = 14;
/** Pixels to a metre, for a look at one body. */
const CLOSE_SCALE = 16;
const DRAWN_CORRECTIONS = 5;
/** The status must change even while no answer comes. */
const WATCHDOG_MS = 250;

const address = new URLSearchParams(location.search);
const camera = new Camera(/** @type {HTMLCanvasElement} */ (element("map")), chooseNear);
const pen = new Pen(camera);
const painter = new Painter(pen);
const player = new Player();
const actions = { Show: pin, Watch: watch };
let dossier = new Dossier(0, actions);
let storey = 0;
/** The world and the frame that the camera was last fitted to. */
let fitted = "";
/** @type {unknown[]} all that the canvas depends on */
let drawn = [];

const feed = new Feed(address.get("world") ?? "", {
  get chosen() { return dossier.id; },
  box: () => camera.rectangle(1.3).map((side) => Math.round(side * 100)).join(),
  spot: () => player.step?.position ?? dossier.pinned?.from,
  takePlan,
  update,
});

function fit() {
  if (feed.scene.plan) camera.fit(metres(feed.scene.plan.sheets[0].frame));
}

function follow() {
  camera.follows = true;
  camera.scale = Math.max(camera.scale, CLOSE_SCALE);
}

function takePlan() {
  const { name, plan } = feed.scene;
  if (!plan) return;
  showKey(plan);
  history.replaceState(null, "", linkTo(name, dossier.id));
  const [frame, { follows }] = [[name, plan.sheets[0].frame].join(), camera];
  if (frame === fitted) return;
  [fitted, storey] = [frame, 0];
  fit();
  camera.follows = follows;
}

/** @param {number} id 0 for none */
function choose(id) {
  player.close();
  dossier = new Dossier(id, actions);
  camera.follows = id !== 0;
  if (feed.scene.name) history.replaceState(null, "", linkTo(feed.scene.name, id));
  feed.wake();
}

/** The next sight of it also zooms in. @param {number} id */
function seek(id) {
  choose(id);
  dossier.isSought = true;
}

/** @param {string} text */
function search(text) {
  const id = Number(text.trim().replace(/^(body|vehicle)?\s*#?/i, ""));
  const isId = Number.isSafeInteger(id) && id !== 0;
  element("complaint").textContent = isId ? "" : `“${text}” is not an id. An id is a whole number.`;
  if (isId) seek(id);
}

/** Only on the storey that is shown. @param {Vec} at */
function chooseNear(at) {
  const { scene } = feed;
  if (player.subject) return;
  let [nearest, reach] = [0, CLICK_REACH_PIXELS / camera.scale];
  for (const mover of [...scene.bodies.values(), ...scene.vehicles.values()]) {
    const [x, y] = scene.place(mover);
    const gap = Math.hypot(x - at[0], y - at[1]) - ("radius" in mover ? mover.radius : 0);
    if (mover.storey === storey && gap < reach && !("site" in mover && mover.site.car)) [nearest, reach] = [mover.id, gap];
  }
  if (nearest) choose(nearest);
}

/** @param {Correction} correction */
function pin(correction) {
  player.close();
  dossier.pinned = correction;
  follow();
}

/** @param {Correction} [correction] without one, the last seconds */
function watch(correction) {
  const fromMs = correction ? Date.parse(correction.time) - 750 * STRETCH_SECONDS : NaN;
  player.open({ path: feed.scene.path, id: dossier.id, corrections: dossier.history, fromMs }, correction?.seq);
  follow();
  element("play").focus();
}

function goLive() {
  player.close();
  dossier.pinned = null;
  follow();
}

/** @param {number} number */
function showStorey(number) {
  [storey, camera.follows] = [number, false];
  update();
}

function update() {
  const status = feed.status();
  const isLive = !status.text;
  showStatus(status, !!player.subject);
  showHeader(feed, storey, isLive);
  showBodies(feed.scene, dossier.id, isLive);
  dossier.show(isLive);
  element("follow").setAttribute("aria-pressed", String(camera.follows && !feed.viewer.spot()));
  if (element("login").hidden !== feed.needsToken) return;
  element("login").hidden = !feed.needsToken;
  element("token").focus();
}

function keepUp() {
  const { scene } = feed;
  const [spot, mover] = [feed.viewer.spot(), player.subject ? undefined : scene.mover(dossier.id)];
  if (mover && dossier.isSought) follow();
  dossier.isSought &&= !mover;
  if (!camera.follows || !scene.plan) return;
  if (spot) [[camera.x, camera.y], storey] = [scene.flat(spot), scene.storeyAt];
  else if (mover) [[camera.x, camera.y], storey] = [scene.place(mover), mover.storey];
}

function drawFigures() {
  const { scene } = feed;
  const [mover, { step }] = [scene.mover(dossier.id), player];
  if (step) {
    drawTrack(pen, scene, player.steps, player.now);
    drawChosen(pen, scene.flat(step.position), dossier.name, COLOURS.allowed);
  } else if (!player.subject) {
    drawCrowd(pen, scene, storey);
    drawCorrections(pen, scene, dossier.pinned ? [dossier.pinned] : dossier.own.slice(0, DRAWN_CORRECTIONS));
    if (mover)
      pen.within(null, mover.storey === storey ? 1 : 0.5, () =>
        drawChosen(pen, scene.place(mover), dossier.name, tint(mover.score), scene.bodies.get(mover.id)?.radius));
  }
}

function draw() {
  requestAnimationFrame(draw);
  const { scene } = feed;
  keepUp();
  const state = [camera.x, camera.y, camera.scale, camera.width, camera.height, devicePixelRatio, storey, scene.plan, scene.objects,
    scene.bodies, scene.progress(), painter.tiles?.arrivals, dossier.history, dossier.pinned, player.subject, player.step];
  if (state.every((value, i) => value === drawn[i])) return;
  drawn = state;
  pen.clear();
  painter.paint(scene, storey, !player.subject);
  if (scene.plan) drawFigures();
  camera.canvas.setAttribute("aria-busy", String(!scene.objects || painter.tiles?.wanted.size !== 0));
}

element("fit").onclick = fit;
element("storey").onchange = () => showStorey(Number(field("storey").value));
element("order").onchange = () => {
  sortSoon();
  feed.wake();
};
element("world").onchange = () => {
  feed.open(field("world").value);
  choose(0);
};
element("search").onsubmit = (event) => {
  event.preventDefault();
  search(field("wanted").value);
};
element("suspects").onclick = (event) => {
  const link = /** @type {Element} */ (event.target).closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  seek(Number(link.dataset.id));
};
element("follow").onclick = element("leave").onclick = goLive;
element("watch").onclick = () => watch();
element("close").onclick = () => choose(0);
element("login").onsubmit = (event) => {
  event.preventDefault();
  token.set(field("token").value.trim());
  field("token").value = "";
  feed.needsToken = false;
  feed.wake();
  update();
};
camera.canvas.addEventListener("keydown", ({ key }) => {
  const storeys = feed.scene.storeys();
  const next = { PageUp: storeys.filter((number) => number > storey).at(-1), PageDown: storeys.find((number) => number < storey) }[key];
  if (next !== undefined) showStorey(next);
});
document.onkeydown = (event) => {
  if (event.key === "Escape") (player.subject || dossier.pinned ? goLive : () => choose(0))();
  if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  field("wanted").focus();
};
document.onvisibilitychange = () => feed.wake();

if (address.get("body")) search(address.get("body") ?? "");
feed.start();
feed.repeat(500, (scene) => scene.name && dossier.id && dossier.poll(scene.path));
feed.repeat(2000, async (scene) => {
  if (scene.plan && field("order").value === "time") scene.latest = (await get(`${scene.path}/corrections`)).corrections;
});
setInterval(update, WATCHDOG_MS);
draw();
