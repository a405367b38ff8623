/** libfooting for a browser, which fetches the module from beside this file. */

import { instantiate } from "./library.mjs";
import { World } from "./world.mjs";

export * from "./world.mjs";

/** A new world on what `footing bake` wrote. */
export async function openWorld(baked: ArrayBuffer | Uint8Array): Promise<World> {
  const response = await fetch(new URL("footing.wasm", import.meta.url));
  if (!response.ok) throw new Error(`${response.url}: ${response.status} ${response.statusText}`);
  return new World(await instantiate(await response.arrayBuffer()), baked);
}
