// One gesture makes one move: the second half of a double click must not make another.

import { ask } from "../lib/dialog.js";
import { state } from "../lib/store.js";
import { button } from "../lib/widgets.js";
import { isSettling, settle } from "../session/session.js";

/** A button that plays. It ignores a press just after a move, and unless it is `ready`. */
export const moveButton = (label, play, { ready = true, ...attributes } = {}) =>
  button(label, () => ready && !isSettling(state.session) && play(), {
    "aria-disabled": !ready || isSettling(state.session),
    ...attributes,
  });

/** Asks before a move. It resolves to "" if the episode has moved on meanwhile. */
export async function askFirst(title, body, choices) {
  const { session } = state;
  const steps = session.frames.length;
  const answer = await ask(title, body, choices);
  // With the dialog gone, a second click would land on the page behind it.
  if (!answer) settle(session);
  return session === state.session && session.frames.length === steps ? answer : "";
}
