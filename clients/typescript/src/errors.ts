/** What a call can fail with: a class for each of the daemon's codes, and three of the client's own. */

export class FootingError extends Error {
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

/** No answer came in time. The call may have run, or may still. */
export class TimeoutError extends FootingError {
  constructor(message: string) {
    super("timeout", message);
  }
}

/** There is no connection, or it ended before the answer. The call is never sent again. */
export class DisconnectedError extends FootingError {
  /** @param sent False if the call certainly did not run. */
  constructor(
    message: string,
    readonly sent: boolean,
    options?: ErrorOptions,
  ) {
    super("disconnected", message, options);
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
]);

/** The error that the wire's map stands for, such as that of a batch's failed item. */
export function errorFrom({ code, message }: { code: string; message: string }): FootingError {
  return new (CLASSES.get(code) ?? FootingError)(code, message);
}
