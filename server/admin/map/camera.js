// Which part of the map the canvas shows, and the gestures that change it. Lengths are in metres.

/** Pixels that a press may wander and still be a click. */
const CLICK_SLACK = 4;
/** @type {Record<string, Vec>} right and down in pixels, and zoom */
const KEYS = {
  ArrowLeft: [-60, 0, 1], ArrowRight: [60, 0, 1], ArrowUp: [0, -60, 1], ArrowDown: [0, 60, 1],
  "+": [0, 0, 1.3], "=": [0, 0, 1.3], "-": [0, 0, 1 / 1.3],
};

export class Camera {
  x = 0;
  y = 0;
  /** Pixels to a metre. */
  scale = 10;
  /** It keeps the chosen body in the middle, until it is panned. */
  follows = false;

  /** @param {HTMLCanvasElement} canvas @param {(at: Vec) => void} onClick */
  constructor(canvas, onClick) {
    this.canvas = canvas;
    this.width = canvas.clientWidth;
    this.height = canvas.clientHeight;
    new ResizeObserver(() => ([this.width, this.height] = [canvas.clientWidth, canvas.clientHeight])).observe(canvas);
    let last = [0, 0];
    let wandered = 0;
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      [last, wandered] = [[event.clientX, event.clientY], 0];
    };
    canvas.onpointermove = (event) => {
      if (!event.isPrimary || !canvas.hasPointerCapture(event.pointerId)) return;
      const [dx, dy] = [last[0] - event.clientX, last[1] - event.clientY];
      last = [event.clientX, event.clientY];
      wandered += Math.hypot(dx, dy);
      if (wandered > CLICK_SLACK) this.pan(dx, dy);
    };
    canvas.onclick = (event) => wandered <= CLICK_SLACK && onClick(this.under(event));
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      const before = this.under(event);
      this.zoom(Math.exp(-event.deltaY / 500));
      const after = this.under(event);
      this.x += before[0] - after[0];
      this.y += before[1] - after[1];
    }, { passive: false });
    canvas.addEventListener("keydown", (event) => {
      if (!KEYS[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
      const [dx, dy, factor] = KEYS[event.key];
      if (factor === 1) this.pan(dx, dy);
      this.zoom(factor);
    });
  }

  /** @param {number} dx @param {number} dy in pixels */
  pan(dx, dy) {
    this.x += dx / this.scale;
    this.y += dy / this.scale;
    this.follows = false;
  }

  /** @param {number} factor */
  zoom(factor) {
    this.scale = Math.min(400, Math.max(1e-4, this.scale * factor));
  }

  /** @param {MouseEvent} event */
  under({ offsetX, offsetY }) {
    return [this.x + (offsetX - this.width / 2) / this.scale, this.y + (offsetY - this.height / 2) / this.scale];
  }

  /** @param {Vec} rectangle left, top, right and bottom */
  fit([left, top, right, bottom]) {
    [this.x, this.y] = [(left + right) / 2, (top + bottom) / 2];
    this.scale = Math.min(this.width / Math.max(right - left, 4), this.height / Math.max(bottom - top, 4));
    this.zoom(0.94);
    this.follows = false;
  }

  /** What it sees, that many times as wide: left, top, right and bottom. */
  rectangle(times = 1) {
    const [w, h] = [this.width, this.height].map((pixels) => times * pixels / 2 / this.scale);
    return [this.x - w, this.y - h, this.x + w, this.y + h];
  }
}
