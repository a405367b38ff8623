// How the wire's coordinates lie on the map.

/** @param {Vec} a @param {Vec} b */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @param {Vec} a @param {Vec} b */
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** A point of something that has a pose. @param {Vec} point @returns {Vec} */
export function posed(point, position = [0, 0, 0], rotation = [0, 0, 0, 1]) {
  const once = cross(rotation, point);
  const twice = cross(rotation, once);
  return point.map((value, i) => position[i] + value + 2 * (rotation[3] * once[i] + twice[i]));
}

export class Plane {
  /** A floor's chains always wind the same way, unless the wire is mirrored.
   * @param {Vec} up @param {Surface[]} floors */
  constructor(up, floors) {
    let winding = 0;
    for (const floor of floors)
      for (const { from, to } of floor.chains.flat()) winding += dot(up, cross(from, to));
    const first = up[0] ? [0, 1, 0] : [1, 0, 0];
    this.up = up;
    this.down = cross(first, up);
    this.right = winding < 0 ? first.map((value) => -value) : first;
  }

  /** @param {Vec} point @returns {[right: number, down: number]} */
  flat(point) {
    return [dot(point, this.right), dot(point, this.down)];
  }

  /** @param {Vec} point */
  height(point) {
    return dot(point, this.up);
  }

  /** @param {Vec} pair the two horizontal coordinates, in order */
  flatPair(pair) {
    const point = [...pair];
    point.splice(this.up.findIndex(Boolean), 0, 0);
    return this.flat(point);
  }

  /** @param {Bounds} bounds @returns {Bounds} as right, down and height */
  box({ min, max }) {
    const [a, b] = [min, max].map((corner) => [...this.flat(corner), this.height(corner)]);
    return { min: a.map((v, i) => Math.min(v, b[i])), max: a.map((v, i) => Math.max(v, b[i])) };
  }
}
