// Requests to the admin API. Paths are relative, so that a proxy may serve the map under a prefix.

const TIMEOUT_MS = 10000;

/** An answer other than 200. */
export class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export const token = {
  get: () => sessionStorage.getItem("token"),
  /** @param {string} text */
  set: (text) => sessionStorage.setItem("token", text),
};

/** @template T @param {string} path below /v1/worlds @returns {Promise<T>} */
export async function get(path) {
  const response = await fetch(`v1/worlds${path}`, {
    headers: token.get() ? { Authorization: `Bearer ${token.get()}` } : {},
    signal: AbortSignal.timeout(TIMEOUT_MS),
    cache: "no-store",
  });
  const answer = await response.json();
  if (!response.ok) throw new Refusal(response.status, answer.message);
  return answer;
}

/**
 * The pages of a list, until it ends or there are `most` items.
 * @template T @param {string} path @param {string} key @returns {Promise<T[]>}
 */
export async function list(path, key, most = Infinity) {
  const items = [];
  for (let query = ""; ; ) {
    /** @type {Record<string, any>} */
    const page = await get(path + query);
    for (const item of page[key]) items.push(item);
    if (!page.more || items.length >= most) return items;
    const last = items.at(-1);
    query = `${path.includes("?") ? "&" : "?"}after=${page.next ?? last.id ?? last[0]}`;
  }
}
