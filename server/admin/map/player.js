// Plays a stretch of one body's rows from the world's recordings.
import { get, Refusal } from "./api.js";
import { element, field, show, spellTime } from "./dom.js";

export const STRETCH_SECONDS = 20;
/** Rows are played as far apart as they came, within these milliseconds. */
const PACE = [20, 1000];
/** By the number of the verdict. */
const VERDICTS = ["Accepted.", "Refused: the level was in the way.", "Refused: an object or a body was in the way.", "Refused: too fast.",
  "Refused: too high.", "Stale, and ignored.", "Invalid, and ignored."];

/** @param {Track} track @param {Correction[]} corrections @returns {Step[]} */
function stepsOf({ rows, events }, corrections) {
  return rows.flatMap((row, i) => {
    const ms = Date.parse(row.time);
    const told = corrections.find(({ seq, verdict, time }) => seq === row.seq && verdict === row.verdict && Math.abs(Date.parse(time) - ms) < 1000);
    const calls = events.filter(({ before_row }) => before_row === i);
    if (!row.position) return [];
    // A rider's claim is local to where its vehicle was then, which only its correction knows.
    const claimed = told?.claimed ?? (row.parent ? null : row.claimed) ?? row.position;
    const text = [...calls.map((call) => `The game called ${call.type} ${call.arguments}.`), told?.explanation ?? VERDICTS[row.verdict]].join(" ");
    const isRefused = row.method !== "walk" && row.verdict > 0 && row.verdict < 5;
    const jumps = calls.some(({ type }) => /spawn|teleport|import/.test(type));
    return [{ ms, time: row.time, seq: row.seq, position: row.position, claimed, isRefused, jumps, text }];
  });
}

export class Player {
  /** @type {Step[]} */ steps = [];
  /** @type {{path: string, id: number, corrections: Correction[], fromMs: number} | null} what is being watched */
  subject = null;
  now = 0;
  timer = 0;
  note = "";

  constructor() {
    element("play").onclick = () => (this.timer ? this.pause() : this.play());
    element("slider").oninput = () => {
      this.now = field("slider").valueAsNumber;
      this.pause();
    };
    element("from").onchange = () => this.move(field("from").valueAsNumber);
    element("earlier").onclick = () => this.move((this.subject?.fromMs ?? 0) - 1000 * STRETCH_SECONDS);
    element("later").onclick = () => this.move((this.subject?.fromMs ?? 0) + 1000 * STRETCH_SECONDS);
  }

  /** @returns {Step | undefined} */
  get step() {
    return this.steps[this.now];
  }

  /** @param {number} fromMs */
  move(fromMs) {
    if (this.subject && fromMs >= 0) this.open({ ...this.subject, fromMs });
  }

  /** @param {Player["subject"] & object} subject whose `fromMs` is NaN for the last seconds on the daemon's clock
   * @param {number} [seq] of the row to stop at */
  async open(subject, seq) {
    Object.assign(this, { subject, steps: [], now: 0, note: "Reading the recording…" });
    this.pause();
    let steps = /** @type {Step[]} */ ([]);
    let note = `The recordings have no rows of ${subject.id} in these ${STRETCH_SECONDS} s.`;
    try {
      const from = isNaN(subject.fromMs) ? undefined : new Date(subject.fromMs).toISOString();
      steps = stepsOf(await get(`${subject.path}/track`, { id: subject.id, from, seconds: STRETCH_SECONDS }), subject.corrections);
    } catch (error) {
      note = error instanceof Refusal ? `There is nothing to watch: ${error.message}` : "The daemon is not answering.";
    }
    if (subject !== this.subject) return;
    if (isNaN(subject.fromMs)) subject.fromMs = steps[0]?.ms ?? Date.now() - 1000 * STRETCH_SECONDS;
    if (document.activeElement !== field("from")) field("from").valueAsNumber = Math.floor(subject.fromMs / 1000) * 1000;
    Object.assign(this, { steps, note, now: Math.max(0, steps.findIndex((step) => step.seq === seq && step.isRefused)) });
    this.show();
  }

  close() {
    Object.assign(this, { subject: null, steps: [] });
    this.pause();
  }

  play() {
    if (this.now >= this.steps.length - 1) this.now = 0;
    this.wait();
  }

  wait() {
    const next = this.steps[this.now + 1];
    this.timer = next ? setTimeout(() => {
      this.now++;
      this.wait();
    }, Math.max(PACE[0], Math.min(PACE[1], next.ms - this.steps[this.now].ms))) : 0;
    this.show();
  }

  pause() {
    clearTimeout(this.timer);
    this.timer = 0;
    this.show();
  }

  show() {
    const { step, steps } = this;
    element("player").hidden = !this.subject;
    show(element("play"), this.timer ? "Pause" : "Play");
    Object.assign(field("slider"), { max: Math.max(0, steps.length - 1), value: this.now });
    show(element("row"), step ? `${spellTime(step.time)}, row ${step.seq}. ${step.text}` : this.note);
  }
}
