// How an episode ended.

import { h } from "../lib/dom.js";
import { measureWords, number } from "../lib/format.js";
import { badge, button } from "../lib/widgets.js";
import { saveRecord } from "../session/records.js";
import { playAnother } from "../session/session.js";
import { moveButton } from "./gestures.js";
import { resultMark } from "./result.js";
import { reviewView } from "./review.js";

export const verdict = (success) =>
  success
    ? { tone: "good", icon: "check", label: "Success" }
    : { tone: "bad", icon: "cross", label: "No success" };

function measures(metrics, labels) {
  const facts = Object.entries(metrics)
    .filter(([, value]) => value != null)
    .map(([name, value]) =>
      h("div", h("dt", labels[name] ?? measureWords(name)), h("dd", number(value))),
    );
  return h("details.measures", h("summary", "All the measures"), h("dl.facts", facts));
}

/** `look` replaces the verdict, `labels` name metrics, and `details` stand above the review. */
export function outcome(session, frames, { headline, title, look, labels = {}, details }) {
  const { info } = frames.at(-1);
  return h(
    "section.outcome.panel",
    { "aria-label": "Result", ...resultMark(session, frames) },
    h(
      "div.summary",
      { role: "status" },
      h("h2", headline),
      h(
        "div.row",
        badge(look ?? verdict(info.success)),
        title && h("strong", title),
        h("span.note", `Score ${number(info.score, 4)} · seed ${info.seed}`),
      ),
    ),
    h(
      "div.row",
      moveButton("Play another", () => playAnother(session), { class: "primary" }),
      !session.record && button("Save record", () => saveRecord(session)),
    ),
    details,
    reviewView(session),
    measures(info.metrics, labels),
  );
}
