// The options of the episode on show, which are also the form for starting another.

import { h } from "../lib/dom.js";
import { words } from "../lib/format.js";
import { state, update } from "../lib/store.js";
import { button, field, select, submitted } from "../lib/widgets.js";
import { asOptions, sameOptions } from "../session/address.js";
import { optionsOf, start } from "../session/session.js";
import { gameView } from "../views.js";

const ALWAYS_SHOWN = ["task_type", "tier", "seed"];

export function taskField(attributes, task) {
  const choices = state.server.tasks.map(({ name, difficulty }) => [
    name,
    `${name} · ${difficulty}`,
  ]);
  return field("Task", select(attributes, choices, task));
}

export const hasTiers = (task) => state.server.tiered_tasks.includes(task);

export function tierField(attributes, task, tier) {
  const { tiers } = state.server;
  const choices = tiers.map((each) => [String(each), each ? String(each) : "0 · tutorial"]);
  const fixed = !hasTiers(task) && { disabled: true, title: `${task} has no tiers` };
  const chosen = String(tier ?? 0);
  return tiers.length > 1 && field("Tier", select({ ...attributes, ...fixed }, choices, chosen));
}

const tick = (label, attributes) =>
  h(
    "label.check",
    { title: attributes.title, "data-key": attributes.name },
    h("input", { type: "checkbox", ...attributes }),
    label,
  );

/** The control for one of the options that the environment offers here. */
function offered(name, value) {
  const property = state.server.schema.reset.properties[name];
  const { type, minimum: min, maximum: max } = property.anyOf?.[0] ?? property;
  const title = property.description;
  if (type === "boolean") return tick(words(name), { name, title, value: true, checked: !!value });
  const box = { type: "number", name, title, min, max, value: value ?? "", placeholder: "all" };
  return field(words(name), h("input.short", box));
}

/** Any other option of the episode can only be kept or dropped. */
function otherControls(current, chosen) {
  const { toolbar_options: names } = state.server;
  const carried = Object.keys(current).filter(
    (name) => ![...ALWAYS_SHOWN, ...names].includes(name),
  );
  return [
    names.map((name) => offered(name, chosen[name])),
    carried.map((name) =>
      tick(`${words(name)}: ${current[name]}`, {
        name,
        value: current[name],
        checked: name in chosen,
      }),
    ),
  ];
}

function read(form) {
  const { task, tier, ...given } = Object.fromEntries(new FormData(form));
  return asOptions({ ...given, task_type: task, tier: (hasTiers(task) && Number(tier)) || null });
}

function startFrom(form) {
  // Keys are shortcuts again, and not more digits of the seed.
  document.activeElement.blur();
  start(read(form));
}

export function chooser(session) {
  const current = optionsOf(session);
  const chosen = state.draft ?? current;
  const changed = !sameOptions(chosen, current);
  const oninput = ({ currentTarget }) => update({ draft: read(currentTarget) });
  const seedBox = { name: "seed", placeholder: "random", inputmode: "numeric", size: 8 };
  // Another client's options are secret, and an empty box would say that one was not set.
  const known = !session || session.options;
  return h(
    "form.row",
    { "data-key": session?.id, autocomplete: "off", oninput, onsubmit: submitted(startFrom) },
    taskField({ name: "task" }, chosen.task_type),
    tierField({ name: "tier" }, chosen.task_type, chosen.tier),
    field("Seed", h("input", { ...seedBox, value: chosen.seed ?? "" })),
    known && otherControls(current, chosen),
    h(
      "button",
      { class: changed && "primary", "data-key": "new" },
      `New ${gameView().episodeWord}`,
    ),
    gameView().buttons(session),
    changed && button("Not started: undo", () => update({ draft: null }), { class: "quiet small" }),
  );
}
