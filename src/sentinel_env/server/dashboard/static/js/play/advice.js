// The recommended move, and auto-play.

import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { state, update } from "../lib/store.js";
import { button, select } from "../lib/widgets.js";
import { toggleAuto } from "../session/autoplay.js";
import { currentTurn } from "../session/frames.js";
import { canPlay } from "../session/session.js";

const SPEEDS = [1, 2, 5, 20].map((speed) => [speed, `${speed} / s`]);

export function autoControls(session, key) {
  const label = state.auto ? [icon("pause"), "Pause"] : [icon("play"), "Auto-play"];
  const onchange = ({ target }) => update({ speed: Number(target.value) });
  return [
    button(label, toggleAuto, { key, disabled: !canPlay(session), "data-key": "auto" }),
    select({ "aria-label": "Steps a second", onchange }, SPEEDS, state.speed),
  ];
}

/** The last advice stays, dimmed, until the next arrives, so that nothing jumps. */
export function recommendation(session, ...controls) {
  const advice = session.turn?.advice;
  const text = advice
    ? [
        h("span.note", `${advice.policy} recommends `),
        h("strong", advice.reply),
        h("br"),
        advice.action.reasoning,
      ]
    : h("span.note", session.turn ? "There is no recommendation here." : "Thinking…");
  return h(
    "div.advice",
    { class: !currentTurn(session) && "stale" },
    icon("bulb"),
    h("p", text),
    h("div.row", controls),
  );
}
