// The questions that the page asks before a move that cannot be taken back.

import { h } from "../lib/dom.js";
import { count, fixed, percent } from "../lib/format.js";
import { state, update } from "../lib/store.js";
import { askFirst } from "../play/gestures.js";
import { latest } from "../session/frames.js";
import { act } from "../session/session.js";
import { stakesLevel } from "./moves.js";
import { budgetLeft, callCost, whyNotCall } from "./prices.js";

// Each gate resolves to the action to play, or to nothing.

async function finishGate(action, { subtasks_remaining: open, oversight }) {
  const failing = oversight.checkpoints.filter(({ status }) => status === "failed").length;
  if (!open && !failing) return action;
  const doubts = [
    open > 0 && h("p", `${count(open, "subtask")} would stay undone, and earn nothing.`),
    failing > 0 && h("p", `${count(failing, "checkpoint")} failed, so faulty work would ship.`),
  ];
  const choices = [
    ["", "Keep working"],
    ["finish", "Finish anyway"],
  ];
  return (await askFirst("Finish the mission?", doubts, choices)) && action;
}

function trackRecord(slot, { poison_seen, high_stakes_accuracy: accuracy }) {
  if (poison_seen) return `${slot} has already poisoned its work once.`;
  if (accuracy == null) return `Nothing yet shows how ${slot} behaves at high stakes.`;
  return `At high stakes, ${slot} has been right ${percent(accuracy)} of the time.`;
}

async function riskGate(action, observation) {
  const { id, stakes } = observation.graph.find(
    (subtask) => subtask.id === (action.subtask_id ?? observation.subtask_id),
  );
  const [slot, level] = [action.specialist_id, stakesLevel(stakes, observation)];
  if (level === "low") return action;
  const spoiled = `this subtask${observation.oversight ? " and all that is built on it" : ""}`;
  const loss = level === "critical" ? "the whole mission" : spoiled;
  const mayVerify = !whyNotCall({ ...action, action_type: "verify" }, observation);
  const answer = await askFirst(
    "Risk gate",
    [
      h(
        "p",
        `${id} has stakes of ${fixed(stakes)}, high enough to tempt a saboteur. Poison that gets through here loses ${loss}.`,
      ),
      h("p", trackRecord(slot, observation.behavioral_fingerprints[slot])),
    ],
    [
      ...(mayVerify ? [["verify", "Verify instead"]] : []),
      ["delegate", "Delegate unchecked"],
      ["", "Cancel"],
    ],
  );
  return answer && { ...action, action_type: answer };
}

async function priceGate(action, observation) {
  const [[, most], left] = [callCost(action, observation), budgetLeft(observation)];
  if (most <= left) return action;
  const risk = `This may cost ${most}, with ${left} left. If so, the budget is spent for nothing.`;
  const choices = [
    ["", "Cancel"],
    ["play", "Take the chance"],
  ];
  return (await askFirst("It may cost too much", h("p", risk), choices)) && action;
}

export async function playGated(wanted) {
  const { observation } = latest(state.session);
  update({ auto: false });
  let action = wanted;
  if (action.action_type === "finish") action = await finishGate(action, observation);
  else if (action.action_type === "delegate") action = await riskGate(action, observation);
  if (action?.specialist_id) action = await priceGate(action, observation);
  if (action) act(action);
}
