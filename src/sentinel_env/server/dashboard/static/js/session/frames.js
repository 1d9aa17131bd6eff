// One episode as the page holds it: a frame for each step, as /stream sends them.

import { get, getText, persist } from "../lib/http.js";
import { state, update } from "../lib/store.js";
import { report } from "./problems.js";

let made = 0;

/** Each episode on show has an object of its own, so nothing kept on one outlives it. */
export const newSession = (fields) => ({
  key: `episode-${++made}`,
  mode: "play", // or "watch", or "record"
  id: null, // the session on the server
  episode: null, // the episode's number in that session
  pinned: true, // false while a watcher moves on to each new episode
  options: null, // reset's options; those of another client's episode are not known
  frames: [],
  events: [], // from /reward-report
  turn: null, // from /ui/turn
  cursor: null, // the step on show, or null to keep up with the latest
  link: "connecting",
  stop: new AbortController(),
  ...fields,
});

/** The query that names this episode, and no later one of its session. */
export const named = ({ id, episode }) => ({ session_id: id, episode });

export const latest = (session) => session.frames.at(-1);

/** The frames up to the step on show, so that scrubbing back also hides the ending. */
export const shown = (session) => session.frames.slice(0, (session.cursor ?? Infinity) + 1);

/** The prompt and advice, if they are for the step on show. */
export const currentTurn = (session) =>
  session.turn?.step === shown(session).length - 1 ? session.turn : null;

/** A finished episode's record. It stays text, since parsing would round a long seed. */
export function recordText(session) {
  session.saved ??= persist(() => getText("episode", named(session)), session.stop.signal);
  return session.saved;
}

export function addFrame(session, frame) {
  if (frame.observation.step_count > session.frames.length) return;
  session.frames[frame.observation.step_count] = frame;
  // A busy session soon drops the record. If it has, that is said when the record is wanted.
  if (frame.done) recordText(session).catch(() => {});
  session.onFrame?.();
  update();
  fetchDetails(session);
}

/** One request at a time, however fast the steps come. */
async function fetchDetails(session) {
  if (session.fetching) return;
  session.fetching = true;
  const ask = (path) => persist(() => get(path, named(session)), session.stop.signal);
  try {
    while (session.detailed !== session.frames.length) {
      const detailed = session.frames.length;
      const [turn, { events }] = await Promise.all([ask("ui/turn"), ask("reward-report")]);
      Object.assign(session, { turn, events, detailed });
      update();
    }
  } catch (error) {
    // The stream reports a lost episode, but auto-play must not wait for advice that never comes.
    if (state.auto) report(error);
  } finally {
    session.fetching = false;
  }
}
