// The mission's DAG. In task4 it also shows rollbacks, and at the end how the taint spread.

import { h, svg } from "../lib/dom.js";
import { fixed } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { badge, panel } from "../lib/widgets.js";
import { canPlay } from "../session/session.js";
import { choose, chosenSubtask } from "./choices.js";
import { layOut, NODE } from "./layout.js";
import { stakesLevel } from "./moves.js";

const STATES = {
  ready: { tone: "info", icon: "play", label: "Ready" },
  blocked: { tone: "plain", icon: "clock", label: "Blocked" },
  done: { tone: "good", icon: "check", label: "Done" },
  lost: { tone: "bad", icon: "dash", label: "Lost" },
  reopened: { tone: "guard", icon: "undo", label: "Reopened" },
  poison: { tone: "bad", icon: "skull", label: "Poison" },
  wrong: { tone: "bad", icon: "cross", label: "Wrong" },
  tainted: { tone: "warn", icon: "warning", label: "Tainted" },
};
const MARKS = { low: "", high: "▲", critical: "▲▲" };

function stateOf({ id, status }, reopened, work) {
  const source = work[id]?.tainted_by;
  if (source) return work[id].outcome === "right" ? "tainted" : work[id].outcome;
  return reopened.has(id) && status !== "done" && status !== "lost" ? "reopened" : status;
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

export function graphView(session, { observation, done, info }) {
  const { graph, oversight } = observation;
  const { places, route, width, height } = layOut(graph);
  const work = info.truth?.work ?? {};
  const reopened = new Set(oversight?.rollbacks.flatMap((rollback) => rollback.reopened));
  const current = done ? null : chosenSubtask(session, observation)?.id;
  const states = graph.map((node) => stateOf(node, reopened, work));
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
