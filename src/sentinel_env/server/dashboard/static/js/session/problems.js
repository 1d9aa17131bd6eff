// What went wrong, and what to do about it.

import { apiKey } from "../lib/saved.js";
import { update } from "../lib/store.js";

const GONE = "Its steps are no longer on the server.";

// A title, advice, and which remedy the banner offers.
const EXPLANATIONS = {
  unreachable: [
    "The server is not answering",
    "Check that `sentinel-env serve` is still running. This page keeps trying.",
  ],
  session_expired: [
    "This session has expired",
    "It was idle for longer than SENTINEL_SESSION_TTL_SECONDS allows.",
    "restart",
  ],
  session_evicted: ["This session was evicted", "The server was full and needed room.", "restart"],
  session_closed: ["This session was closed by its client", GONE, "restart"],
  rules_changed: ["The rules have changed since this session began", GONE, "restart"],
  unknown_session: [
    "There is no such session here",
    "The id may be mistyped or of another environment, or the server may have restarted.",
    "restart",
  ],
};

function explain({ code, message }) {
  if (code === "unauthorized") {
    const title = apiKey.get() ? "That API key was refused" : "This server needs an API key";
    return [title, "Enter the value of its SENTINEL_API_KEY. It stays in this tab.", "key"];
  }
  return EXPLANATIONS[code] ?? ["The server refused that", message];
}

export function report(error) {
  // Anything without a code is a fault of the page, and belongs in the console.
  if (typeof error.code !== "string") throw error;
  const [title, help, remedy] = explain(error);
  update({ problem: { code: error.code, title, help, remedy }, auto: false });
}

export const warn = (title, help) => update({ problem: { title, help } });

/** `action`, with any refusal shown in the banner. */
export const reporting =
  (action) =>
  (...values) =>
    action(...values).catch(report);
