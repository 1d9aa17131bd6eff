// The ways to make a move in any environment: a form, a tool, a listed reply or free text.

import { h } from "../lib/dom.js";
import { words } from "../lib/format.js";
import { state, update } from "../lib/store.js";
import { button, panel } from "../lib/widgets.js";
import { autoControls, recommendation } from "../play/advice.js";
import { moveButton } from "../play/gestures.js";
import { currentTurn } from "../session/frames.js";
import { act, callTool, canPlay } from "../session/session.js";
import { formView, pressIn } from "./form.js";
import { schemaForm, typed } from "./schema.js";

const MAX_QUICK_REPLIES = 8;
const FORM_TOOL = "screen form";
const REPLY = {
  key: "reply",
  boxes: [
    {
      name: "text",
      label: "Reply",
      help: "Read as a model's raw reply. An unreadable one wastes the move.",
      prose: true,
    },
  ],
  buttons: [{ label: "Send reply", needs: ["text"] }],
  send: act,
};

/** Sends a schema form's texts as typed values, if they are all valid. */
const sending = (form, send) => (texts) => {
  const values = typed(texts, form);
  return values && send(values);
};

/** A description that starts with another task's name, as in "review: ...", is for that task. */
function isForAnotherTask({ description = "" }, task) {
  return state.server.tasks.some(
    ({ name }) => name !== task && description.startsWith(`${name}: `),
  );
}

function actionForm(session, observation) {
  const hide = (name, property) =>
    name === "metadata" || isForAnotherTask(property, observation.task_type);
  const form = schemaForm(state.server.schema.action, {
    label: "Play",
    observation,
    prose: true,
    hide,
  });
  const replies = session.turn?.replies ?? [];
  const quick = (replies.length > MAX_QUICK_REPLIES ? [] : replies).map((text) => ({
    label: text,
    send: () => currentTurn(session) && act({ text }),
  }));
  return { ...form, key: "action", buttons: [...quick, ...form.buttons], send: sending(form, act) };
}

const chosenTool = () =>
  state.server.tools.find(({ name }) => name === state.tool) ?? state.server.tools[0];

function toolForm(observation) {
  const { name, schema } = chosenTool();
  const { boxes, buttons } = schemaForm(schema, { label: "Call", observation });
  return {
    key: name,
    boxes,
    // A call is often made again with one thing changed.
    buttons: buttons.map((move) => ({ ...move, keeps: true })),
    send: sending({ boxes }, (values) => callTool(name, values)),
  };
}

function toolPicker() {
  const tool = chosenTool();
  const tabs = state.server.tools.map(({ name }) =>
    button(words(name), () => update({ tool: name }), {
      class: "small",
      "aria-pressed": name === tool.name,
    }),
  );
  return [
    h("div.tools.row", { role: "group", "aria-label": "Tools" }, tabs),
    h("p.note", tool.description),
  ];
}

/** The screen's own form, or else one from the chosen tool's schema or the action's. */
export function mainForm(session, observation, screen, ready) {
  const send = (values) => callTool(FORM_TOOL, values);
  if (screen.form) return { ...screen.form, key: "screen", send, ready };
  const form = state.server.tools.length ? toolForm(observation) : actionForm(session, observation);
  return { ...form, ready, tools: state.server.tools.length > 0 };
}

function hint(session, form) {
  const advice = currentTurn(session)?.advice;
  const move = { label: "The hint", keeps: form.tools, send: () => act(advice.action) };
  const accept = moveButton("Play it", () => pressIn(session, form, move), {
    ready: form.ready && Boolean(advice),
  });
  return h(
    "details.hint",
    h("summary", "Hint and auto-play"),
    recommendation(session, accept, autoControls(session)),
  );
}

export const actionsView = (session, form) =>
  panel(
    "actions",
    "Your move",
    null,
    h(
      "fieldset",
      { disabled: !canPlay(session) },
      form.tools && toolPicker(),
      formView(session, form),
      h(
        "details.reply",
        { open: Boolean(session.drafts?.reply?.texts.text) && "open" },
        h("summary", "Reply in free text"),
        formView(session, { ...REPLY, ready: form.ready }),
      ),
      hint(session, form),
    ),
  );
