// The episode on show: played here, watched while another client plays it, or read from a record.

import { get, post, release } from "../lib/http.js";
import { state, update } from "../lib/store.js";
import { follow } from "./follow.js";
import { addFrame, latest, newSession } from "./frames.js";
import { reporting } from "./problems.js";

export function show(session) {
  const old = state.session;
  old?.stop.abort();
  // Give back the place of an episode that this page began and now abandons.
  if (old?.begunHere && !old.gone && !latest(old)?.done) release(old.id).catch(() => {});
  const url = new URL(location);
  if (session.mode === "watch") url.searchParams.set("session_id", session.id);
  else url.searchParams.delete("session_id");
  history.replaceState(null, "", url);
  update({ session, problem: null, auto: false });
}

/** Resolves to the new session, or to nothing if the server refused. */
export const start = reporting(async (options = {}) => {
  const reply = await post("reset", options);
  const session = newSession({ id: reply.session_id, mode: "play", begunHere: true, options });
  show(session);
  addFrame(session, { action: null, ...reply });
  follow(session);
  return session;
});

export function watch(id) {
  const session = newSession({ id, mode: "watch" });
  show(session);
  follow(session);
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

const play = reporting(async (path, fields, action) => {
  const { session } = state;
  if (!canPlay(session) || session.busy) return false;
  session.busy = true;
  update({ problem: null });
  try {
    const named = { session_id: session.id };
    const step = session.frames.length;
    const reply = await post(path, { ...fields, ...named, expected_step: step - 1 });
    if (!(await frameOf(session, step))) {
      addFrame(session, { ...reply, action, observation: await get("state", named) });
    }
    return true;
  } finally {
    session.busy = false;
    update();
  }
});

/** Each resolves to true if the move was played. */
export const act = (action) => play("step", action, action);
export const callTool = (name, values) =>
  play("ui/tool", { name, arguments: values }, { tool: name, ...values });
