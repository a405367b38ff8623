// The pictures of the plan, which the daemon paints. They are fetched as they come into sight.
import { request } from "./api.js";
import { metres } from "./scene.js";

const SIDE = 512;
const MOST_ZOOM = 22;
/** A browser opens six connections, and the polls need the rest. */
const MOST_FETCHING = 2;
const MOST_KEPT = 120;
const RETRY_MS = 1000;

export class Tiles {
  /** @type {Map<string, ImageBitmap>} the longest unused first */ kept = new Map();
  /** @type {Map<string, Query>} what the last picture lacked */ wanted = new Map();
  /** @type {Set<string>} */ fetching = new Set();
  /** @type {Set<string>} in the last picture */ used = new Set();
  arrivals = 0;

  /** @param {string} path of the world @param {Plan} plan */
  constructor(path, plan) {
    this.path = path;
    this.plan = plan;
  }

  /** @param {Query} tile @param {boolean} isWanted */
  find(tile, isWanted) {
    const key = Object.values(tile).join();
    const image = this.kept.get(key);
    if (image) {
      this.kept.delete(key);
      this.kept.set(key, image);
      this.used.add(key);
    } else if (isWanted) {
      this.wanted.set(key, tile);
    }
    return image;
  }

  /** Draws what is in sight of one storey, in the sheet's own coordinates.
   * @param {CanvasRenderingContext2D} context @param {number} sheet @param {number} storey */
  draw(context, sheet, storey) {
    const [left, top, right, bottom] = metres(this.plan.sheets[sheet].bounds).map((v, i) => v + (i < 2 ? -1 : 1));
    const matrix = context.getTransform();
    const pixel = 1 / Math.hypot(matrix.a, matrix.b);
    const whole = Math.ceil(Math.log2(Math.max(right - left, bottom - top)));
    const zoom = Math.max(0, Math.min(MOST_ZOOM, whole + 1, Math.round(Math.log2(SIDE * pixel))));
    const side = 2 ** zoom;
    const { width, height } = context.canvas;
    matrix.invertSelf();
    const corners = [[0, 0], [width, 0], [0, height], [width, height]].map(([x, y]) => matrix.transformPoint({ x, y }));
    /** @param {Vec} seen @param {number} least @param {number} most */
    const range = (seen, least, most) =>
      [Math.max(least, Math.min(...seen)), Math.min(most, Math.max(...seen))].map((v) => (v - least) / side);
    const [columns, rows] = [range(corners.map(({ x }) => x), left, right), range(corners.map(({ y }) => y), top, bottom)];
    for (let y = Math.floor(rows[0]); y < rows[1]; y++)
      for (let x = Math.floor(columns[0]); x < columns[1]; x++)
        // Until it comes, a part of a coarser one stands in.
        for (let up = 0; up < 5; up++) {
          const image = this.find({ sheet, storey, zoom: zoom + up, x: x >> up, y: y >> up }, up === 0);
          if (!image) continue;
          const [part, parts] = [SIDE >> up, 1 << up];
          // A pixel larger, so that no seam shows.
          context.drawImage(image, (x % parts) * part, (y % parts) * part, part, part, left + x * side, top + y * side, side + pixel, side + pixel);
          break;
        }
  }

  begin() {
    this.wanted.clear();
    this.used.clear();
  }

  /** Fetches what the picture lacked, and drops what is long unused. */
  end() {
    for (const [key, tile] of this.wanted)
      if (this.fetching.size < MOST_FETCHING && !this.fetching.has(key)) this.fetch(key, tile);
    for (const [key, image] of this.kept) {
      if (this.kept.size <= MOST_KEPT || this.used.has(key)) break;
      image.close();
      this.kept.delete(key);
    }
  }

  /** @param {string} key @param {Query} tile */
  async fetch(key, tile) {
    this.fetching.add(key);
    try {
      const response = await request(`${this.path}/map/tile`, { plan: this.plan.plan, ...tile });
      this.kept.set(key, await createImageBitmap(await response.blob()));
    } catch {
      // The polls fail too, and say why.
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    this.fetching.delete(key);
    this.arrivals++;
  }
}
