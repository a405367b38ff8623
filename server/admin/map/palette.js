// The map's colours. The key lists them under these names.

export const COLOURS = {
  ground: "#e2ecd5", "low ground": "#cfe0e3", room: "#fbf3e2", walkway: "#d9cbf2", zone: "#8a5a12",
  wall: "#1b222c", ledge: "#e07b1a", portal: "#1668dc", vehicle: "#e6c79c",
  object: "#a8906f", sensor: "#19a3b8", claimed: "#d6185a", allowed: "#12924f",
};
export const BACKGROUND = "#eef1f5";

/** Blue without a fault, amber after a hiccup, and red for a habit. @param {number} violation */
export function tint(violation) {
  return violation < 0.3 ? "#2f6fd0" : `hsl(${42 - 56 * Math.min(1, violation / 10)} 88% 49%)`;
}
