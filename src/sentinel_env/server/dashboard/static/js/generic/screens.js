// The environment's own description of each step, which the server makes from the frames alone.

import { persist, post } from "../lib/http.js";
import { state, update } from "../lib/store.js";
import { shown } from "../session/frames.js";
import { report } from "../session/problems.js";

const BATCH_FRAMES = 32;
const BATCH_CHARACTERS = 250_000;

export const hasScreens = (session) => state.server.screens && !session.screenless;

export const screenAt = (session, step) => session.screens?.[step];

/** The step on show if it has no screen, else the latest run of steps that have none. */
function nextBatch(session) {
  const frames = shown(session);
  const end = frames.findLastIndex((_, step) => !screenAt(session, step)) + 1;
  let [start, size] = [end, 0];
  while (start > 0 && !screenAt(session, start - 1) && end - start < BATCH_FRAMES) {
    size += JSON.stringify(frames[start - 1]).length;
    if (start < end && (size > BATCH_CHARACTERS || end === frames.length)) break;
    start--;
  }
  return { start, before: frames[start - 1]?.observation, frames: frames.slice(start, end) };
}

/** One request at a time. Its answer draws the page again, which asks for the next. */
export async function fetchScreens(session) {
  if (!session || !hasScreens(session) || session.fetchingScreens) return;
  const { start, ...body } = nextBatch(session);
  if (!body.frames.length) return;
  session.fetchingScreens = true;
  try {
    const { screens } = await persist(() => post("ui/screens", body), session.stop.signal);
    session.screens ??= [];
    for (const [index, screen] of screens.entries()) session.screens[start + index] = screen;
  } catch (error) {
    // An observation may be too large to send back, and its raw fields can still be played.
    session.screenless = true;
    report(error);
  }
  session.fetchingScreens = false;
  update();
}
