// A level's triangles as a game would load them, through three.js and not through Footing.
import { readFileSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import { Triangle, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { OBJLoader } from "three/addons/loaders/OBJLoader.js";

const GLB_JSON_START = 20;

// Materials are dropped, since their images need a browser.
async function readGltf(path, json, binary) {
  const gltf = JSON.parse(new TextDecoder().decode(json));
  for (const mesh of gltf.meshes ?? []) for (const primitive of mesh.primitives) delete primitive.material;
  const loadBuffer = async (index) => {
    const { uri } = gltf.buffers[index];
    if (uri?.startsWith("data:")) return (await fetch(uri)).arrayBuffer();
    return Uint8Array.from(uri ? readFileSync(join(dirname(path), decodeURIComponent(uri))) : binary).buffer;
  };
  const loader = new GLTFLoader().register((parser) => {
    parser.loadBuffer = loadBuffer;
    return { name: "buffers from files" };
  });
  return (await loader.parseAsync(JSON.stringify(gltf), "")).scene;
}

const READERS = {
  ".obj": (path, bytes) => new OBJLoader().parse(new TextDecoder().decode(bytes)),
  ".gltf": readGltf,
  ".glb": (path, bytes) => {
    const end = GLB_JSON_START + bytes.readUInt32LE(12);
    return readGltf(path, bytes.subarray(GLB_JSON_START, end), bytes.subarray(end + 8));
  },
};

function trianglesOf({ geometry, matrixWorld }) {
  const { index, attributes: { position } } = geometry;
  const corner = (i) => new Vector3().fromBufferAttribute(position, index ? index.getX(i) : i).applyMatrix4(matrixWorld);
  const [b, c] = matrixWorld.determinant() < 0 ? [2, 1] : [1, 2];
  return Array.from({ length: (index ?? position).count / 3 }, (_, i) => new Triangle(corner(3 * i), corner(3 * i + b), corner(3 * i + c)));
}

export async function readTriangles(path) {
  const read = READERS[extname(path).toLowerCase()];
  if (!read) throw new Error(`${path}: the controllers read only ${Object.keys(READERS).join(", ")}`);
  const scene = await read(path, readFileSync(path));
  scene.updateMatrixWorld(true);
  const meshes = [];
  scene.traverse((node) => node.isMesh && meshes.push(node));
  const triangles = meshes.flatMap(trianglesOf).filter((triangle) => triangle.getArea() > 1e-9);
  if (triangles.length === 0) throw new Error(`${path} has no triangles`);
  return triangles;
}

/** Each corner once, as physics engines want it in order to find the inner edges. */
export function indexed(triangles) {
  const numbers = new Map();
  const vertices = [];
  const indices = triangles.flatMap(({ a, b, c }) => [a, b, c]).map(({ x, y, z }) => {
    const key = `${x} ${y} ${z}`;
    if (!numbers.has(key)) numbers.set(key, vertices.push(x, y, z) / 3 - 1);
    return numbers.get(key);
  });
  return { vertices: Float32Array.from(vertices), indices: Uint32Array.from(indices) };
}

export function objText(triangles) {
  const { vertices, indices } = indexed(triangles);
  const lines = (word, values) => Array.from({ length: values.length / 3 }, (_, i) => `${word} ${values.subarray(3 * i, 3 * i + 3).join(" ")}\n`);
  return [...lines("v", vertices), ...lines("f", indices.map((index) => index + 1))].join("");
}
