/** libfooting for Node.js, which reads the module from beside this file. */

import { readFile } from "node:fs/promises";
import { instantiate } from "./library.mjs";
import { World } from "./world.mjs";

export * from "./world.mjs";

/** A new world on what `footing bake` wrote. */
export async function openWorld(baked: ArrayBuffer | Uint8Array): Promise<World> {
  const module = await readFile(new URL("footing.wasm", import.meta.url));
  return new World(await instantiate(new Uint8Array(module)), baked);
}
