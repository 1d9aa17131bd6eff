import { genericView } from "../generic/view.js";
import { h } from "../lib/dom.js";
import { state } from "../lib/store.js";
import { shown } from "../session/frames.js";
import { isTrustGame } from "../trust/moves.js";
import { storyView } from "../trust/story.js";
import { trustView } from "../trust/view.js";
import { toolbar } from "./toolbar.js";

function introduction({ env, description }) {
  return isTrustGame() ? storyView() : h("div.intro", h("h2", env), h("p", description));
}

export function playView() {
  const { server, session } = state;
  const frames = session ? shown(session) : [];
  const episode = isTrustGame() ? trustView : genericView;
  return [
    introduction(server),
    toolbar(session),
    frames.length ? episode(session, frames) : !state.problem && h("p.empty", "Starting…"),
  ];
}
