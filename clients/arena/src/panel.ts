/** The page's controls, and what it says of verdicts and scores. */

import type { Correction } from "footing";
import type { Input } from "./player.js";
import { MAX_LATENCY_MS } from "./rules.js";

const STRIP_LENGTH = 90;
const LOG_LENGTH = 5;
const VERDICTS = ["accepted", "wall", "envelope", "too fast", "too high", "stale", "invalid", "no body"];
const RULES: Record<string, string> = {
  wall: "went # m into a wall",
  floor: "went # m under a floor",
  envelope: "went # m into an object",
  speed: "ran # m further than your speed allows",
  time: "ran # m further than the clock allows",
  fall: "fell # m further than gravity allows",
  height: "were # m higher than a jump could take you",
  air_time: "stayed # s too long in the air",
};

const element = (id: string): HTMLInputElement => document.getElementById(id) as HTMLInputElement;
const made = (tag: string, properties: Partial<HTMLElement>): HTMLElement => Object.assign(document.createElement(tag), properties);
const count = (id: string): void => void (element(id).value = String(Number(element(id).value) + 1));

export const latencyMs = (): number => element("latency").valueAsNumber;
export const hacks = (): Input["hacks"] => ({ speed: element("speed").checked, fly: element("fly").checked, wall: element("wall").checked });

element("latency").max = String(MAX_LATENCY_MS);
element("latency").oninput = () => (element("latency-shown").value = `${latencyMs()} ms`);
addEventListener("keydown", ({ key, repeat }) => repeat || document.querySelector<HTMLElement>(`[data-key="${CSS.escape(key)}"]`)?.click());

export function showVerdict(verdict: number): void {
  const strip = element("strip");
  strip.append(made("i", { className: verdict === 0 ? "accepted" : verdict === 5 ? "stale" : "refused", title: VERDICTS[verdict] }));
  if (strip.children.length > STRIP_LENGTH) strip.firstChild?.remove();
  if (verdict === 0) count("accepted");
}

export function showCorrection({ rule, excess, verdict }: Correction): void {
  const line = made("li", { textContent: ` You ${(RULES[rule] ?? `broke the rule "${rule}" by #`).replace("#", excess.toFixed(2))}.` });
  line.prepend(made("b", { textContent: VERDICTS[verdict] }));
  element("log").prepend(line);
  element("log").children[LOG_LENGTH]?.remove();
  count("corrected");
}

export function showScores(scores: { name: string; score: number }[]): void {
  const lines = scores.sort((a, b) => b.score - a.score).map(({ name, score }) => made("li", { textContent: `${name}: ${score}` }));
  element("scores").replaceChildren(...lines);
}

export function showNotice(text: string): void {
  element("notice").textContent = text;
}
