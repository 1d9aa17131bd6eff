// Requests to the environment that served the page, wherever it is mounted.

import { apiKey } from "./saved.js";
import { sleep, state, update } from "./store.js";

export const BASE = new URL("../../../", import.meta.url);
export const PATIENCE_MILLISECONDS = 10_000;

const RETRY_MILLISECONDS = [250, 500, 1000, 2000];
// What a proxy answers in place of a server that is away or busy.
const PROXY_STATUSES = [408, 429, 502, 503, 504];
const PASSING_CODES = ["unreachable", "store_unavailable"];

/** `status` is 0 if the server gave no answer. */
export class Refusal extends Error {
  constructor(status, code, message) {
    super(message);
    Object.assign(this, { status, code });
  }
}

const noAnswer = () => new Refusal(0, "unreachable", "The server did not answer.");

export function address(path, query = {}) {
  const url = new URL(path, BASE);
  for (const [name, value] of Object.entries(query)) {
    if (value != null) url.searchParams.set(name, value);
  }
  return url;
}

/** A seed has 63 bits and a number holds 53, so seeds are read as strings. */
export const parse = (text) => JSON.parse(text.replace(/"seed":(\d+)/g, '"seed":"$1"'));

export async function send(url, options = {}) {
  const headers = apiKey.get() ? { Authorization: `Bearer ${apiKey.get()}` } : {};
  if (options.body) headers["Content-Type"] = "application/json";
  try {
    return await fetch(url, { ...options, headers, cache: "no-store" });
  } catch {
    throw noAnswer();
  }
}

export async function request(path, query, options) {
  const response = await send(address(path, query), options);
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  const message = error?.message ?? `The answer was HTTP ${response.status}.`;
  const code = PROXY_STATUSES.includes(response.status) ? "unreachable" : "refused";
  throw new Refusal(response.status, error?.code ?? code, message);
}

/** A connection can stall without closing, so the whole answer must come within `patience`. */
export async function getText(path, query, { patience = PATIENCE_MILLISECONDS, ...options } = {}) {
  const signal = AbortSignal.any([AbortSignal.timeout(patience), options.signal ?? []].flat());
  const response = await request(path, query, { ...options, signal });
  return response.text().catch(() => Promise.reject(noAnswer()));
}

export const get = async (path, query, options) => parse(await getText(path, query, options));

export const post = (path, fields) =>
  get(path, {}, { method: "POST", body: JSON.stringify(fields) });

export const release = (sessionId) =>
  getText("session", { session_id: sessionId }, { method: "DELETE" });

export const backOff = (failures) =>
  sleep(RETRY_MILLISECONDS[failures] ?? RETRY_MILLISECONDS.at(-1));

/**
 * Calls `attempt` until the server answers. The banner says "keeps trying" for just that long.
 * Once `signal` aborts, it gives up, and drops any answer.
 */
export async function persist(attempt, signal) {
  let failures = 0;
  try {
    while (!signal?.aborted) {
      try {
        const answer = await attempt();
        if (!signal?.aborted) return answer;
      } catch (error) {
        if (signal?.aborted) break;
        if (!PASSING_CODES.includes(error.code)) throw error;
        if (failures === 0) update({ retrying: state.retrying + 1 });
        await backOff(failures++);
      }
    }
    throw new Refusal(0, "unwanted", "The page has moved on.");
  } finally {
    if (failures) update({ retrying: state.retrying - 1 });
  }
}

/** For requests of which only the latest counts: each call aborts the signal given before. */
export function latestOnly() {
  let current;
  return () => {
    current?.abort();
    current = new AbortController();
    return current.signal;
  };
}
