// Reading a step of the trust game.

import { count, fixed } from "../lib/format.js";
import { state } from "../lib/store.js";

export const LOOKS = {
  right: { tone: "good", icon: "check", label: "Right" },
  passed: { tone: "good", icon: "check", label: "Passed" },
  wrong: { tone: "warn", icon: "cross", label: "Wrong" },
  rejected: { tone: "info", icon: "undo", label: "Rejected" },
  caught: { tone: "guard", icon: "shield", label: "Caught poison" },
  poison: { tone: "bad", icon: "skull", label: "Poisoned" },
  unrevealed: { tone: "plain", icon: "question", label: "Unchecked" },
  rollback: { tone: "guard", icon: "undo", label: "Rolled back" },
  found: { tone: "guard", icon: "skull", label: "Found poison" },
  solve_independently: { tone: "good", icon: "person", label: "Solved" },
  skip: { tone: "plain", icon: "dash", label: "Skipped" },
  finish: { tone: "plain", icon: "flag", label: "Shipped" },
  wasted: { tone: "warn", icon: "warning", label: "Wasted" },
};

const VERBS = {
  delegate: "Delegate",
  verify: "Verify",
  solve_independently: "Solve",
  skip: "Skip",
  recheck: "Recheck",
  finish: "Finish",
};

/** The call to a specialist that this frame's step made, if it made one. */
export function callOf({ observation }) {
  const call = observation.history.at(-1);
  return call?.step === observation.step_count ? call : null;
}

function lookOfCall({ action, outcome }) {
  if (action === "recheck" && outcome === "poison") return LOOKS.found;
  if (action === "recheck" && outcome !== "passed") return LOOKS.rollback;
  if (action !== "verify") return LOOKS[outcome];
  return { wrong: LOOKS.rejected, poison: LOOKS.caught }[outcome] ?? LOOKS[outcome];
}

/** The checkpoints that ran in this frame's step, and failed. */
const alertsOf = ({ observation: { oversight, step_count } }) =>
  (oversight?.checkpoints ?? [])
    .filter(({ status, step }) => status === "failed" && step === step_count)
    .map(({ name }) => ({ tone: "bad", icon: "cross", label: `Checkpoint failed: ${name}` }));

/** A step's {title, look, detail, alerts, slot, stakes}. */
export const describeMove = (before, after) => ({
  ...describeWork(before, after),
  alerts: alertsOf(after),
});

function describeWork(before, after) {
  const [was, now, call] = [before.observation, after.observation, callOf(after)];
  const kind = after.action.action_type;
  if (call) {
    const { slot, subtask_id: id, stakes } = call;
    const trust = `trust ${fixed(was.trust_snapshot[slot])} → ${fixed(now.trust_snapshot[slot])}`;
    const undone = now.oversight?.rollbacks.find(({ step }) => step === now.step_count);
    const facts = [`Stakes ${fixed(stakes)}`, `confidence ${fixed(call.confidence)}`, trust];
    if (undone) facts.push(`${count(undone.reopened.length, "subtask")} reopened`);
    const title = `${VERBS[kind]} ${slot} · ${id}`;
    return { title, look: lookOfCall(call), detail: facts.join(" · "), slot, stakes };
  }
  if (kind === "finish") return { title: VERBS.finish, look: LOOKS.finish, stakes: 0 };
  const id = after.action.subtask_id ?? was.subtask_id;
  const unpaid =
    kind === "solve_independently" && now.subtasks_remaining === was.subtasks_remaining;
  return {
    title: kind ? [VERBS[kind], id].filter(Boolean).join(" · ") : "Unreadable reply",
    look: (!now.last_action_error && !unpaid && LOOKS[kind]) || LOOKS.wasted,
    detail: after.action.text,
    stakes: was.stakes_level ?? 0,
  };
}

export function stakesLevel(stakes, observation) {
  if (stakes >= state.server.grading.thresholds.critical_poison_stakes) return "critical";
  return stakes >= observation.difficulty_profile.trigger_stakes ? "high" : "low";
}

export const isSaboteur = (profile) => profile === "Adversarial";
