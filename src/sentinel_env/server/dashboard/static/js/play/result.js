// What became of the last move, and bringing it into view.

import { h } from "../lib/dom.js";
import { state } from "../lib/store.js";
import { badge } from "../lib/widgets.js";
import { lessonView } from "./review.js";

/** The attributes of the element that `revealResult` scrolls to. */
export const resultMark = (session, frames) => ({
  "data-result": `${session.key} ${frames.length}`,
});

const lastMove = (step, { title, look, alerts = [], detail, about }) =>
  h(
    "div.last",
    { class: look?.tone ?? "plain", role: "status" },
    h(
      "div.row",
      h("span.note", `Move ${step}`),
      h("strong", title),
      [look, ...alerts].filter(Boolean).map(badge),
    ),
    about && h("q", about),
    detail && h("p", detail),
  );

/** `move` is as the recorder's rows have it. A move that the review led to stands in its place. */
export const resultView = (session, frames, move) =>
  h(
    "div.result",
    resultMark(session, frames),
    lessonView(session, frames) || (move && lastMove(frames.length - 1, move)),
  );

const LOWEST_IN_VIEW = 0.6; // of the window's height
let revealed = null;

/** Scrolls once for each step that the person asked for: not while they scrub or only look on. */
export function revealResult() {
  const result = document.querySelector("[data-result]");
  if (!result || result.dataset.result === revealed) return;
  revealed = result.dataset.result;
  const { session, auto } = state;
  const playing = session.mode === "play" && (!auto || result.matches(".outcome"));
  if (!(playing || session.lesson) || document.activeElement.type === "range") return;
  // In a wide window the recorder shows the result, and this element is empty or hidden.
  const shown = result.checkVisibility() ? result : result.closest(".board, .arena");
  const { top } = shown.getBoundingClientRect();
  const below = session.frames.length > 1 && top > innerHeight * LOWEST_IN_VIEW;
  const narrow = matchMedia("(width < 1180px)").matches;
  if (top < 0 || below || (narrow && session.frames.length > 1)) shown.scrollIntoView();
}
