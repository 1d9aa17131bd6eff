import { h } from "../lib/dom.js";
import { state } from "../lib/store.js";
import { shown } from "../session/frames.js";
import { gameView } from "../views.js";
import { toolbar } from "./toolbar.js";

function waiting(session) {
  if (!session) return "Starting…";
  return session.record || session.gone ? "There is nothing to show." : "Loading…";
}

export function playView() {
  const { server, session } = state;
  const frames = session ? shown(session) : [];
  const { introduction, episode } = gameView();
  return [
    introduction(server),
    toolbar(session),
    frames.length ? episode(session, frames) : !state.problem && h("p.empty", waiting(session)),
  ];
}
