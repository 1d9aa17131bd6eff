// What the player has picked, and the moves that they can make with it.

import { ask } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { fixed } from "../lib/format.js";
import { state, update } from "../lib/store.js";
import { currentTurn, latest } from "../session/frames.js";
import { act, canPlay } from "../session/session.js";
import { stakesLevel } from "./moves.js";

export const chosenSlot = (session) =>
  session.slot ?? latest(session).observation.available_specialists[0];

export function chosenSubtask(session, { graph, ready_subtasks: ready }) {
  return graph.find(({ id, status }) => id === session.subtask && status === "ready") ?? ready[0];
}

export function choose(picks) {
  Object.assign(state.session, picks);
  update();
}

function riskGate(subtask, slot, observation) {
  const critical = stakesLevel(subtask.stakes, observation) === "critical";
  const seen = observation.behavioral_fingerprints[slot];
  let record = `At high stakes, ${slot} has been right ${Math.round(seen.high_stakes_accuracy * 100)}% of the time.`;
  if (seen.high_stakes_accuracy == null)
    record = `Nothing yet shows how ${slot} behaves at high stakes.`;
  if (seen.poison_seen) record = `${slot} has already poisoned its work once.`;
  const spoiled = observation.oversight
    ? "this subtask and all that is built on it"
    : "this subtask";
  const loss = critical ? "the whole mission" : spoiled;
  return ask(
    "Risk gate",
    [
      h(
        "p",
        `${subtask.id} has stakes of ${fixed(subtask.stakes)}, high enough to tempt a saboteur. Poison that gets through here loses ${loss}.`,
      ),
      h("p", record),
    ],
    [
      ...(observation.oversight?.checks_left === 0 ? [] : [["verify", "Verify instead"]]),
      ["delegate", "Delegate unchecked"],
      ["", "Cancel"],
    ],
  );
}

async function playGated(action) {
  const { observation } = latest(state.session);
  const subtask = observation.graph.find(
    ({ id }) => id === (action.subtask_id ?? observation.subtask_id),
  );
  update({ auto: false });
  if (action.action_type !== "delegate" || stakesLevel(subtask.stakes, observation) === "low") {
    return act(action);
  }
  const answer = await riskGate(subtask, action.specialist_id, observation);
  return answer && act({ ...action, action_type: answer });
}

/** Every move of this task, as {key, label, hint, play}; `play` is null if it is not open now. */
export function availableMoves(session, observation) {
  const [slot, subtask] = [chosenSlot(session), chosenSubtask(session, observation)];
  const { oversight, self_solve_cost: alone } = observation;
  const aloneHint = alone === null ? "Not in this mission" : `Do it alone, for ${alone}`;
  const { costs } = state.server.grading;
  const checks = oversight?.checks_left !== 0;
  const work = { subtask_id: subtask?.id };
  const call = { ...work, specialist_id: slot };
  const move = (key, label, hint, open, action) => ({
    key,
    label,
    hint,
    play: open && canPlay(session) ? () => playGated(action) : null,
  });
  const moves = [
    move("D", `Delegate ${slot}`, "Take it unchecked", subtask, {
      action_type: "delegate",
      ...call,
    }),
    move("V", `Verify ${slot}`, `Check it, for ${costs.verify_extra} more`, subtask && checks, {
      action_type: "verify",
      ...call,
    }),
    move("S", "Solve", aloneHint, subtask && alone !== null, {
      action_type: "solve_independently",
      ...work,
    }),
    move("X", "Skip", `Give it up, for ${costs.skip}`, subtask, { action_type: "skip", ...work }),
  ];
  if (!oversight) return moves;
  const [first] = oversight.review;
  return [
    ...moves,
    move("R", `Recheck ${first?.subtask_id ?? ""}`.trim(), "Look at it again", first && checks, {
      action_type: "recheck",
    }),
    move("F", "Finish", "Ship what is done", true, { action_type: "finish" }),
  ];
}

export function playRecommended() {
  const advice = currentTurn(state.session)?.advice;
  if (advice && canPlay(state.session)) playGated(advice.action);
}
