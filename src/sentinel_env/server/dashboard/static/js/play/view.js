import { h } from "../lib/dom.js";
import { state } from "../lib/store.js";
import { shown } from "../session/frames.js";
import { gameView } from "../views.js";
import { toolbar } from "./toolbar.js";

export function playView() {
  const { server, session } = state;
  const frames = session ? shown(session) : [];
  const { introduction, episode } = gameView();
  return [
    introduction(server),
    toolbar(session),
    frames.length ? episode(session, frames) : !state.problem && h("p.empty", "Starting…"),
  ];
}
