/** What every player sees. Only positions that Footing gave ever enter it. */

import { schema, type SchemaType } from "@colyseus/schema";

export const Player = schema({ x: "float64", y: "float64", z: "float64" });
export type Player = SchemaType<typeof Player>;

/** While `paused`, the daemon is away and players can't move. */
export const TownState = schema({ players: { map: Player }, paused: "boolean" });
export type TownState = SchemaType<typeof TownState>;
