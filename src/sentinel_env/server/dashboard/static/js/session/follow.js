// Keeps a session's frames up to date from /stream, through drops and resets in place.

import { streamEvents } from "../lib/events.js";
import { get, parse } from "../lib/http.js";
import { sleep, state, update } from "../lib/store.js";
import { addFrame, latest } from "./frames.js";
import { report } from "./problems.js";

const RETRY_MILLISECONDS = [250, 500, 1000, 2000, 4000];
const NEXT_EPISODE_LOOKS = 60;
const NEXT_EPISODE_MILLISECONDS = 2000;
const PASSING_PROBLEMS = ["unreachable", "capacity_reached"];
const ENDINGS = { expired: "session_expired", evicted: "session_evicted" };

const isOver = (session) => session.stop.signal.aborted;

function setLink(session, link) {
  session.link = link;
  if (link === "live" && PASSING_PROBLEMS.includes(state.problem?.code)) state.problem = null;
  update();
}

function differs(frame, observation) {
  return Object.entries(frame.observation).some(
    ([name, value]) => JSON.stringify(value) !== JSON.stringify(observation[name]),
  );
}

/** Reads from the last step held. Returns why the stream ended, or nothing if it just stopped. */
async function read(session, signal) {
  const step = session.replaced ? 0 : Math.max(0, session.frames.length - 1);
  for await (const { name, data } of streamEvents({ session_id: session.id, step }, signal)) {
    const value = parse(data);
    if (name === "end") return value.reason;
    if (name === "state") {
      // That step comes again, which shows whether this is still the same episode.
      if (step > 0 && differs(value, session.frames[step].observation)) return "replaced";
      if (session.replaced)
        Object.assign(session, { frames: [], events: [], turn: null, cursor: null });
      Object.assign(session, { replaced: false, failures: 0 });
      setLink(session, "live");
    }
    addFrame(session, value);
  }
}

/** A browser has six connections to a host, so a hidden tab lets go of its own. */
async function readWhileVisible(session) {
  const visibilityChange = (listener) =>
    document.addEventListener("visibilitychange", listener, { once: true });
  if (document.hidden) await new Promise(visibilityChange);
  const attempt = new AbortController();
  visibilityChange(() => attempt.abort());
  try {
    return await read(session, AbortSignal.any([attempt.signal, session.stop.signal]));
  } catch (error) {
    if (error.status === 422 && session.frames.length > 1) return "replaced";
    if (error.status >= 400 && error.status < 500) throw error;
    // A player can do without the stream, and a watcher cannot.
    if (error.code === "capacity_reached" && session.mode === "watch") report(error);
  } finally {
    attempt.abort();
  }
}

/** A training client resets its session in place, so look for a while for its next episode. */
async function nextEpisodeBegins(session) {
  for (let look = 0; look < NEXT_EPISODE_LOOKS && session.mode === "watch"; look++) {
    await sleep(NEXT_EPISODE_MILLISECONDS);
    if (isOver(session)) break;
    if (session.cursor !== null) continue;
    const now = await get("state", { session_id: session.id }).catch(() => null);
    if (!now) break;
    if (differs(latest(session), now)) return true;
  }
  return false;
}

async function waitToRetry(session) {
  session.failures = (session.failures ?? 0) + 1;
  setLink(session, "reconnecting");
  if (session.failures > 2) {
    await get("health").catch((error) => isOver(session) || report(error));
  }
  await sleep(RETRY_MILLISECONDS[session.failures - 1] ?? RETRY_MILLISECONDS.at(-1));
}

function lose(session, error) {
  session.gone = true;
  setLink(session, "closed");
  if (!isOver(session)) report(error);
}

export async function follow(session) {
  try {
    while (!isOver(session)) {
      const reason = await readWhileVisible(session);
      if (reason === "done") {
        setLink(session, "ended");
        if (!(await nextEpisodeBegins(session))) return;
      }
      if (reason in ENDINGS) return lose(session, { code: ENDINGS[reason] });
      // Any other ending may be a reset in place. If the session is gone, the next read says so.
      if (reason) session.replaced = true;
      else if (!document.hidden) await waitToRetry(session);
    }
  } catch (error) {
    lose(session, session.replaced && error.status === 404 ? { code: "session_closed" } : error);
  }
}
