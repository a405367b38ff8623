// A seeded proving ground: hills round a lake, with ramps, kerbs, rocks, walls and a cliff.
import { BoxGeometry, Euler, Matrix4, Quaternion, Triangle, Vector3 } from "three";

const HALF = 120, CELL = 4;

function hills(random) {
  const waves = [90, 55, 30, 17].map((length) => ({ length, heading: random.between(0, 7), phase: random.between(0, 7), size: length * random.between(0.01, 0.04) }));
  return (x, z) => {
    const swell = waves.reduce((sum, { length, heading, phase, size }) =>
      sum + size * Math.sin((2 * Math.PI * (x * Math.cos(heading) + z * Math.sin(heading))) / length + phase), 0);
    const plain = Math.min(Math.max((x + 30) / 40, 0), 1);
    const lake = 9 * Math.exp(-(((x - 50) / 45) ** 2 + ((z - 50) / 45) ** 2));
    return swell * plain - lake + (z < -90 ? 12 : 0);
  };
}

function solid(size, position, turn, shape = (corner) => corner) {
  const { index, attributes } = new BoxGeometry(...size);
  const matrix = new Matrix4().compose(new Vector3(...position), new Quaternion().setFromEuler(new Euler(...turn, "YXZ")), new Vector3(1, 1, 1));
  const corner = (i) => shape(new Vector3().fromBufferAttribute(attributes.position, index.getX(i))).applyMatrix4(matrix);
  return Array.from({ length: index.count / 3 }, (_, i) => new Triangle(corner(3 * i), corner(3 * i + 1), corner(3 * i + 2))).filter((face) => face.getArea() > 1e-6);
}

const THINGS = [
  function ramp({ between }, [x, y, z], yaw) {
    const length = between(2.5, 12), rise = length * between(0.1, 0.6);
    return solid([between(3, 9), rise, length], [x, y + rise / 2 - 0.05, z], [0, yaw, 0], (corner) => (corner.z < 0 ? corner.setY(-rise / 2) : corner));
  },
  function kerb({ between }, at, yaw) {
    return solid([between(8, 25), between(0.2, 0.6), between(0.3, 5)], at, [0, yaw, 0]);
  },
  function wall({ between }, at, yaw) {
    return solid([between(4, 20), between(1.5, 8), between(0.05, 3)], at, [0, yaw, 0]);
  },
  function rock({ between }, at, yaw) {
    return solid([between(0.5, 3), between(0.5, 2), between(0.5, 3)], at, [between(0, 1), yaw, between(0, 1)]);
  },
];

export function provingGround(random) {
  const height = hills(random), point = (x, z) => new Vector3(x, height(x, z), z), triangles = [];
  for (let x = -HALF; x < HALF; x += CELL)
    for (let z = -HALF; z < HALF; z += CELL)
      triangles.push(new Triangle(point(x, z), point(x, z + CELL), point(x + CELL, z)), new Triangle(point(x + CELL, z), point(x, z + CELL), point(x + CELL, z + CELL)));
  for (let i = 0; i < 160; i++)
    triangles.push(...THINGS[i % THINGS.length](random, point(random.between(-HALF, HALF), random.between(-HALF, HALF)).toArray(), random.between(0, 7)));
  for (let side = 0; side < 4; side++) {
    const yaw = (side * Math.PI) / 2;
    triangles.push(...solid([2 * HALF, 60, 4], [HALF * Math.sin(yaw), 0, HALF * Math.cos(yaw)], [0, yaw, 0]));
  }
  return triangles;
}
