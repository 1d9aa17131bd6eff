// The flight recorder: each step, newest first, with its reward's components.

import { h } from "../lib/dom.js";
import { count, fixed, measureWords, number } from "../lib/format.js";
import { badge, button, meter, panel } from "../lib/widgets.js";
import { goToStep } from "../session/session.js";

const MAX_ROWS = 200;

function scrubber(session, step) {
  const last = session.frames.length - 1;
  const oninput = ({ target }) => goToStep(session, Number(target.value));
  const range = { type: "range", min: 0, max: last, value: step, disabled: !last, oninput };
  return [
    session.cursor !== null &&
      button("Last step", () => goToStep(session, last), { class: "small" }),
    h(
      "label.scrubber",
      h("input", { ...range, "aria-label": "Step on show" }),
      `${step} / ${last}`,
    ),
  ];
}

/** A failed mission adds the same event many times over. */
function merged(events) {
  const runs = [];
  for (const event of events) {
    const run = runs.at(-1);
    if (run?.kind === event.kind && run.reward === event.reward) run.times += 1;
    else runs.push({ ...event, times: 1 });
  }
  return runs;
}

/** A single term that is named as its event would only repeat it. */
const ownTerms = (kind, components) =>
  String(Object.keys(components)) === kind ? [] : Object.entries(components);

const eventView = ({ kind, reward, components, times }) =>
  h(
    "dl.terms",
    h(
      "div.total",
      h("dt", measureWords(kind), times > 1 && `, ${count(times, "time")}`),
      h("dd", number(reward, 4)),
    ),
    ownTerms(kind, components).map(([name, value]) =>
      h(
        "div.term",
        { class: value < 0 && "bad" },
        h("dt", measureWords(name)),
        h("dd", meter(Math.abs(value)), fixed(value)),
      ),
    ),
  );

function row(frame, { title, look, detail, alerts = [] }, events, isLatest) {
  const { step_count: step, last_action_error: error } = frame.observation;
  const terms = merged(events).map(eventView);
  const summary = [
    h("span.step", step),
    h("span.what", h("span", title), [look, ...alerts].filter(Boolean).map(badge)),
    h("b", fixed(frame.reward)),
  ];
  const said = [
    detail && h("p.note", detail),
    frame.action.reasoning && h("q", frame.action.reasoning),
    error && !detail?.includes(error) && h("p.wasted", `Wasted: ${error}`),
  ];
  const open = isLatest && "open";
  return h(
    "li",
    { "data-key": `${step} ${open}` },
    h("details", { open }, h("summary", summary), said, terms),
  );
}

/** `describe(before, after)` gives a step's {title, look, detail, alerts}. */
export function recorder(session, frames, describe) {
  const step = frames.length - 1;
  const events = Map.groupBy(session.events, (event) => event.step);
  const rows = [];
  for (let at = step; at > Math.max(0, step - MAX_ROWS); at--) {
    rows.push(
      row(frames[at], describe(frames[at - 1], frames[at]), events.get(at) ?? [], at === step),
    );
  }
  return panel(
    "recorder",
    "Flight recorder",
    scrubber(session, step),
    step ? h("ol", rows) : h("p.note", "Each move appears here, with the terms of its reward."),
  );
}
