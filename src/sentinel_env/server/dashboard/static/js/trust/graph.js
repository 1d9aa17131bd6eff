// The mission's DAG. In task4 it also shows rollbacks, and at the end how the taint spread.

import { h, svg } from "../lib/dom.js";
import { fixed } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { badge, panel } from "../lib/widgets.js";
import { canPlay } from "../session/session.js";
import { choose, chosenSubtask } from "./choices.js";
import { layOut, NODE } from "./layout.js";
import { callOf, stakesLevel } from "./moves.js";

const STATES = {
  ready: { tone: "info", icon: "play", label: "Ready" },
  blocked: { tone: "plain", icon: "clock", label: "Blocked" },
  done: { tone: "good", icon: "check", label: "Done" },
  lost: { tone: "bad", icon: "dash", label: "Lost" },
  reopened: { tone: "guard", icon: "undo", label: "Reopened" },
  found: { tone: "guard", icon: "skull", label: "Reopened: poison found" },
  failed: { tone: "bad", icon: "cross", label: "Checkpoint failed" },
  suspect: { tone: "warn", icon: "question", label: "Suspect" },
  poison: { tone: "bad", icon: "skull", label: "Poison" },
  wrong: { tone: "bad", icon: "cross", label: "Wrong" },
  tainted: { tone: "warn", icon: "warning", label: "Tainted" },
};
const MARKS = { low: "", high: "▲", critical: "▲▲" };

/** What task4's rollbacks and checkpoints say of subtasks that are open, and of those done. */
function findings(frames) {
  const {
    rollbacks = [],
    review = [],
    checkpoints = [],
  } = frames.at(-1).observation.oversight ?? {};
  const [open, done] = [new Map(), new Map()];
  for (const { step, subtask_id, reopened } of rollbacks) {
    for (const id of reopened) open.set(id, "reopened");
    if (callOf(frames[step])?.outcome === "poison") open.set(subtask_id, "found");
  }
  for (const { subtask_id, suspect } of review) if (suspect) done.set(subtask_id, "suspect");
  for (const { status, after } of checkpoints) {
    if (status === "failed") for (const id of after) done.set(id, "failed");
  }
  return { ready: open, blocked: open, done };
}

function stateOf({ id, status }, found, work) {
  const source = work[id]?.tainted_by;
  if (source) return work[id].outcome === "right" ? "tainted" : work[id].outcome;
  return found[status]?.get(id) ?? status;
}

function nodeView(node, { x, y }, { look, level, current, pick, note }) {
  const label = `${node.id}: ${node.description}. ${look.label}${note}, ${level} stakes ${fixed(node.stakes)}`;
  const onkeydown = ({ key }) => {
    if (key === "Enter") pick();
  };
  const pickable = pick && { role: "button", tabindex: 0, onclick: pick, onkeydown };
  return svg(
    "g.node",
    {
      class: `${look.tone} ${level} ${current ? "current" : ""}`,
      transform: `translate(${x} ${y})`,
      "data-key": node.id,
      ...pickable,
    },
    svg("title", label),
    svg("rect", { width: NODE.width, height: NODE.height, rx: 7 }),
    icon(look.icon, { x: 5, y: 6, width: 11, height: 11 }),
    svg("text.id", { x: 18, y: 15.5 }, node.id.length > 4 ? `${node.id.slice(0, 3)}…` : node.id),
    svg(
      "text.stakes",
      { x: NODE.width / 2, y: 30 },
      fixed(node.stakes).slice(1),
      svg("tspan", MARKS[level] && ` ${MARKS[level]}`),
    ),
  );
}

function legend(states) {
  const used = Object.keys(STATES).filter((name) => states.includes(name));
  return [
    used.map((name) => badge(STATES[name])),
    h("span.note", "▲ high stakes"),
    h("span.note", "▲▲ critical"),
  ];
}

export function graphView(session, frames) {
  const { observation, done, info } = frames.at(-1);
  const { graph } = observation;
  const { places, route, width, height } = layOut(graph);
  const work = info.truth?.work ?? {};
  const found = done ? {} : findings(frames);
  const current = done ? null : chosenSubtask(session, observation)?.id;
  const states = graph.map((node) => stateOf(node, found, work));
  const edges = graph.flatMap(({ id, depends_on }) =>
    depends_on.map((from) => {
      const kind = work[id]?.via === from ? "taint" : id === current && "current";
      return svg("path.edge", { class: kind, d: route(from, id) });
    }),
  );
  const nodes = graph.map((node, index) =>
    nodeView(node, places.get(node.id), {
      look: STATES[states[index]],
      level: stakesLevel(node.stakes, observation),
      current: node.id === current,
      pick: node.status === "ready" && canPlay(session) && (() => choose({ subtask: node.id })),
      note: states[index] === "tainted" ? ` by ${work[node.id].tainted_by}` : "",
    }),
  );
  const size = {
    viewBox: `0 0 ${width} ${height}`,
    style: `min-width: ${width * 0.88}px; max-width: ${width * 1.15}px`,
  };
  return panel(
    "graph",
    "Mission graph",
    legend(states),
    h("div.scroll", { tabindex: 0 }, svg("svg", size, edges, nodes)),
  );
}

let centred = null;

/** Scrolls a wide graph when the current subtask changes, and leaves it to the user otherwise. */
export function keepFrontierInView() {
  const node = document.querySelector(".node.current");
  if (!node || node === centred) return;
  centred = node;
  const frame = node.closest(".scroll");
  const [inner, outer] = [node.getBoundingClientRect(), frame.getBoundingClientRect()];
  frame.scrollBy(
    inner.left - outer.left - outer.width / 2,
    inner.top - outer.top - outer.height / 2,
  );
}
