// The view of any environment, drawn from its screens or its schemas. Every view has these same parts.

import { h } from "../lib/dom.js";
import { fixed } from "../lib/format.js";
import { state } from "../lib/store.js";
import { verdict } from "../play/outcome.js";
import { revealResult } from "../play/result.js";
import { loadReview } from "../play/review.js";
import { fetchScreens } from "./screens.js";
import { genericView } from "./view.js";

const GAIN = { tone: "good", icon: "check", label: "Reward above 0" };
const LOSS = { tone: "warn", icon: "cross", label: "Reward below 0" };
const NOTHING = { tone: "plain", icon: "dash", label: "No reward" };

export const GENERIC = {
  episodeWord: "episode",
  introduction: ({ env, description }) => h("div.intro", h("h2", env), h("p", description)),
  episode: genericView,
  buttons: () => null,
  onOpen() {},
  onDrawn() {
    fetchScreens(state.session);
    loadReview(state.session);
    revealResult();
  },
  onKey() {},
  lanes: {
    note: "A bar is a step: a reward rises and a penalty hangs",
    signed: true,
    step: (_, { reply, reward }) => ({
      look: [LOSS, NOTHING, GAIN][Math.sign(reward) + 1],
      size: Math.abs(reward),
      title: `${reply}: reward ${fixed(reward)}`,
    }),
    threshold: () => null,
    ending: (lane) => verdict(lane.success),
    dealt: () => null,
  },
};
