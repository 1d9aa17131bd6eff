// Plays the recommended move, again and again.

import { sleep, state, update } from "../lib/store.js";
import { currentTurn } from "./frames.js";
import { act, canPlay } from "./session.js";

const POLL_MILLISECONDS = 25;
let running = false;

export async function toggleAuto() {
  update({ auto: !state.auto });
  if (running) return;
  running = true;
  let lastMove = -Infinity;
  while (state.auto && canPlay(state.session)) {
    const turn = currentTurn(state.session);
    if (turn && !turn.advice) break;
    if (turn && performance.now() - lastMove >= 1000 / state.speed) {
      lastMove = performance.now();
      await act(turn.advice.action, { byHand: false });
    }
    await sleep(POLL_MILLISECONDS);
  }
  running = false;
  update({ auto: false });
}
