// Draws on the canvas in metres, with widths and letters in pixels.
import { BACKGROUND } from "./palette.js";

/** @param {Vec[]} points */
export function line(points) {
  const path = new Path2D();
  for (const [x, y] of points) path.lineTo(x, y);
  return path;
}

/** @param {Vec[]} lists each of centimetres, right and down in turn */
export function polygons(lists) {
  const path = new Path2D();
  for (const list of lists) {
    path.moveTo(list[0] / 100, list[1] / 100);
    for (let i = 2; i < list.length; i += 2) path.lineTo(list[i] / 100, list[i + 1] / 100);
    path.closePath();
  }
  return path;
}

/** @param {Vec} centre @param {number} radius */
export function disc([x, y], radius, path = new Path2D()) {
  path.moveTo(x + radius, y);
  path.arc(x, y, radius, 0, 2 * Math.PI);
  return path;
}

export class Pen {
  /** Metres to a pixel. */
  pixel = 1;

  /** @param {import("./camera.js").Camera} camera */
  constructor(camera) {
    this.camera = camera;
    this.context = /** @type {CanvasRenderingContext2D} */ (camera.canvas.getContext("2d", { alpha: false }));
  }

  clear() {
    const { context, camera: { canvas, x, y, scale } } = this;
    const [width, height] = [this.camera.width, this.camera.height].map((v) => Math.max(1, Math.round(v * devicePixelRatio)));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const k = scale * devicePixelRatio;
    context.resetTransform();
    context.fillStyle = BACKGROUND;
    context.fillRect(0, 0, width, height);
    context.setTransform(k, 0, 0, k, width / 2 - x * k, height / 2 - y * k);
    context.lineCap = context.lineJoin = "round";
    this.pixel = 1 / scale;
  }

  /** @param {DOMMatrix | null} matrix @param {number} opacity @param {() => void} draw */
  within(matrix, opacity, draw) {
    this.context.save();
    if (matrix) this.context.transform(matrix.a, matrix.b, matrix.c, matrix.d, matrix.e, matrix.f);
    this.context.globalAlpha *= opacity;
    draw();
    this.context.restore();
  }

  /** @param {Path2D} path @param {string} colour */
  fill(path, colour) {
    this.context.fillStyle = colour;
    this.context.fill(path);
  }

  /** @param {Path2D} path @param {string} colour @param {number} width @param {number[]} dashes */
  stroke(path, colour, width, dashes = []) {
    Object.assign(this.context, { strokeStyle: colour, lineWidth: width * this.pixel });
    this.context.setLineDash(dashes.map((dash) => dash * this.pixel));
    this.context.stroke(path);
  }

  /** Writes text, unless it is wider than `room` metres. @param {string} text @param {Vec} at @param {string} colour */
  label(text, [x, y], colour, room = Infinity) {
    const { context, pixel } = this;
    if (room < 20 * pixel) return;
    context.save();
    context.transform(pixel, 0, 0, pixel, x, y);
    context.setLineDash([]);
    Object.assign(context, { font: "600 11px system-ui, sans-serif", textAlign: "center", fillStyle: colour, strokeStyle: "#fffd", lineWidth: 3 });
    if (context.measureText(text).width < room / pixel) {
      context.strokeText(text, 0, 4);
      context.fillText(text, 0, 4);
    }
    context.restore();
  }
}
