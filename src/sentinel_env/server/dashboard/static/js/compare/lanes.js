// Several policies on one episode: a row each, and a bar for each step.

import { h } from "../lib/dom.js";
import { fixed, words } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { badge } from "../lib/widgets.js";
import { gameView } from "../views.js";

// With more steps than this, a bar is too narrow for a label.
const MAX_LABELLED = 40;

const stepsOf = ({ frames }) =>
  frames.slice(1).map((frame, index) => gameView().lanes.step(frames[index], frame));

const stepView = ({ look, size, label, title }, tallest) =>
  h(
    "span.move",
    { class: look.tone, title, role: "img", "aria-label": title },
    h(
      "span.well",
      h("span.fill", { style: `height: ${(100 * size) / tallest}%` }, icon(look.icon)),
    ),
    h("i", label),
  );

function laneView(lane, steps, { longest, tallest }) {
  const trigger = gameView().lanes.threshold(lane);
  const look = gameView().lanes.ending(lane);
  return h(
    "div.lane",
    { "data-key": lane.policy },
    h("div.who", h("strong", words(lane.policy)), lane.oracle && h("span.note", "told the truth")),
    h(
      "div.track",
      {
        class: longest > MAX_LABELLED && "dense",
        style: `--steps: ${longest}; --trigger: ${trigger ?? 0}`,
      },
      trigger && h("span.trigger"),
      steps.map((step) => stepView(step, tallest)),
    ),
    h("div.result", h("b", fixed(lane.score)), badge(look)),
  );
}

export function lanesView(lanes) {
  const steps = lanes.map(stepsOf);
  const longest = Math.max(...steps.map((each) => each.length));
  const { signed } = gameView().lanes;
  const tallest = signed ? 2 * Math.max(...steps.flat().map(({ size }) => size)) || 1 : 1;
  return h(
    "div.lanes",
    { class: signed && "signed" },
    lanes.map((lane, index) => laneView(lane, steps[index], { longest, tallest })),
  );
}

export function laneKey(lanes) {
  const looks = new Set(lanes.flatMap(stepsOf).map(({ look }) => look));
  return h("div.key.row", [...looks].map(badge), h("span.note", gameView().lanes.note));
}
