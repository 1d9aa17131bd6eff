import { h } from "../lib/dom.js";
import { get } from "../lib/http.js";
import { state, update } from "../lib/store.js";
import { button, field, panel, select } from "../lib/widgets.js";
import { reporting } from "../session/problems.js";
import { gameView } from "../views.js";
import { baselines } from "./baselines.js";
import { laneKey, lanesView } from "./lanes.js";

const chosenTask = () => state.comparedTask ?? state.server.default_task;

export const loadComparison = reporting(async (task = chosenTask()) => {
  update({ comparedTask: task });
  const comparison = await get("ui/compare", { task_type: task });
  if (task === chosenTask()) update({ comparison });
});

function sideBySide(comparison) {
  if (comparison?.task !== chosenTask()) {
    return panel("comparison", "One episode, every policy", null, h("p.empty", "Playing…"));
  }
  const { lanes, seed } = comparison;
  return panel(
    "comparison",
    "One episode, every policy",
    `Played just now, on a seed of its own: ${seed}`,
    gameView().lanes.dealt(lanes[0]),
    lanesView(lanes),
    laneKey(lanes),
  );
}

export function compareView() {
  const { tasks } = state.server;
  const choices = tasks.map(({ name, difficulty }) => [name, `${name} · ${difficulty}`]);
  const onchange = ({ target }) => loadComparison(target.value);
  return [
    h(
      "div.toolbar",
      h(
        "div.intro",
        h("h2", "Before and after"),
        h("p", tasks.find(({ name }) => name === chosenTask()).description),
      ),
      h(
        "div.row",
        field("Task", select({ onchange }, choices, chosenTask())),
        button("Another seed", () => loadComparison()),
      ),
    ),
    sideBySide(state.comparison),
    baselines(chosenTask()),
  ];
}
