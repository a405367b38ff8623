/** Draws the game with three.js. The level is drawn from the triangles that Footing collides with. */

import type { Id, Placement, Vector } from "footing";
import type { World } from "footing/wasm";
import * as THREE from "three";

const SKY = 0xbcd7ee;
const COLOURS = { ground: 0x8fb573, wall: 0xf3e3c3, floor: 0xc4714a, own: 0x2f6fd0, other: 0xf2f2f2, orb: 0xffc400, refused: 0xe5322d };
const EYE = 1.6;
const MARK_MS = 8000;
const CAPSULE = new THREE.CapsuleGeometry(0.4, 1, 6, 16).translate(0, 0.9, 0);
const ORB = new THREE.IcosahedronGeometry(0.4).translate(0, 1, 0);
/** Squares of a metre, by which a player sees how fast it goes. */
const CHECKS = new THREE.DataTexture(new Uint8Array([255, 245, 245, 255].flatMap((grey) => [grey, grey, grey, 255])), 2, 2);
Object.assign(CHECKS, { wrapS: THREE.RepeatWrapping, wrapT: THREE.RepeatWrapping, needsUpdate: true }).repeat.setScalar(0.5);

const paint = (color: number, more: THREE.MeshLambertMaterialParameters = {}): THREE.Material => new THREE.MeshLambertMaterial({ color, ...more });
const ORB_PAINT = paint(COLOURS.orb, { emissive: 0x805500, flatShading: true });
const MARK_PAINT = paint(COLOURS.refused, { transparent: true, opacity: 0.3, depthTest: false });

export class Scene {
  readonly #renderer: THREE.WebGLRenderer;
  readonly #scene = new THREE.Scene();
  readonly #camera = new THREE.PerspectiveCamera(60, 1, 0.1, 1000);
  readonly #sun = new THREE.DirectionalLight(0xfff4e0, 2);
  readonly #things = new Map<Id, { mesh: THREE.Mesh; goal: THREE.Vector3 }>();
  readonly #orbs = new THREE.Group();
  readonly #up: THREE.Vector3;
  /** From three.js's axes, in which Y is up, to the level's. */
  readonly #upright: THREE.Quaternion;
  readonly #own: THREE.Mesh;

  constructor(
    canvas: HTMLCanvasElement,
    private readonly world: World,
    up: Vector,
    private readonly ownId: Id,
  ) {
    this.#renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    this.#renderer.shadowMap.enabled = this.#sun.castShadow = true;
    this.#up = this.#camera.up.set(...up);
    this.#upright = new THREE.Quaternion().setFromUnitVectors(new THREE.Vector3(0, 1, 0), this.#up);
    this.#own = this.#standing(CAPSULE, paint(COLOURS.own), [0, 0, 0]);
    const sky = new THREE.HemisphereLight(0xffffff, 0xc8c0b0, 1.4);
    sky.position.copy(this.#up);
    Object.assign(this.#sun.shadow.camera, { left: -40, right: 40, top: 40, bottom: -40, far: 200 });
    Object.assign(this.#sun.shadow, { bias: -0.0005, normalBias: 0.04, mapSize: new THREE.Vector2(2048, 2048) });
    this.#sun.target = this.#own;
    this.#scene.background = new THREE.Color(SKY);
    this.#scene.fog = new THREE.Fog(SKY, 60, 300);
    this.#scene.add(sky, this.#sun, this.#solid(0), this.#own, this.#orbs);
  }

  /** Others glide towards where Footing last had them. The player's own row is a ghost, which trails it by the latency. */
  place({ id, position, rotation }: Placement): void {
    let thing = this.#things.get(id);
    if (!thing) {
      const skin = id === this.ownId ? paint(COLOURS.own, { transparent: true, opacity: 0.25 }) : paint(COLOURS.other);
      thing = { mesh: rotation ? this.#solid(id) : this.#standing(CAPSULE, skin, position), goal: new THREE.Vector3() };
      this.#things.set(id, thing);
      this.#scene.add(thing.mesh);
      thing.mesh.position.set(...position);
    }
    thing.goal.set(...position);
    if (rotation) thing.mesh.quaternion.set(...rotation);
  }

  remove(id: Id): void {
    this.#things.get(id)?.mesh.removeFromParent();
    this.#things.delete(id);
  }

  showOrbs(orbs: Vector[]): void {
    this.#orbs.clear().add(...orbs.map((position) => this.#standing(ORB, ORB_PAINT, position)));
  }

  /** Leaves a red ghost where a refused claim wanted to be. It shows through walls. */
  markRefusal(claimed: Vector): void {
    const mark = this.#standing(CAPSULE, MARK_PAINT, claimed);
    this.#scene.add(mark);
    setTimeout(() => mark.removeFromParent(), MARK_MS);
  }

  /** The camera is `boom` from the player's eyes, or nearer where something is in the way. */
  draw(feet: Vector, boom: Vector, seconds: number): void {
    for (const { mesh, goal } of this.#things.values()) mesh.position.lerp(goal, 1 - Math.exp(-15 * seconds));
    for (const orb of this.#orbs.children) orb.rotateY(2 * seconds);
    const eye = this.#own.position.set(...feet).clone().addScaledVector(this.#up, EYE);
    const far = new THREE.Vector3(...boom);
    const hit = this.world.raycast({ from: eye.toArray(), to: far.clone().add(eye).toArray(), radius: 0.2, mask: 0 });
    this.#camera.position.copy(eye).add(hit.hit ? far.setLength(Math.max(hit.distance, 0.01)) : far);
    this.#camera.lookAt(eye);
    this.#sun.position.set(-30, 55, 35).applyQuaternion(this.#upright).add(eye);
    if (this.#renderer.domElement.width !== innerWidth || this.#renderer.domElement.height !== innerHeight) {
      this.#renderer.setSize(innerWidth, innerHeight);
      this.#camera.aspect = innerWidth / innerHeight;
      this.#camera.updateProjectionMatrix();
    }
    this.#renderer.render(this.#scene, this.#camera);
  }

  #standing(geometry: THREE.BufferGeometry, material: THREE.Material, feet: Vector): THREE.Mesh {
    const mesh = new THREE.Mesh(geometry, material);
    mesh.position.set(...feet);
    mesh.quaternion.copy(this.#upright);
    mesh.castShadow = !material.transparent;
    return mesh;
  }

  /** The level, whose id is 0, or a building, an object or an elevator. */
  #solid(id: Id): THREE.Mesh {
    const geometry = new THREE.BufferGeometry().setAttribute("position", new THREE.BufferAttribute(this.world.triangles(id), 3));
    geometry.computeVertexNormals();
    const [corners, normals] = [geometry.getAttribute("position"), geometry.getAttribute("normal")];
    const [colours, places] = [new Float32Array(3 * corners.count), new Float32Array(2 * corners.count)];
    const [normal, colour] = [new THREE.Vector3(), new THREE.Color()];
    for (let corner = 0; corner < corners.count; corner++) {
      const isWall = Math.abs(normal.fromBufferAttribute(normals, corner).dot(this.#up)) < 0.7;
      colour.set(isWall ? COLOURS.wall : id ? COLOURS.floor : COLOURS.ground).toArray(colours, 3 * corner);
      // The squares run along the two axes that the face is least turned to.
      const facing = normal.toArray().findIndex((part) => Math.abs(part) > 0.57);
      places.set([1, 2].map((next) => corners.getComponent(corner, (facing + next) % 3)), 2 * corner);
    }
    geometry.setAttribute("color", new THREE.BufferAttribute(colours, 3)).setAttribute("uv", new THREE.BufferAttribute(places, 2));
    // A building's floor lies in the ground's plane, and must win.
    const offset = { polygonOffset: id === 0, polygonOffsetFactor: 1, polygonOffsetUnits: 1 };
    const mesh = new THREE.Mesh(geometry, paint(0xffffff, { vertexColors: true, map: CHECKS, side: THREE.DoubleSide, ...offset }));
    mesh.castShadow = mesh.receiveShadow = true;
    return mesh;
  }
}
