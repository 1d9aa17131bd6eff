// Any environment: its screens if it describes them, and otherwise its raw fields.

import { h } from "../lib/dom.js";
import { fixed, number } from "../lib/format.js";
import { lookOf } from "../lib/widgets.js";
import { guideView } from "../play/guide.js";
import { outcome } from "../play/outcome.js";
import { recorder } from "../play/recorder.js";
import { resultView } from "../play/result.js";
import { stats } from "../play/stats.js";
import { canPlay } from "../session/session.js";
import { actionsView, mainForm } from "./actions.js";
import { fieldsView } from "./fields.js";
import { formButton } from "./form.js";
import { sectionsView } from "./parts.js";
import { hasScreens, screenAt } from "./screens.js";
import { valueView } from "./value.js";

const BLANK = { guide: [], figures: [], focus: [], reference: [] };

function flatValues(value) {
  return typeof value === "object" ? Object.values(value ?? {}).flatMap(flatValues) : [value];
}

function describeMove(session, { action, observation }) {
  const { reasoning, unreadable, ...fields } = action;
  const title = flatValues(fields).join(" · ").replaceAll("\n", " · ") || "(empty)";
  const feedback = screenAt(session, observation.step_count)?.feedback;
  if (feedback)
    return { title, look: lookOf(feedback.mark), detail: feedback.text, about: feedback.about };
  const wasted = { tone: "bad", label: unreadable ? "Unreadable reply" : "Wasted move" };
  const detail = observation.last_action_error;
  return { title, look: detail && lookOf(wasted), detail };
}

function figures(screen, { observation, reward }) {
  const own = screen.figures.map(({ label, value, of }) => ({
    label,
    value: number(value, 2),
    of,
    share: of && value / of,
  }));
  const plain = [
    { label: "Steps", value: observation.step_count },
    { label: "Last reward", value: fixed(reward) },
  ];
  const score = { label: "Score", value: fixed(observation.score, 3), share: observation.score };
  return stats([...(own.length ? own : plain), score]);
}

function ending(screen, { info }) {
  if (!screen.ending) {
    const hidden = h("summary", "What was hidden");
    const details = h("details.truth", { open: "open" }, hidden, valueView(info.truth));
    return { headline: "Episode over", details };
  }
  const { headline, verdict, sections } = screen.ending;
  return { headline, look: verdict && lookOf(verdict), details: sectionsView(sections) };
}

const sheet = (name, label, sections, drawButton) =>
  sections.length > 0 &&
  h(`section.${name}.panel`, { "aria-label": label }, sectionsView(sections, drawButton));

export function genericView(session, frames) {
  const frame = frames.at(-1);
  const { observation, done } = frame;
  const current = hasScreens(session) ? screenAt(session, frames.length - 1) : BLANK;
  // The last screen stays until the next arrives, so that nothing jumps, but it cannot be played.
  session.lastScreen = current ?? session.lastScreen;
  const screen = session.lastScreen ?? BLANK;
  const playing = session.mode === "play" && !done && session.lastScreen;
  const form = playing && mainForm(session, observation, screen, Boolean(current));
  const drawButton = form && canPlay(session) && ((move) => formButton(session, form, move));
  const at = current ? frames : frames.slice(0, (session.screens?.indexOf(screen) ?? 0) + 1);
  const last = at.length > 1 && describeMove(session, at.at(-1));
  return [
    figures(screen, frame),
    done && current && outcome(session, frames, ending(screen, frame)),
    h(
      "div.arena",
      { "aria-busy": !current },
      h(
        "div.column",
        !(done && current) && resultView(session, at, last),
        !hasScreens(session) && fieldsView(observation),
        sheet("focus", "Now", screen.focus, drawButton),
        sheet("reference", "To look up", screen.reference),
        guideView(session, frames, screen.guide),
      ),
      h(
        "div.side.column",
        form && actionsView(session, form),
        recorder(session, frames, (_, after) => describeMove(session, after)),
      ),
    ),
  ];
}
