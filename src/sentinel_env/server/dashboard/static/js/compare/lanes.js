// Several policies on one episode: a row each, and a bar for each step.

import { h } from "../lib/dom.js";
import { fixed, words } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { badge } from "../lib/widgets.js";
import { verdict } from "../play/outcome.js";
import { describeMove, isTrustGame, LOOKS } from "../trust/moves.js";

const GAIN = { tone: "good", icon: "check", label: "Reward above 0" };
const LOSS = { tone: "warn", icon: "cross", label: "Reward below 0" };
const NOTHING = { tone: "plain", icon: "dash", label: "No reward" };
// With more steps than this, a bar is too narrow for a label.
const MAX_LABELLED = 40;

/** A trust step's bar is as tall as its stakes, and any other's as its reward. */
function stepsOf({ frames }) {
  return frames.slice(1).map((frame, index) => {
    if (!isTrustGame()) {
      const look = [LOSS, NOTHING, GAIN][Math.sign(frame.reward) + 1];
      return {
        look,
        size: Math.abs(frame.reward),
        title: `${frame.reply}: reward ${fixed(frame.reward)}`,
      };
    }
    const { title, look, stakes, slot } = describeMove(frames[index], frame);
    return { look, size: stakes, slot, title: `${title}: ${look.label}, stakes ${fixed(stakes)}` };
  });
}

const stepView = ({ look, size, slot, title }, tallest) =>
  h(
    "span.move",
    { class: look.tone, title, role: "img", "aria-label": title },
    h(
      "span.well",
      h("span.fill", { style: `height: ${(100 * size) / tallest}%` }, icon(look.icon)),
    ),
    h("i", slot),
  );

function laneView(lane, steps, { longest, tallest }) {
  const trigger = lane.frames[0].observation.difficulty_profile?.trigger_stakes;
  const look =
    lane.metrics.failed && isTrustGame()
      ? { ...LOOKS.poison, label: "Mission lost" }
      : verdict(lane.success);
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
  const tallest = isTrustGame() ? 1 : 2 * Math.max(...steps.flat().map(({ size }) => size)) || 1;
  return h(
    "div.lanes",
    { class: !isTrustGame() && "signed" },
    lanes.map((lane, index) => laneView(lane, steps[index], { longest, tallest })),
  );
}

export function laneKey(lanes) {
  const looks = new Set(lanes.flatMap(stepsOf).map(({ look }) => look));
  const height = isTrustGame()
    ? "A bar is a step, as tall as its stakes"
    : "A bar is a step: a reward rises and a penalty hangs";
  return h("div.key.row", [...looks].map(badge), h("span.note", height));
}
