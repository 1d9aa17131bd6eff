// The Compare tab. Its address is #compare/TASK/TIER.

import { h } from "../lib/dom.js";
import { get, latestOnly, persist } from "../lib/http.js";
import { state, update } from "../lib/store.js";
import { button, panel } from "../lib/widgets.js";
import { hasTiers, taskField, tierField } from "../play/chooser.js";
import { reporting } from "../session/problems.js";
import { optionsOf } from "../session/session.js";
import { gameView } from "../views.js";
import { baselines } from "./baselines.js";
import { laneKey, lanesView } from "./lanes.js";

const PLAYING_MILLISECONDS = 60_000;

const loading = latestOnly();

/** What the address names, or else the task and tier of the episode on show. */
function chosen() {
  const [, named, level] = location.hash.split("/");
  const { tasks, tiers, default_task } = state.server;
  const asked = named ? { task_type: named, tier: level } : optionsOf(state.session);
  const task = tasks.find(({ name }) => name === asked.task_type)?.name ?? default_task;
  const tier = Number(asked.tier);
  return { task, tier: hasTiers(task) && tiers.includes(tier) ? tier : 0 };
}

const hashOf = ({ task, tier }) => `#compare/${task}/${tier}`;
const isChosen = (loaded) => loaded && hashOf(loaded) === hashOf(chosen());

const load = reporting(async () => {
  const [{ task, tier }, signal] = [chosen(), loading()];
  const ask = (...request) => persist(() => get(...request), signal);
  const [{ published }, { tasks }] = await Promise.all([
    ask("results", { tier }),
    ask("tasks", { tier }),
  ]);
  const { description } = tasks.find(({ name }) => name === task);
  const results = published.filter((result) => result.task === task);
  update({ compared: { task, tier, description, results } });
  const query = { task_type: task, tier };
  update({ comparison: await ask("ui/compare", query, { patience: PLAYING_MILLISECONDS }) });
});

export function openComparison() {
  history.replaceState(null, "", hashOf(chosen()));
  if (!isChosen(state.comparison) || !isChosen(state.compared)) load();
}

function sideBySide(comparison) {
  if (!isChosen(comparison)) {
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
  const { task, tier } = chosen();
  const compared = isChosen(state.compared) && state.compared;
  const choose = (name) => ({
    onchange: ({ target }) => location.assign(hashOf({ ...chosen(), [name]: target.value })),
  });
  return [
    h(
      "div.toolbar",
      h("div.intro", h("h2", "Before and after"), h("p", compared?.description)),
      h(
        "div.row",
        taskField(choose("task"), task),
        tierField(choose("tier"), task, tier),
        button("Another seed", () => load()),
      ),
    ),
    sideBySide(state.comparison),
    compared && baselines(compared),
  ];
}
