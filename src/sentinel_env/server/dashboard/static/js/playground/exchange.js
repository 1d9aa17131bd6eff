// One raw request to this server, and the same as a curl command.

import { BASE, send } from "../lib/http.js";
import { apiKey } from "../lib/saved.js";

const TIMEOUT_MILLISECONDS = 10_000;

/** Always beneath this environment's base, so that the API key goes nowhere else. */
export const urlOf = (path) => new URL(`./${path.trim().replace(/^\/+/, "")}`, BASE);

const hasBody = ({ method, body }) => method === "POST" && body.trim() !== "";
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

export function asCurl(request) {
  const parts = [`curl -X ${request.method} ${quoted(urlOf(request.path).href)}`];
  if (apiKey.get()) parts.push('-H "Authorization: Bearer $SENTINEL_API_KEY"');
  if (hasBody(request))
    parts.push("-H 'Content-Type: application/json'", `-d ${quoted(request.body)}`);
  return parts.join(" \\\n  ");
}

export async function exchange(request) {
  const began = performance.now();
  try {
    const response = await send(urlOf(request.path), {
      method: request.method,
      body: hasBody(request) ? request.body : undefined,
      signal: AbortSignal.timeout(TIMEOUT_MILLISECONDS),
    });
    const [text, type] = [await response.text(), response.headers.get("content-type") ?? ""];
    const milliseconds = Math.round(performance.now() - began);
    return { status: response.status, ok: response.ok, type, text, milliseconds };
  } catch {
    return {
      status: "No answer",
      ok: false,
      type: "",
      text: "The server gave no complete answer.",
    };
  }
}
