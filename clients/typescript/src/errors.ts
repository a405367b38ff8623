/** What a call can fail with: a class for each of the daemon's codes, and three of the client's own. */

export class FootingError extends Error {
  /** Whether the call's outcome is unknown. The client never sends such a call again. */
  readonly mayHaveRun: boolean = false;

  /** A later daemon may send a code that has no class here. */
  constructor(
    readonly code: string,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
    this.name = new.target.name;
  }
}

export class InvalidError extends FootingError {}
export class NotFoundError extends FootingError {}
export class ExistsError extends FootingError {}
export class BlockedError extends FootingError {}
export class LimitError extends FootingError {}
export class UnknownMethodError extends FootingError {}
export class BadMessageError extends FootingError {}
export class UnauthorizedError extends FootingError {}
export class SystemError extends FootingError {}

/** No node of the cluster served the world in time, so the call did not run. The client follows a world that has
 * `moved`, so a game hardly ever sees that code. */
export class UnavailableError extends FootingError {
  /** With `moved`: where the world is. */
  address?: string;
}

/** The node lost touch with etcd, and the change may or may not be kept. */
export class UnknownOutcomeError extends FootingError {
  override readonly mayHaveRun = true;
}

/** No answer came in time. The call may have run, or may still. */
export class TimeoutError extends FootingError {
  override readonly mayHaveRun = true;

  constructor(message: string) {
    super("timeout", message);
  }
}

/** There is no connection, or it ended before the answer. The call is never sent again. */
export class DisconnectedError extends FootingError {
  override readonly mayHaveRun: boolean;

  /** @param sent False if the call certainly did not run. */
  constructor(
    message: string,
    readonly sent: boolean,
    options?: ErrorOptions,
  ) {
    super("disconnected", message, options);
    this.mayHaveRun = sent;
  }
}

/** The other end doesn't speak this version of the protocol. */
export class ProtocolError extends FootingError {
  constructor(message: string, options?: ErrorOptions) {
    super("protocol", message, options);
  }
}

const CLASSES = new Map<string, typeof FootingError>([
  ["invalid", InvalidError],
  ["not_found", NotFoundError],
  ["exists", ExistsError],
  ["blocked", BlockedError],
  ["limit", LimitError],
  ["unknown_method", UnknownMethodError],
  ["bad_message", BadMessageError],
  ["unauthorized", UnauthorizedError],
  ["system", SystemError],
  ["moved", UnavailableError],
  ["unavailable", UnavailableError],
  ["unknown_outcome", UnknownOutcomeError],
]);

/** The error that the wire's map stands for, such as that of a batch's failed item. */
export function errorFrom({ code, message, address }: { code: string; message: string; address?: unknown }): FootingError {
  const error = new (CLASSES.get(code) ?? FootingError)(code, message);
  if (error instanceof UnavailableError && typeof address === "string") error.address = address;
  return error;
}
