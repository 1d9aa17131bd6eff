// Requests to the environment that served the page, wherever it is mounted.

import { apiKey } from "./saved.js";

export const BASE = new URL("../../../", import.meta.url);

/** `status` is 0 if the server gave no answer. */
export class Refusal extends Error {
  constructor(status, code, message) {
    super(message);
    Object.assign(this, { status, code });
  }
}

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
    throw new Refusal(0, "unreachable", "The server did not answer.");
  }
}

export async function request(path, query, options) {
  const response = await send(address(path, query), options);
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  const message = error?.message ?? `The answer was HTTP ${response.status}.`;
  throw new Refusal(response.status, error?.code ?? "unreachable", message);
}

export async function get(path, query, options) {
  return parse(await (await request(path, query, options)).text());
}

export const post = (path, fields) =>
  get(path, {}, { method: "POST", body: JSON.stringify(fields) });

export const release = (sessionId) =>
  request("session", { session_id: sessionId }, { method: "DELETE" });
