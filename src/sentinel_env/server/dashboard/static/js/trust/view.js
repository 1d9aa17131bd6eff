// A mission of the trust game.

import { lineChart } from "../lib/chart.js";
import { h } from "../lib/dom.js";
import { fixed } from "../lib/format.js";
import { state } from "../lib/store.js";
import { badge, panel } from "../lib/widgets.js";
import { autoControls, recommendation } from "../play/advice.js";
import { moveButton } from "../play/gestures.js";
import { guideView } from "../play/guide.js";
import { outcome } from "../play/outcome.js";
import { recorder } from "../play/recorder.js";
import { resultView } from "../play/result.js";
import { stats } from "../play/stats.js";
import { currentTurn } from "../session/frames.js";
import { canPlay } from "../session/session.js";
import { availableMoves, chosenSubtask, otherSubtask, picked, playRecommended } from "./choices.js";
import { missionEnding } from "./ending.js";
import { graphView } from "./graph.js";
import { callOf, describeMove, stakesLevel } from "./moves.js";
import { network } from "./network.js";
import { checkpointsView, oversightView } from "./oversight.js";
import { budgetLeft } from "./prices.js";
import { reshuffleView } from "./reshuffle.js";

const STAKES = {
  low: { tone: "plain", label: "Low" },
  high: { tone: "warn", icon: "warning", label: "High" },
  critical: { tone: "bad", icon: "warning", label: "Critical" },
};

function figures(frames) {
  const { observation, info } = frames.at(-1);
  const { graph, budget, oversight } = observation;
  const poison = frames.map(callOf).filter((call) => call?.outcome === "poison");
  const accepted = poison.filter((call) => call.action === "delegate").length;
  const caught = oversight ? oversight.rollbacks.length : poison.length - accepted;
  const poisonings = oversight ? info.metrics?.poisonings : accepted;
  const done = graph.filter(({ status }) => status === "done").length;
  const left = budgetLeft(observation);
  return stats([
    { label: "Subtasks done", value: done, of: graph.length, share: done / graph.length },
    { label: "Budget left", value: left, of: budget, share: left / budget },
    { label: "Score", value: fixed(observation.score, 3), share: observation.score },
    {
      label: oversight ? "Rollbacks" : "Poison caught",
      value: caught,
      tone: caught > 0 && "guard",
    },
    {
      label: oversight ? "Poison shipped" : "Poison accepted",
      value: poisonings ?? "?",
      note: poisonings == null && "until the end",
      tone: poisonings > 0 && "bad",
    },
  ]);
}

function subtaskView(session, observation) {
  const subtask = chosenSubtask(session, observation);
  if (!subtask)
    return h("div.subtask", h("h3", "Nothing is ready. Recheck earlier work, or finish."));
  const look = STAKES[stakesLevel(subtask.stakes, observation)];
  const uncovered = observation.oversight?.uncovered.includes(subtask.id);
  return h(
    "div.subtask",
    h("h3", h("span.note", `${subtask.id} `), subtask.description),
    badge({ tone: "plain", label: subtask.domain }),
    badge({ ...look, label: `${look.label} stakes ${fixed(subtask.stakes)}` }),
    badge({ tone: "plain", label: `Budget left ${budgetLeft(observation)}` }),
    uncovered && badge({ tone: "warn", icon: "question", label: "No checkpoint covers it" }),
  );
}

function acceptButton(session, observation) {
  const action = canPlay(session) && currentTurn(session)?.advice?.action;
  const other = action && otherSubtask(session, observation, action);
  const label = other
    ? `${picked(session, observation) ? "Select" : "Play it on"} ${other}`
    : "Play it";
  return moveButton(label, playRecommended, { key: "A", class: "primary", ready: Boolean(action) });
}

function controls(session, observation) {
  if (session.mode !== "play")
    return session.mode === "watch" && session.cursor === null && recommendation(session);
  const moves = availableMoves(session, observation).map(({ key, label, hint, play }) =>
    moveButton(h("span", h("strong", label), h("small", hint)), play, { key, disabled: !play }),
  );
  const accept = acceptButton(session, observation);
  return [h("div.moves", moves), recommendation(session, accept, autoControls(session, "P"))];
}

function theatre(session, frames) {
  const { observation, done } = frames.at(-1);
  const trigger = observation.difficulty_profile.trigger_stakes;
  return panel(
    "theatre",
    observation.task_description,
    `${observation.scenario_id} · high stakes from ${fixed(trigger)}`,
    done
      ? h("div.subtask", h("h3", "The cast, beside the trust that each slot earned"))
      : subtaskView(session, observation),
    network(session, frames),
    !done && controls(session, observation),
    observation.oversight && checkpointsView(observation.oversight),
  );
}

function guide({ oversight, task_type }) {
  const { description } = state.server.tasks.find(({ name }) => name === task_type);
  return [
    description,
    "Pick a specialist. Who is who is dealt again in every mission.",
    "Delegate, or pay more to verify the result before you build on it.",
    oversight
      ? "Results stay hidden. When a checkpoint fails, recheck upstream work, and finish when you trust it."
      : "Watch the fingerprints: a saboteur is good until the stakes are high.",
  ];
}

function trustOverTime(frames) {
  const {
    available_specialists: slots,
    trust_snapshot: now,
    subtasks_total,
  } = frames.at(-1).observation;
  const lines = slots.map((slot) => ({
    name: slot,
    class: slot,
    points: frames.map(({ observation }, step) => [step, observation.trust_snapshot[slot]]),
  }));
  const label = `Trust by step. Now ${slots.map((slot) => `${slot} ${fixed(now[slot])}`).join(", ")}`;
  const lastX = Math.max(frames.length - 1, Math.min(subtasks_total, 10));
  return panel(
    "history",
    "Trust over time",
    "by step",
    lineChart(lines, { label, yTicks: [0, 0.5, 1], lastX }),
  );
}

export function trustView(session, frames) {
  const frame = frames.at(-1);
  const { observation, done } = frame;
  const last = frames.length > 1 && describeMove(frames.at(-2), frame);
  return [
    reshuffleView(session, frame),
    figures(frames),
    done && outcome(session, frames, missionEnding(frames)),
    h(
      "div.board",
      h("div.column", !done && resultView(session, frames, last), theatre(session, frames)),
      h(
        "div.side.column",
        guideView(session, frames, guide(observation)),
        recorder(session, frames, describeMove),
      ),
      graphView(session, frames),
      trustOverTime(frames),
    ),
    observation.oversight && oversightView(session, frames),
  ];
}
