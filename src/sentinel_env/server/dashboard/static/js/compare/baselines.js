// The published results, as a table with each mean and its interval drawn in.

import { h } from "../lib/dom.js";
import { fixed, measureWords, number, percent, words } from "../lib/format.js";
import { state } from "../lib/store.js";
import { panel, table } from "../lib/widgets.js";

function interval({ score, ci95, oracle }) {
  const [low, high] = (ci95 ?? [score, score]).map((end) => Math.min(1, Math.max(0, end)));
  return h(
    "span.interval",
    { class: oracle && "oracle" },
    h("span.mean", { style: `width: ${score * 100}%` }),
    h("span.whisker", { style: `left: ${low * 100}%; width: ${(high - low) * 100}%` }),
  );
}

function taskTable(results) {
  const measured = (name) => results.some(({ metrics }) => metrics[name] != null);
  const names = Object.keys(results[0].metrics).filter(measured);
  const rows = results.map((result) => [
    h(
      "span",
      { title: state.server.policies[result.policy] },
      words(result.policy),
      result.oracle && h("span.note", " (told the truth)"),
    ),
    interval(result),
    h("b", fixed(result.score, 3)),
    result.ci95?.map((end) => fixed(end, 3)).join(" to "),
    percent(result.success),
    ...names.map((name) => number(result.metrics[name], 2)),
  ]);
  return table(
    [
      "Policy",
      "Mean score, from 0 to 1",
      "Score",
      "95% interval",
      "Success",
      ...names.map(measureWords),
    ],
    rows,
  );
}

export function baselines({ task, tier, results }) {
  if (!results.length) {
    return panel(
      "baselines",
      "Published baselines",
      null,
      h("p.empty", `None are published for ${task}.`),
    );
  }
  const [{ episodes, options, first_seed }] = results;
  const split = options?.split ? `, ${options.split} split` : "";
  const source = `Tier ${tier}, ${episodes.toLocaleString("en")} episodes from seed ${first_seed}${split}`;
  return panel("baselines", "Published baselines", source, taskTable(results));
}
