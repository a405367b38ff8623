// Which part of the map the canvas shows, and the gestures that change it.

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

  /** @param {HTMLCanvasElement} canvas @param {(at: Vec) => void} onClick */
  constructor(canvas, onClick) {
    this.canvas = canvas;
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
      this.pan(dx, dy);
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
    canvas.onkeydown = (event) => {
      const [dx, dy, factor] = KEYS[event.key] ?? [0, 0, 1];
      this.pan(dx, dy);
      this.zoom(factor);
    };
  }

  /** @param {number} dx @param {number} dy in pixels */
  pan(dx, dy) {
    this.x += dx / this.scale;
    this.y += dy / this.scale;
  }

  /** @param {number} factor */
  zoom(factor) {
    this.scale = Math.min(400, Math.max(1e-4, this.scale * factor));
  }

  /** @param {MouseEvent} event */
  under({ offsetX, offsetY }) {
    const { clientWidth, clientHeight } = this.canvas;
    return [this.x + (offsetX - clientWidth / 2) / this.scale, this.y + (offsetY - clientHeight / 2) / this.scale];
  }

  /** @param {Bounds} box */
  fit({ min, max }) {
    [this.x, this.y] = [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2];
    this.scale = Math.min(this.canvas.clientWidth / (max[0] - min[0]), this.canvas.clientHeight / (max[1] - min[1]));
    this.zoom(0.94);
  }

  /** @param {Bounds} box */
  sees({ min, max }) {
    const [w, h] = [this.canvas.clientWidth / 2 / this.scale, this.canvas.clientHeight / 2 / this.scale];
    return max[0] > this.x - w && min[0] < this.x + w && max[1] > this.y - h && min[1] < this.y + h;
  }

  /** Clears a context, and makes it draw in metres. @param {CanvasRenderingContext2D} pen */
  begin(pen) {
    const [width, height] = [this.canvas.clientWidth, this.canvas.clientHeight].map((v) => Math.max(1, Math.round(v * devicePixelRatio)));
    if (pen.canvas.width !== width || pen.canvas.height !== height) Object.assign(pen.canvas, { width, height });
    const k = this.scale * devicePixelRatio;
    pen.reset();
    pen.setTransform(k, 0, 0, k, width / 2 - this.x * k, height / 2 - this.y * k);
    pen.lineCap = pen.lineJoin = "round";
  }
}
