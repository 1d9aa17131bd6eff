// What went wrong, and what to do about it.

import { apiKey } from "../lib/saved.js";
import { state, update } from "../lib/store.js";

const GONE = "Its steps are no longer on the server.";

// A title, advice, and which remedy the banner offers.
const EXPLANATIONS = {
  unreachable: ["The server did not answer", "Try that again."],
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
    "The server may have restarted, or the session may be closed or of another environment.",
    "restart",
  ],
  episode_gone: [
    "This episode is no longer on the server",
    "Its client left it unfinished, or has played many more since.",
    "latest",
  ],
  unknown_episode: ["This session has no such episode", "It may not have begun yet.", "latest"],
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
  if (error.code === "unwanted") return;
  const [title, help, remedy] = explain(error);
  update({ problem: { code: error.code, title, help, remedy }, auto: false });
}

/** Says that an episode cannot be followed any further, and why. */
export function reportLoss(error, { mode }) {
  report(error);
  const { title, help, remedy } = state.problem;
  if (mode === "play" && remedy === "restart") {
    warn("The episode that you were playing is gone", `${title}. ${help}`, remedy);
  }
}

export const warn = (title, help, remedy) => update({ problem: { title, help, remedy } });

/** `action`, with any refusal shown in the banner. */
export const reporting =
  (action) =>
  (...values) =>
    action(...values).catch(report);
