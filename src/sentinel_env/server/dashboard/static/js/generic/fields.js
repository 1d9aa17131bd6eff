// An observation's raw fields, for an environment that describes no screens.

import { h } from "../lib/dom.js";
import { words } from "../lib/format.js";
import { state } from "../lib/store.js";
import { panel } from "../lib/widgets.js";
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

export function fieldsView(observation) {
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
