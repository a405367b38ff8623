/** What every player sees. Only positions that Footing gave ever enter it. */

import { schema, type SchemaType, t } from "@colyseus/schema";

export const Player = schema({ x: t.float64(), y: t.float64(), z: t.float64() }, "Player");
export type Player = SchemaType<typeof Player>;

/** While `paused`, the daemon is away and players can't move. */
export const TownState = schema({ players: t.map(Player), paused: t.boolean() }, "TownState");
export type TownState = SchemaType<typeof TownState>;
