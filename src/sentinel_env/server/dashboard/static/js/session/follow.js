// Keeps the episode on show up to date from /stream, through cuts, stalls and resets in place.

import { streamEvents } from "../lib/events.js";
import { backOff, get, parse, persist, Refusal } from "../lib/http.js";
import { sleep, state, update } from "../lib/store.js";
import { listEpisodes, noteShown } from "./episodes.js";
import { addFrame, latest, named, newSession } from "./frames.js";
import { report, reportLoss } from "./problems.js";

// How long an ending stays on screen before a watcher moves on.
const HOLD_MILLISECONDS = 1500;
// After this many failures in a row, find out whether the server is there at all.
const QUIET_FAILURES = 2;

const gone = (code) => new Refusal(410, code, "");

function setLink(link) {
  state.session.link = link;
  if (link === "live" && state.problem?.code === "capacity_reached") state.problem = null;
  update();
}

/** The stream has begun to send this episode, which may be a later one than was asked for. */
function enter(episode) {
  const { id, stop, pinned, frames, episode: held } = state.session;
  if (held !== null && held !== episode) {
    if (pinned) throw gone("episode_gone");
    if (frames.length) state.session = newSession({ id, stop, mode: "watch", pinned });
  }
  Object.assign(state.session, { episode, failures: 0 });
  if (state.session.mode === "watch") {
    noteShown(state.session);
    listEpisodes(state.session);
  }
  setLink(state.session.ending ? "waiting" : "live");
}

/** Reads from the last step held. Resolves to true at an ending that has not been seen before. */
async function read(signal) {
  const step = Math.max(0, state.session.frames.length - 1);
  let episode;
  const query = { ...named(state.session), step, follow: true };
  for await (const { name, data } of streamEvents(query, signal)) {
    const value = parse(data);
    if (name === "end") throw gone(`session_${value.reason}`);
    if (name === "episode") ({ episode } = value);
    if (name === "state") enter(episode);
    if (name === "state" || name === "step") addFrame(state.session, value);
    if (name === "episode_end" && !state.session.ending) {
      state.session.ending = value.reason;
      return true;
    }
  }
}

/** A browser has six connections to a host, so a hidden tab lets go of its own. */
async function readWhileVisible(signal) {
  const visibilityChange = (listener, options) =>
    document.addEventListener("visibilitychange", listener, { once: true, ...options });
  if (document.hidden) await new Promise(visibilityChange);
  const attempt = new AbortController();
  visibilityChange(() => attempt.abort(), { signal: attempt.signal });
  try {
    return await read(AbortSignal.any([attempt.signal, signal]));
  } catch (error) {
    if (signal.aborted) return;
    if (error.status >= 400 && error.status < 500 && error.code !== "unreachable") throw error;
    // A player who has the episode can do without the stream.
    const { mode, frames } = state.session;
    if (error.code === "capacity_reached" && (mode === "watch" || !frames.length)) report(error);
  } finally {
    attempt.abort();
  }
}

async function waitToRetry(signal) {
  const failures = state.session.failures ?? 0;
  state.session.failures = failures + 1;
  setLink("reconnecting");
  if (failures < QUIET_FAILURES) return backOff(failures);
  await backOff(failures);
  await persist(() => get("health"), signal).catch(() => {});
}

/** With the stream closed meanwhile, the server knows how far behind the page is, and skips. */
async function holdEnding() {
  const { session } = state;
  if (session.pinned && session.ending !== "done") throw gone("episode_gone");
  setLink("ended");
  if (session.mode === "watch") listEpisodes(session);
  if (!session.pinned) await sleep(HOLD_MILLISECONDS);
}

const isSettled = (session) => session.pinned && session.ending === "done";

/** Follows `state.session`, and its successors, until another is shown. */
export async function follow() {
  const { signal } = state.session.stop;
  try {
    while (!signal.aborted && !isSettled(state.session)) {
      const ended = await readWhileVisible(signal);
      if (signal.aborted) return;
      if (ended) await holdEnding();
      else if (!document.hidden) await waitToRetry(signal);
    }
  } catch (error) {
    const { session } = state;
    if (signal.aborted) return;
    if (session.pinned && latest(session)?.done) return setLink("ended");
    session.gone = true;
    setLink("closed");
    reportLoss(error, session);
  }
}
