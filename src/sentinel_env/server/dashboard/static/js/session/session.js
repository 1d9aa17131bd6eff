// The episode on show: played here, watched while another client plays it, or read from a record.

import { get, latestOnly, persist, post } from "../lib/http.js";
import { state, update } from "../lib/store.js";
import { asOptions, readAddress, writeAddress } from "./address.js";
import { follow } from "./follow.js";
import { addFrame, latest, named, newSession } from "./frames.js";
import { reporting } from "./problems.js";

// Browsers refuse to change the address as often as a slider moves.
const ADDRESS_DELAY_MILLISECONDS = 200;
let addressTimer;
// From a move's answer. The second half of a double click would play on something not yet seen.
const SETTLE_MILLISECONDS = 400;

export function settle(session) {
  clearTimeout(session.settling);
  const lift = () => {
    session.settling = null;
    update();
  };
  session.settling = setTimeout(lift, SETTLE_MILLISECONDS);
  update();
}

/** Whether a move by hand would now be ignored, because one has only just been made. */
export const isSettling = (session) => Boolean(session.busy || session.settling);

/** The signal for fetching what to show next. Only the latest choice is shown. */
export const choosing = latestOnly();

/** The episode left behind stays on the server, for Back. `session` may be null, to show none. */
export function show(session, { push = false } = {}) {
  choosing();
  clearTimeout(addressTimer);
  state.session?.stop.abort();
  update({ session, problem: null, draft: null, auto: false });
  if (session) writeAddress({ push });
}

/** The options of the episode on show, as far as they are known. */
export function optionsOf(session) {
  const asked = session ? session.options : readAddress().options;
  const { task_type, tier } = session?.frames[0]?.observation ?? asked ?? {};
  const seen = { task_type: task_type ?? state.server.default_task, tier: Number(tier) || null };
  return asOptions({ ...asked, ...seen });
}

/** Resolves to the new session, or to nothing if the server refused. */
export const start = reporting(async (given, { push = true, path = "reset", query } = {}) => {
  const options = asOptions({ task_type: state.server.default_task, ...given });
  const asked = { method: "POST", body: JSON.stringify(options) };
  const reply = await persist(() => get(path, query, asked), choosing());
  const session = newSession({ id: reply.session_id, episode: reply.info.episode, options });
  show(session, { push });
  if (push) settle(session);
  addFrame(session, { action: null, ...reply });
  follow();
  return session;
});

/** The options for a new episode like this one, on a seed of its own. */
export function likeThis(session) {
  const { seed, ...options } = optionsOf(session);
  return session?.options ? options : { ...state.server.first_episode, ...options };
}

export const playAnother = (session) => isSettling(session) || start(likeThis(session));

/** Shows an episode that is already on the server. */
export function join(fields, how) {
  show(newSession(fields), how);
  follow();
}

/** With no `episode`, it moves on to each new one. */
export const watch = (id, episode = null) =>
  join({ id, mode: "watch", episode, pinned: episode !== null }, { push: true });

export function takeControl(session) {
  Object.assign(session, { mode: "play", pinned: true });
  writeAddress();
  update();
}

/** A watcher who looks back stays with this episode. */
export function goToStep(session, step) {
  session.cursor = step >= session.frames.length - 1 ? null : step;
  session.pinned ||= session.cursor !== null;
  clearTimeout(addressTimer);
  addressTimer = setTimeout(writeAddress, ADDRESS_DELAY_MILLISECONDS);
  update({ auto: false });
}

export function canPlay(session) {
  const running = latest(session)?.done === false && !session.gone;
  return running && session.mode === "play" && session.cursor === null;
}

// The stream's frame has the action as the server stored it, so it is worth a short wait.
const STREAM_GRACE_MILLISECONDS = 1000;

async function frameOf(session, step) {
  if (session.link === "live" && latest(session).observation.step_count < step) {
    await new Promise((wake) => {
      session.onFrame = wake;
      setTimeout(wake, STREAM_GRACE_MILLISECONDS);
    });
  }
  return session.frames[step];
}

const play = reporting(async (path, fields, action, { byHand = true } = {}) => {
  const { session } = state;
  if (!canPlay(session) || (byHand ? isSettling(session) : session.busy)) return false;
  session.busy = true;
  update({ problem: null });
  try {
    const step = session.frames.length;
    const ask = (attempt) => persist(attempt, session.stop.signal);
    // With expected_step, a move that is sent again acts once.
    const move = { ...fields, session_id: session.id, expected_step: step - 1 };
    const reply = await ask(() => post(path, move));
    if (!(await frameOf(session, step))) {
      const observation = await ask(() => get("state", named(session)));
      if (observation.step_count === step) addFrame(session, { ...reply, action, observation });
    }
    return true;
  } finally {
    session.busy = false;
    if (byHand) settle(session);
    update();
  }
});

/** Each resolves to true if the move was played. */
export const act = (action, how) => play("step", action, action, how);
export const callTool = (name, values) =>
  play("ui/tool", { name, arguments: values }, { tool: name, ...values });
