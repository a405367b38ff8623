// Requests to the admin API. Paths are relative, so that a proxy may serve the map under a prefix.

const TIMEOUT_MS = 30000;

/** The daemon's own refusal. Any other error means that it wasn't reached. */
export class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @param {unknown} error @param {number} status */
export const isRefusal = (error, status) => error instanceof Refusal && error.status === status;

export const token = {
  get: () => sessionStorage.getItem("token"),
  /** @param {string} text */
  set: (text) => sessionStorage.setItem("token", text),
};

/** @param {string} path @param {Query} query */
export async function request(path, query = {}, timeoutMs = TIMEOUT_MS) {
  const pairs = Object.entries(query).flatMap(([key, value]) => (value === undefined ? [] : [[key, String(value)]]));
  const response = await fetch(pairs.length ? `${path}?${new URLSearchParams(pairs)}` : path, {
    headers: token.get() ? { Authorization: `Bearer ${token.get()}` } : {},
    signal: AbortSignal.timeout(timeoutMs),
    cache: "no-store",
  });
  if (response.ok) return response;
  const { message } = await response.json();
  throw message ? new Refusal(response.status, message) : new Error(response.statusText);
}

/** @template T @param {string} path @param {Query} [query] @param {number} [timeoutMs] @returns {Promise<T>} */
export const get = async (path, query, timeoutMs) => (await request(path, query, timeoutMs)).json();
