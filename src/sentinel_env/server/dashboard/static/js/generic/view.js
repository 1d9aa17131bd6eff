// Any environment, drawn from its schema.

import { h } from "../lib/dom.js";
import { fixed, words } from "../lib/format.js";
import { state } from "../lib/store.js";
import { panel } from "../lib/widgets.js";
import { promptView } from "../play/advice.js";
import { outcome } from "../play/outcome.js";
import { recorder } from "../play/recorder.js";
import { stats } from "../play/stats.js";
import { actionsView } from "./actions.js";
import { factsView, isEmpty, isShort, valueView } from "./value.js";

// Every observation has these, and other panels show them.
const COMMON = [
  "task_type",
  "step_count",
  "score",
  "reward_breakdown",
  "last_action_error",
  "prompt",
  "rules_name",
  "tier",
];

function observationView(observation) {
  const { properties } = state.server.schema.observation;
  const toolNames = String(state.server.tools.map(({ name }) => name)); // "Your move" lists them
  const entries = Object.entries(observation).filter(
    ([name, value]) =>
      name in properties &&
      !COMMON.includes(name) &&
      !isEmpty(value) &&
      String(value) !== toolNames,
  );
  // A sentence keeps its place even when it happens to be short.
  const isFact = ([, value]) => isShort(value) && !/ .*[.?!]$/.test(value);
  const blocks = entries
    .filter((entry) => !isFact(entry))
    .map(([name, value]) =>
      h(
        "div.block",
        { "data-key": name },
        h("h3", words(name), h("span.note", properties[name].description)),
        valueView(value),
      ),
    );
  const task = state.server.tasks.find(({ name }) => name === observation.task_type);
  return panel(
    "observation",
    "Observation",
    observation.tier ? `Tier ${observation.tier}` : task?.description, // a task describes tier 0
    factsView(entries.filter(isFact)),
    blocks,
  );
}

function flatValues(value) {
  return typeof value === "object" ? Object.values(value ?? {}).flatMap(flatValues) : [value];
}

function describeMove(_, { action }) {
  const { reasoning, unreadable, ...fields } = action;
  return { title: flatValues(fields).join(" · ") || "(empty)" };
}

function ending(session, frame) {
  return panel(
    "ending",
    "Result",
    null,
    outcome(session, frame, "Episode over"),
    h(
      "details.truth",
      { open: "open" },
      h("summary", "What was hidden"),
      valueView(frame.info.truth),
    ),
  );
}

export function genericView(session, frames) {
  const frame = frames.at(-1);
  const { observation, reward, done } = frame;
  const total = frames.reduce((sum, each) => sum + (each.reward ?? 0), 0);
  return [
    stats([
      { label: "Steps", value: observation.step_count },
      { label: "Score", value: fixed(observation.score, 3), share: observation.score },
      { label: "Last reward", value: fixed(reward) },
      { label: "Sum of rewards", value: fixed(total) },
    ]),
    h(
      "div.arena",
      h(
        "div.column",
        done && ending(session, frame),
        observationView(observation),
        promptView(session),
      ),
      h(
        "div.side.column",
        !done && session.mode === "play" && actionsView(session, observation),
        recorder(session, frames, describeMove),
      ),
    ),
  ];
}
