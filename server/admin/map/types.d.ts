// What the admin API answers, as far as the map reads it.
type Vec = number[];
interface Bounds { min: Vec; max: Vec }
interface World { name: string; tick: number; up: Vec; bounds: Bounds | null; play_bounds?: Bounds; triangles: number; bodies: number; objects: number; vehicles: number }
interface Segment { from: Vec; to: Vec; kind: "wall" | "ledge" | "portal" }
interface Surface { site: number; room: string | null; walkway: string | null; area: number; bounds: Bounds; underside: boolean; chains: Segment[][] }
interface Zone { name: string; outline: Vec[] }
interface Placed { id: number; position: Vec; rotation: Vec; model: string }
interface Shape { type: string; radius?: number; height?: number; half_extents?: Vec; offset?: Vec; rotation?: Vec }
interface Thing extends Placed { shapes: Shape[]; solid: boolean; sensor: boolean }
interface BodyState { position: Vec; velocity: Vec; state: string; room: string | null; surface: number; parent: number; epoch: number; violation: number }
interface Correction { rule: string; excess: number; claimed: Vec; position: Vec; observed: boolean }
type Row = [id: number, x: number, y: number, z: number, kind: string, violation: number, radius: number];
