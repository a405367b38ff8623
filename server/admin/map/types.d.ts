// What the admin API answers, as far as the map reads it; and what its modules share.
type Vec = number[];
type Query = Record<string, string | number | undefined>;

interface World { name: string; tick: number; bodies: number; objects: number; vehicles: number }
interface Cluster { nodes: { name: string; admin: string }[]; worlds: { name: string; node: string }[] }
interface BodyState {
  position: Vec; velocity: Vec; parent?: number; epoch?: number; violation?: number;
  state?: string; room?: string | null; medium?: string; model?: string;
}
interface Correction {
  id: number; seq: number; tick: number; time: string; rule: string; verdict: number;
  from: Vec; claimed: Vec; position: Vec; explanation: string; former: boolean;
}
interface Track {
  rows: { method: string; time: string; seq: number; verdict: number; parent: number; claimed?: Vec | null; position: Vec | null }[];
  events: { type: string; arguments: string; before_row: number }[];
}

// The map's own routes give whole centimetres, right and down, and scores in tenths.
interface Outline { solid: Vec[]; overhead: Vec[] }
/** The ground, or a model. */
interface Sheet extends Outline {
  name: string; bounds: Vec; frame: Vec;
  storeys: { number: number; area: number }[];
  rooms: { name: string; storey: number; bounds: Vec }[];
}
interface Plan {
  plan: number; right: Vec; down: Vec; sheets: Sheet[];
  colours: { name: string; rgb: number }[];
  zones: { name: string; outline: Vec }[];
}
/** A building, a vehicle, or with `car` an elevator. Its `axes` are 100 m long. */
interface Site { id: number; sheet: number; storey: number; axes: Vec; place: Vec; car?: Vec; score?: number }
interface BodiesAnswer {
  plan: number; storey_at: number; more: boolean; vehicles: Site[];
  bodies: [id: number, x: number, y: number, storey: number, score: number, radius: number][];
  scores: [id: number, score: number][];
}
interface ObjectsAnswer {
  plan: number; more: boolean; buildings: Site[]; outlines: Outline[];
  objects: [id: number, parent: number, x: number, y: number, storey: number, outline: number, kind: string, pushX: number, pushY: number][];
}

interface Mover { id: number; from: Vec; to: Vec; storey: number; score: number }
/** One recorded row. */
interface Step { ms: number; time: string; seq: number; claimed: Vec; position: Vec; isRefused: boolean; jumps: boolean; text: string }
interface Status { state: string; text: string; link?: string; isWaiting?: boolean }
/** What the feed asks of the page. */
interface Viewer {
  readonly chosen: number;
  box(): string;
  /** A place of the past that is being looked at. */
  spot(): Vec | undefined;
  takePlan(): void;
  update(): void;
}
