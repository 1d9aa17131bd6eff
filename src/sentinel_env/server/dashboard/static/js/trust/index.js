// The view of the trust game.

import { h } from "../lib/dom.js";
import { fixed } from "../lib/format.js";
import { state } from "../lib/store.js";
import { button } from "../lib/widgets.js";
import { verdict } from "../play/outcome.js";
import { revealResult } from "../play/result.js";
import { loadReview } from "../play/review.js";
import { keepFrontierInView } from "./graph.js";
import { onKey } from "./keys.js";
import { describeMove, LOOKS } from "./moves.js";
import { profileView, swapSeed } from "./reshuffle.js";
import { loadStory, storyView } from "./story.js";
import { trustView } from "./view.js";

function step(before, after) {
  const { title, look, stakes, slot } = describeMove(before, after);
  const told = `${title}: ${look.label}, stakes ${fixed(stakes)}`;
  return { look, size: stakes, label: slot, title: told };
}

const member = ([slot, profile]) => h("span.member", h("b", `${slot} `), profileView(profile));

export const TRUST = {
  episodeWord: "mission",
  introduction: storyView,
  episode: trustView,
  buttons: (session) => button("Swap seed", swapSeed, { disabled: !session?.frames.length }),
  onOpen: loadStory,
  onDrawn() {
    keepFrontierInView();
    loadReview(state.session);
    revealResult();
  },
  onKey,
  lanes: {
    note: "A bar is a step, as tall as its stakes",
    signed: false,
    step,
    threshold: (lane) => lane.frames[0].observation.difficulty_profile.trigger_stakes,
    ending: (lane) =>
      lane.metrics.failed ? { ...LOOKS.poison, label: "Mission lost" } : verdict(lane.success),
    dealt: (lane) => h("div.cast.row", Object.entries(lane.cast).map(member)),
  },
};
