// Choosing an episode, and where the one on show comes from.

import { copyButton } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { address } from "../lib/http.js";
import { state, update } from "../lib/store.js";
import { badge, button, field, select, submitted } from "../lib/widgets.js";
import { latest } from "../session/frames.js";
import { openRecord } from "../session/records.js";
import { start } from "../session/session.js";
import { gameView } from "../views.js";

const LINKS = {
  connecting: { tone: "plain", icon: "clock", label: "Connecting" },
  live: { tone: "good", icon: "play", label: "Live" },
  reconnecting: { tone: "warn", icon: "warning", label: "Reconnecting" },
  ended: { tone: "plain", icon: "flag", label: "Ended" },
  closed: { tone: "bad", icon: "cross", label: "Closed" },
  record: { tone: "plain", icon: "clock", label: "Saved record" },
};

function startFrom({ elements }) {
  start({
    task_type: elements.task.value,
    tier: elements.tier?.value,
    seed: elements.seed.value.trim() || undefined,
    adaptive: elements.adaptive?.checked,
  });
}

function chooser(session) {
  const { tasks, default_task, adaptive, tiers } = state.server;
  const choices = tasks.map(({ name, difficulty }) => [name, `${name} · ${difficulty}`]);
  const task = session?.frames[0]?.observation.task_type ?? default_task;
  const tier = String(session?.frames[0]?.observation.tier ?? 0);
  const tierChoices = tiers.map((each) => [String(each), each ? String(each) : "0 · tutorial"]);
  const seedBox = { name: "seed", placeholder: "hidden", inputmode: "numeric", size: 8 };
  return h(
    "form.row",
    { onsubmit: submitted(startFrom) },
    field("Task", select({ name: "task" }, choices, task)),
    tiers.length > 1 && field("Tier", select({ name: "tier" }, tierChoices, tier)),
    field("Seed", h("input", { ...seedBox, autocomplete: "off" })),
    adaptive && h("label.check", h("input", { type: "checkbox", name: "adaptive" }), "Adaptive"),
    h("button", `New ${gameView().episodeWord}`),
    gameView().buttons(session),
  );
}

function recordPicker({ file, index, count, policy, cut }) {
  const onchange = ({ target }) => target.reportValidity() && openRecord(file, target.value - 1);
  const box = { type: "number", min: 1, max: count, required: true, value: index + 1, onchange };
  return [
    policy && h("span.note", `Played by ${policy}`),
    count > 1 && field(`Record, of ${cut ? "the first " : ""}${count}`, h("input.short", box)),
  ];
}

function source(session) {
  const link = () => address("trust-dashboard", { session_id: session.id }).href;
  const takeControl = () => update({ session: Object.assign(session, { mode: "play" }) });
  const running = latest(session)?.done === false && !session.gone;
  return [
    session.mode === "watch" && h("span.note", "Watching another client"),
    h("span.link", { role: "status" }, badge(LINKS[session.link])),
    session.mode === "watch" && running && button("Take control", takeControl),
    session.record ? recordPicker(session.record) : copyButton("Copy watch link", link),
  ];
}

function opener() {
  const onchange = ({ target }) => {
    if (target.files.length) openRecord(target.files[0]);
    target.value = "";
  };
  return h("label.button", "Open record", h("input.unseen", { type: "file", onchange }));
}

export const toolbar = (session) =>
  h(
    "div.toolbar",
    { "data-session": session?.id },
    chooser(session),
    h("div.row", session && source(session), opener()),
  );
