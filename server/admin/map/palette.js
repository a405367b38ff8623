// The colours of what lies on the plan. The key lists them under these names, after the plan's own.

/** @type {Record<string, string>} */
export const COLOURS = {
  object: "#a8906f", open: "#8b93a1", sensor: "#19a3b8", water: "#4aa3f0", ladder: "#7a4fd6", launch: "#e0489f",
  flow: "#1fa88a", "one way": "#b5a11c", vehicle: "#e6b877", zone: "#8a5a12", claimed: "#d6185a", allowed: "#12924f",
};
export const BACKGROUND = "#f6f7f9";
export const INK = "#1b222c";
export const CHOSEN = "#ffd400";

const TINTS = ["#2f6fd0", "#eba90f", "#f07c12", "#ee4f1a", "#e3123f"];

/** Blue without a fault, amber after a hiccup, and red for a habit. @param {number} score */
export const tint = (score) => TINTS[score < 0.3 ? 0 : Math.min(4, 1 + Math.floor(score * 0.3))];
