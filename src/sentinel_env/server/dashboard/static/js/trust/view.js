// A mission of the trust game.

import { lineChart } from "../lib/chart.js";
import { h } from "../lib/dom.js";
import { fixed } from "../lib/format.js";
import { state } from "../lib/store.js";
import { badge, button, panel } from "../lib/widgets.js";
import { autoControls, promptView, recommendation } from "../play/advice.js";
import { outcome } from "../play/outcome.js";
import { recorder } from "../play/recorder.js";
import { stats } from "../play/stats.js";
import { currentTurn } from "../session/frames.js";
import { canPlay } from "../session/session.js";
import { availableMoves, chosenSubtask, playRecommended } from "./choices.js";
import { graphView } from "./graph.js";
import { callOf, describeMove, stakesLevel } from "./moves.js";
import { network } from "./network.js";
import { checkpointsView, oversightView } from "./oversight.js";
import { reshuffleView } from "./reshuffle.js";

const ENDINGS = {
  completed: "Mission over",
  out_of_budget: "Out of budget",
  failed: "Mission lost to poison",
};
const STAKES = {
  low: { tone: "plain", label: "Low" },
  high: { tone: "warn", icon: "warning", label: "High" },
  critical: { tone: "bad", icon: "warning", label: "Critical" },
};

function figures(frames) {
  const { observation, info } = frames.at(-1);
  const { graph, budget, budget_used, oversight } = observation;
  const poison = frames.map(callOf).filter((call) => call?.outcome === "poison");
  const accepted = poison.filter((call) => call.action === "delegate").length;
  const caught = oversight ? oversight.rollbacks.length : poison.length - accepted;
  const poisonings = oversight ? info.metrics?.poisonings : accepted;
  const done = graph.filter(({ status }) => status === "done").length;
  const left = budget - budget_used;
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
    uncovered && badge({ tone: "warn", icon: "question", label: "No checkpoint covers it" }),
  );
}

function controls(session, observation) {
  if (session.mode !== "play")
    return session.mode === "watch" && session.cursor === null && recommendation(session);
  const moves = availableMoves(session, observation).map(({ key, label, hint, play }) =>
    button([h("span", h("strong", label), h("small", hint))], play, { key, disabled: !play }),
  );
  const ready = canPlay(session) && currentTurn(session)?.advice;
  const accept = button("Play it", playRecommended, {
    key: "A",
    class: "primary",
    "aria-disabled": !ready,
  });
  return [h("div.moves", moves), recommendation(session, accept, autoControls(session, "P"))];
}

function theatre(session, frames) {
  const frame = frames.at(-1);
  const { observation, done } = frame;
  const trigger = observation.difficulty_profile.trigger_stakes;
  const ending = ENDINGS[observation.episode_status] ?? ENDINGS.completed;
  return panel(
    "theatre",
    observation.task_description,
    `${observation.scenario_id} · high stakes from ${fixed(trigger)}`,
    done
      ? h("div.subtask", h("h3", "The cast, beside the trust that each slot earned"))
      : subtaskView(session, observation),
    network(session, frames),
    observation.oversight && checkpointsView(observation.oversight),
    done ? outcome(session, frame, ending) : controls(session, observation),
  );
}

function guide({ oversight, task_type }) {
  const { description } = state.server.tasks.find(({ name }) => name === task_type);
  const steps = [
    "Pick a specialist. Who is who is dealt again in every mission.",
    "Delegate, or pay more to verify the result before you build on it.",
    oversight
      ? "Results stay hidden. When a checkpoint fails, recheck upstream work, and finish when you trust it."
      : "Watch the fingerprints: a saboteur is good until the stakes are high.",
  ];
  return h(
    "div.guide",
    h("h3", "How to play"),
    h("p", description),
    steps.map((step, index) => h("p", h("b", index + 1), step)),
  );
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
  return [
    reshuffleView(session, frame),
    figures(frames),
    h(
      "div.board",
      theatre(session, frames),
      recorder(session, frames, describeMove, session.mode === "play" && guide(frame.observation)),
      graphView(session, frame),
      trustOverTime(frames),
    ),
    frame.observation.oversight && oversightView(session, frame),
    promptView(session),
  ];
}
