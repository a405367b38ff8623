export { connect, Footing, type FootingEvents, type Greeting } from "./client.js";
export * from "./errors.js";
export type { CallOptions, Method, Methods } from "./methods.js";
export type { Options } from "./options.js";
export { Verdict, type Claim, type RowResult, type Stride } from "./rows.js";
export type { Ending, Subscription, SubscriptionEvents } from "./subscription.js";
export type * from "./values.js";
export type { Placement, Positions } from "./view.js";
export type { World } from "./world.js";
