// A session's frames, one for each step, as /stream sends them.

import { get } from "../lib/http.js";
import { update } from "../lib/store.js";

export const newSession = (fields) => ({
  frames: [],
  events: [], // from /reward-report
  turn: null, // from /ui/turn
  cursor: null, // the step on show, or null to keep up with the latest
  link: "connecting",
  stop: new AbortController(),
  ...fields,
});

export const latest = (session) => session.frames.at(-1);

/** The frames up to the step on show, so that scrubbing back also hides the ending. */
export const shown = (session) => session.frames.slice(0, (session.cursor ?? Infinity) + 1);

/** The prompt and advice, if they are for the step on show. */
export const currentTurn = (session) =>
  session.turn?.step === shown(session).length - 1 ? session.turn : null;

export function addFrame(session, frame) {
  if (frame.observation.step_count > session.frames.length) return;
  session.frames[frame.observation.step_count] = frame;
  session.onFrame?.();
  update();
  fetchDetails(session);
}

/** One request at a time, however fast the steps come. */
async function fetchDetails(session) {
  if (session.fetching) return;
  session.fetching = true;
  try {
    while (session.detailed !== latest(session) && !session.stop.signal.aborted) {
      const [frame, named] = [latest(session), { session_id: session.id }];
      const [turn, report] = await Promise.all([
        get("ui/turn", named),
        get("reward-report", named),
      ]);
      Object.assign(session, { turn, events: report.events, detailed: frame });
      update();
    }
  } catch {
    // Whatever is wrong with the session, its stream reports it.
  } finally {
    session.fetching = false;
  }
}
