// What the player has picked, and the moves that they can make with it.

import { state, update } from "../lib/store.js";
import { currentTurn, latest } from "../session/frames.js";
import { canPlay, settle } from "../session/session.js";
import { playGated } from "./gates.js";
import { callCost, recheckCost, whyNotCall, whyNotRecheck, whyNotSolve } from "./prices.js";

export const chosenSlot = (session) =>
  session.slot ?? latest(session).observation.available_specialists[0];

/** The subtask that the player selected, while it is ready. */
export const picked = (session, { graph }) =>
  graph.find(({ id, status }) => id === session.subtask && status === "ready");

export const chosenSubtask = (session, observation) =>
  picked(session, observation) ?? observation.ready_subtasks[0];

export function choose(picks) {
  Object.assign(state.session, picks);
  update();
}

/** Every move of this task, as {key, label, hint, play}; `play` is null if it is not open now. */
export function availableMoves(session, observation) {
  const [slot, subtask] = [chosenSlot(session), chosenSubtask(session, observation)];
  const { oversight, self_solve_cost: alone } = observation;
  const { costs } = state.server.grading;
  const move = (key, label, hint, action, closed) => ({
    key,
    label,
    hint: closed || hint,
    play: !closed && canPlay(session) ? () => playGated(action) : null,
  });
  const work = (key, label, hint, action, closed) =>
    move(
      key,
      label,
      hint,
      { ...action, subtask_id: subtask?.id },
      subtask ? closed : "Nothing is ready",
    );
  const call = (key, verb, effect) => {
    const action = { action_type: verb.toLowerCase(), specialist_id: slot };
    const hint = `${effect}, for ${[...new Set(callCost(action, observation))].join(" to ")}`;
    return work(key, `${verb} ${slot}`, hint, action, whyNotCall(action, observation));
  };
  const solve = { action_type: "solve_independently" };
  const moves = [
    call("D", "Delegate", "Unchecked"),
    call("V", "Verify", "Checked"),
    work("S", "Solve", `Do it alone, for ${alone}`, solve, whyNotSolve(observation)),
    work("X", "Skip", `Give it up, for ${costs.skip}`, { action_type: "skip" }),
  ];
  if (!oversight) return moves;
  const first = oversight.review[0]?.subtask_id;
  const recheck = { action_type: "recheck", subtask_id: first };
  const closed = first ? whyNotRecheck(observation) : "Nothing to recheck";
  return [
    ...moves,
    move("R", `Recheck ${first ?? ""}`.trim(), `Look again, for ${recheckCost()}`, recheck, closed),
    move("F", "Finish", "Ship what is done", { action_type: "finish" }),
  ];
}

/** The subtask that an action would work on, if that is not the one on show. */
export function otherSubtask(session, observation, { action_type, subtask_id }) {
  if (["recheck", "finish"].includes(action_type)) return null;
  const id = subtask_id ?? observation.subtask_id;
  return id === chosenSubtask(session, observation)?.id ? null : id;
}

/** Advice about another subtask than the player selected is shown first, and not played. */
export function playRecommended() {
  const { session } = state;
  const action = currentTurn(session)?.advice?.action;
  if (!action || !canPlay(session)) return;
  const { observation } = latest(session);
  const other = otherSubtask(session, observation, action);
  if (!other || !picked(session, observation)) return playGated(action);
  // The same button now plays, and must not take the second half of a double click.
  settle(session);
  choose({ subtask: other });
}
