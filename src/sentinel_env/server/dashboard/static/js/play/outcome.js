// How an episode ended.

import { h } from "../lib/dom.js";
import { number, words } from "../lib/format.js";
import { badge, button } from "../lib/widgets.js";
import { saveRecord } from "../session/records.js";
import { start } from "../session/session.js";

export const verdict = (success) =>
  success
    ? { tone: "good", icon: "check", label: "Success" }
    : { tone: "bad", icon: "cross", label: "No success" };

export function outcome(session, { info, observation }, title) {
  const again = () =>
    start({ task_type: observation.task_type, adaptive: session.options?.adaptive });
  const measured = Object.entries(info.metrics).filter(([, value]) => value != null);
  return h(
    "div.outcome",
    h(
      "div.row",
      { role: "status" },
      h("h3", title),
      badge(verdict(info.success)),
      h("span.note", `Score ${number(info.score, 4)} · seed ${info.seed}`),
    ),
    h(
      "dl.facts",
      measured.map(([name, value]) => h("div", h("dt", words(name)), h("dd", number(value)))),
    ),
    h(
      "div.row",
      button("Play another", again, { class: "primary" }),
      !session.record && button("Save record", () => saveRecord(session)),
    ),
  );
}
