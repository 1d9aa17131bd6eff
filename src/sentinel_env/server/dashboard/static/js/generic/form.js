// A form: boxes, and buttons that each send some of them. See core/screen.py for their fields.
// What is typed is kept on the session, so it outlives a change of tool or tab.

import { h } from "../lib/dom.js";
import { update } from "../lib/store.js";
import { button, select, submitted } from "../lib/widgets.js";
import { askFirst, moveButton } from "../play/gestures.js";
import { latest } from "../session/frames.js";

const MAX_CHIPS = 16;

function draftOf(session, key) {
  session.drafts ??= {};
  session.drafts[key] ??= { texts: {}, missing: [] };
  return session.drafts[key];
}

const textOf = (draft, { name, initial = "" }) => draft.texts[name] ?? initial;
const isTyped = ({ choices = {} }) => !Object.keys(choices).length;
const boxesOf = ({ needs = [], takes = [] }) => [...needs, ...takes];

function chips(name, choices, chosen, fill) {
  const chip = ([value, label]) => {
    const radio = { type: "radio", name, value, checked: value === chosen };
    return h("label.chip", h("input.unseen", { ...radio, onchange: () => fill(value) }), label);
  };
  return h("div.row", choices.map(chip));
}

function control(box, text, fill, { id, optional }) {
  const choices = Object.entries(box.choices ?? {});
  const input = { name: box.name, id, value: text, oninput: ({ target }) => fill(target.value) };
  if (choices.length > MAX_CHIPS) return select(input, [["", ""], ...choices], text);
  if (choices.length) {
    const none = optional && !box.initial ? [["", "not given"]] : [];
    return chips(box.name, [...none, ...choices], text, fill);
  }
  if (box.prose) return h("textarea", { ...input, rows: 2 }, text);
  return h("input", { ...input, autocomplete: "off", autocapitalize: "off" });
}

function boxView(box, form, draft) {
  const { name, label, help, suggestions = [] } = box;
  const [text, id] = [textOf(draft, box), `${form.key}-${name}`];
  const fill = (value) => {
    draft.texts[name] = value;
    update();
  };
  const optional = !form.buttons.some(({ needs }) => needs?.includes(name));
  // A suggestion never replaces the player's own words.
  const disabled = text !== "" && !suggestions.includes(text);
  const suggest = (each) => button(each, () => fill(each), { class: "suggestion small", disabled });
  return h(
    "div.entry",
    { role: "group", "aria-labelledby": `label-${id}`, "data-key": name },
    h("label", { id: `label-${id}`, for: id }, label),
    control(box, text, fill, { id, optional }),
    suggestions.length > 0 &&
      h("div.suggestions.row", h("small", "Fill in:"), suggestions.map(suggest)),
    draft.missing.includes(name) &&
      !text.trim() &&
      h("p.missing", { role: "alert" }, "This move needs this."),
    help && h("small", help),
  );
}

/** Typed text that a move would not send must be neither dropped unseen nor kept for the next. */
function mayLeaveOut(unsent, draft, { label }) {
  const quotes = unsent.map((box) => h("p", `${box.label}: `, h("q", textOf(draft, box))));
  return askFirst(`${label} does not send what you typed`, quotes, [
    ["", "Go back"],
    ["play", "Discard it and play"],
  ]);
}

/** Plays `move` with the boxes of `form`. `form.send` resolves to true if it was played. */
export async function pressIn(session, form, move) {
  const draft = draftOf(session, form.key);
  const filled = form.boxes.filter((box) => textOf(draft, box).trim());
  const sent = filled.filter(({ name }) => boxesOf(move).includes(name));
  draft.missing = (move.needs ?? []).filter((name) => !sent.some((box) => box.name === name));
  if (draft.missing.length) {
    document.getElementsByName(draft.missing[0])[0].focus();
    return update();
  }
  const unsent = move.keeps ? [] : filled.filter((box) => isTyped(box) && !sent.includes(box));
  if (unsent.length && !(await mayLeaveOut(unsent, draft, move))) return;
  const before = { ...draft.texts };
  const texts = Object.fromEntries(sent.map((box) => [box.name, textOf(draft, box)]));
  const played = await (move.send ?? form.send)({ ...move.values, ...texts });
  if (!played || move.keeps || latest(session).observation.last_action_error) return;
  for (const [name, text] of Object.entries(before)) {
    if (draft.texts[name] === text) delete draft.texts[name];
  }
  update();
}

/** `form.ready` is false while the form is for an earlier step. */
export function formButton(session, form, move) {
  const note = move.closed || move.note;
  const sends = boxesOf(move).length > 0;
  return moveButton([move.label, note && h("small", note)], () => pressIn(session, form, move), {
    ready: form.ready,
    disabled: Boolean(move.closed),
    class: sends && "primary",
    "aria-label": move.label,
    "aria-description": note,
    "data-key": move.label,
  });
}

/** Enter presses the button that sends the boxes. Where there are several lines, it takes Ctrl. */
function sendOnEnter(event) {
  const { key, ctrlKey, metaKey, isComposing, target, currentTarget } = event;
  if (key !== "Enter" || isComposing || !(ctrlKey || metaKey || target.matches("input"))) return;
  event.preventDefault();
  currentTarget.querySelector(".primary")?.click();
}

/** `form` is {key, boxes, buttons, send, ready}. The buttons that send no box come first. */
export function formView(session, form) {
  const draft = draftOf(session, form.key);
  const row = (name, moves) =>
    moves.length > 0 &&
    h(
      `div.${name}.row`,
      moves.map((move) => formButton(session, form, move)),
    );
  const sends = (move) => boxesOf(move).length > 0;
  return h(
    "form.entries",
    { "data-key": form.key, onsubmit: submitted(() => {}), onkeydown: sendOnEnter },
    row(
      "quick",
      form.buttons.filter((move) => !sends(move)),
    ),
    form.boxes.map((box) => boxView(box, form, draft)),
    row("send", form.buttons.filter(sends)),
  );
}
