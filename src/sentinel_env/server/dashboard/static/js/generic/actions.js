// The ways to make a move in any environment: a form, a tool, a listed reply or free text.

import { h } from "../lib/dom.js";
import { state, update } from "../lib/store.js";
import { button, panel } from "../lib/widgets.js";
import { autoControls, recommendation } from "../play/advice.js";
import { currentTurn } from "../session/frames.js";
import { act, callTool, canPlay } from "../session/session.js";
import { schemaForm } from "./form.js";

const MAX_QUICK_REPLIES = 8;
const REPLY = {
  required: ["text"],
  properties: {
    text: {
      type: "string",
      description: "Read as a model's raw reply. An unreadable one wastes the move.",
    },
  },
};

async function sendAndClear(values, form) {
  if (await act(values)) form.reset();
}

/** A description that starts with another task's name, as in "review: ...", is for that task. */
function isForAnotherTask({ description = "" }, task) {
  return state.server.tasks.some(
    ({ name }) => name !== task && description.startsWith(`${name}: `),
  );
}

function actionForm(observation) {
  const hide = (name, property) =>
    name === "metadata" || isForAnotherTask(property, observation.task_type);
  return schemaForm(state.server.schema.action, {
    key: "action",
    label: "Play",
    observation,
    send: sendAndClear,
    hide,
  });
}

function toolForm(observation) {
  const { tools } = state.server;
  const tool = tools.find(({ name }) => name === state.tool) ?? tools[0];
  const tabs = tools.map(({ name }) =>
    button(name, () => update({ tool: name }), {
      class: "small",
      "aria-pressed": name === tool.name,
    }),
  );
  const send = (values) => callTool(tool.name, values);
  return [
    h("div.tools.row", { role: "group", "aria-label": "Tools" }, tabs),
    h("p.note", tool.description),
    schemaForm(tool.schema, { key: tool.name, label: "Call", observation, send, prose: false }),
  ];
}

function quickReplies(session) {
  const replies = session.turn?.replies ?? [];
  if (!replies.length || replies.length > MAX_QUICK_REPLIES) return null;
  const buttons = replies.map((text) => button(text, () => currentTurn(session) && act({ text })));
  return h(
    "div.quick.row",
    { role: "group", "aria-label": "Quick replies" },
    h("p.note", "Play in one click, or fill in the form below."),
    buttons,
  );
}

function hint(session) {
  const advice = currentTurn(session)?.advice;
  const accept = button("Play it", () => advice && act(advice.action), {
    "aria-disabled": !advice,
  });
  return h(
    "details.hint",
    h("summary", "Hint and auto-play"),
    recommendation(session, accept, autoControls(session)),
  );
}

export const actionsView = (session, observation) =>
  panel(
    "actions",
    "Your move",
    null,
    h(
      "fieldset",
      { disabled: !canPlay(session) },
      quickReplies(session),
      state.server.tools.length ? toolForm(observation) : actionForm(observation),
      h(
        "details.reply",
        h("summary", "Reply in free text"),
        schemaForm(REPLY, { key: "reply", label: "Send reply", observation, send: sendAndClear }),
      ),
      hint(session),
    ),
  );
