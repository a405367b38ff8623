// A walled yard of what trips controllers up: stairs, ramps, steep faces, trims, beams, ledges and
// bumpy ground, with sizes from the seed. Every solid is closed, and faces outward.
import { Triangle, Vector3 } from "three";

const PLOT = 9;
const PLOTS_ACROSS = 4;
const SIDE = PLOT * PLOTS_ACROSS;
const WALL_HEIGHT = 9;
/** Solids start below the floor, as a level designer sinks them. */
const SUNK = -0.2;

const tangent = (degrees) => Math.tan((degrees * Math.PI) / 180);

/** The faces of a convex outline of `[x, y]`, anticlockwise, drawn out from `near` to `far` in z. */
export function prism(outline, near, far) {
  const at = (z) => outline.map(([x, y]) => [x, y, z]);
  const [back, front] = [at(near), at(far)];
  const sides = outline.map((_, i) => [back[i], back[(i + 1) % back.length], front[(i + 1) % back.length], front[i]]);
  return [front, [...back].reverse(), ...sides];
}

export const box = ([left, right], [bottom, top], [near, far]) => prism([[left, bottom], [right, bottom], [right, top], [left, top]], near, far);

function stairs(random) {
  const rise = random.between(0.14, 0.38), tread = random.between(0.25, 0.5), count = Math.floor(3.5 / tread);
  const step = (i) => box([i * tread - 3, i + 1 < count ? (i + 1) * tread - 3 : 2.5], [SUNK, (i + 1) * rise], [-1.5, 1.5]);
  return Array.from({ length: count }, (_, i) => step(i)).flat();
}

function ramp(random) {
  const top = 3.5 * tangent(random.between(15, 44));
  return prism([[-3, SUNK], [2.5, SUNK], [2.5, top], [0.5, top], [-3, 0]], -1.5, 1.5);
}

function steepFaces(random) {
  const top = random.between(2.5, 6);
  const foot = () => 0.4 + Math.min(top / tangent(random.between(47, 88)), 3);
  const [left, right] = [-foot(), foot()];
  return prism([[left, 0], [right, 0], [0.4, top], [-0.4, top]], -2.5, 2.5);
}

function trimmedWall(random) {
  const trim = (bottom, top, depth) => box([-0.2 - depth, 0.2 + depth], [bottom, top], [-3 - depth, 3 + depth]);
  const rail = random.between(0.8, 1.6);
  return [
    ...box([-0.2, 0.2], [SUNK, 5], [-3, 3]),
    ...trim(SUNK, random.between(0.1, 0.45), random.between(0.02, 0.12)),
    ...trim(rail, rail + 0.1, random.between(0.02, 0.12)),
  ];
}

function beams(random) {
  const beam = (x) => {
    const under = random.between(1.6, 2.9);
    return [
      ...box([x - 0.15, x + 0.15], [under, under + 0.3], [-2.5, 2.5]),
      ...[-2.2, 2.2].flatMap((z) => box([x - 0.1, x + 0.1], [SUNK, under], [z - 0.1, z + 0.1])),
    ];
  };
  return [-2.2, 0, 2.2].flatMap(beam);
}

function ledges(random) {
  const block = (x, z) => box([x, x + random.between(1, 2.2)], [SUNK, random.between(0.1, 2.2)], [z, z + random.between(1, 2.2)]);
  return [-3, -1, 1].flatMap((x) => [-3, -1, 1].flatMap((z) => (random.chance(0.7) ? block(x, z) : [])));
}

function bumps(random) {
  const cells = 7, most = random.between(0.4, 1.6);
  const heights = Array.from({ length: cells + 1 }, (_, i) =>
    Array.from({ length: cells + 1 }, (_, j) => (i % cells && j % cells ? random.between(0.02, most) : SUNK)));
  const corner = (i, j) => [i - cells / 2, heights[i][j], j - cells / 2];
  return Array.from({ length: cells * cells }, (_, n) => [n % cells, Math.floor(n / cells)]).flatMap(([i, j]) => [
    [corner(i, j), corner(i, j + 1), corner(i + 1, j + 1)],
    [corner(i, j), corner(i + 1, j + 1), corner(i + 1, j)],
  ]);
}

function hut(random) {
  const door = random.between(0.45, 0.8), eaves = random.between(2.1, 2.6), ridge = eaves + 2.6 * tangent(random.between(20, 60));
  return [
    ...box([-2.2, -2], [SUNK, eaves], [-2, 2]),
    ...box([2, 2.2], [SUNK, eaves], [-2, 2]),
    ...[-2.2, 2].flatMap((z) => [[-2.2, -door], [door, 2.2]].flatMap((span) => box(span, [SUNK, eaves], [z, z + 0.2]))),
    ...prism([[-2.6, eaves], [2.6, eaves], [0, ridge]], -2.4, 2.4),
  ];
}

const FEATURES = [stairs, ramp, steepFaces, trimmedWall, beams, ledges, bumps, hut];

function plot(number, random) {
  const [x0, z0] = [number % PLOTS_ACROSS, Math.floor(number / PLOTS_ACROSS)].map((i) => (i + 0.5) * PLOT);
  const yaw = random.chance(0.5) ? random.between(0, 2 * Math.PI) : 0;
  const place = ([x, y, z]) => [x0 + x * Math.cos(yaw) + z * Math.sin(yaw), y, z0 + z * Math.cos(yaw) - x * Math.sin(yaw)];
  return FEATURES[(number * 3 + Math.floor(number / FEATURES.length)) % FEATURES.length](random).map((face) => face.map(place));
}

function yard() {
  const whole = [-1, SIDE + 1], ends = [[-1, 0], [SIDE, SIDE + 1]];
  return [
    ...box([0, SIDE], [-1, 0], [0, SIDE]),
    ...ends.flatMap((end) => [...box(end, [-1, WALL_HEIGHT], whole), ...box([0, SIDE], [-1, WALL_HEIGHT], end)]),
  ];
}

export function trianglesOf(faces) {
  const polygons = faces.map((face) => face.map((corner) => new Vector3(...corner.map(Math.fround))));
  return polygons.flatMap((corners) => corners.slice(2).map((corner, i) => new Triangle(corners[0], corners[i + 1], corner)));
}

export const playground = (random) => trianglesOf([...yard(), ...Array.from({ length: PLOTS_ACROSS ** 2 }, (_, number) => plot(number, random)).flat()]);
