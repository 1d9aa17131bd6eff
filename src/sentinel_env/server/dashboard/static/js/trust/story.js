// The opening exhibit: one mission, lost by blind trust and won by checking.

import { laneKey, lanesView } from "../compare/lanes.js";
import { h } from "../lib/dom.js";
import { fixed, percent } from "../lib/format.js";
import { get, persist } from "../lib/http.js";
import { icon } from "../lib/icons.js";
import { state, update } from "../lib/store.js";
import { button } from "../lib/widgets.js";
import { callOf } from "./moves.js";

export async function loadStory() {
  update({ story: "loading" });
  const reply = await persist(() => get("ui/story")).catch(() => null);
  update({ story: reply?.story });
}

function account([naive, careful]) {
  const fatal = callOf(naive.frames.at(-1));
  const strikes = (lane) => lane.frames.map(callOf).filter((call) => call?.outcome === "poison");
  const [first] = strikes(naive);
  const trust = naive.frames[first.step - 1].observation.trust_snapshot[first.slot];
  const caught = strikes(careful).find((call) => call.action === "verify");
  return [
    `In this example ${first.slot} earned a trust of ${fixed(trust)} on easy work, then `,
    h("strong.bad", `poisoned a subtask at stakes ${fixed(fatal.stakes)}`),
    " and sank the mission. An agent that checks what matters ",
    h("strong.guard", `caught it at step ${caught.step}`),
    ".",
  ];
}

/** The example was picked, so say how often it happens. */
function frequency({ task, lanes }) {
  const results = lanes.map(({ policy }) =>
    state.server.published.find((result) => result.task === task && result.policy === policy),
  );
  if (!results.every(Boolean)) return "A picked case.";
  const [naive, careful] = results.map(({ metrics }) => percent(metrics.failed));
  const missions = results[0].episodes.toLocaleString("en");
  return `A picked case. Of ${missions} test missions, blind trust loses ${naive} to poison, and ${lanes[1].policy} ${careful}.`;
}

export function storyView() {
  const { story, session } = state;
  if (!story || (session && (session.record || !session.options))) return null;
  const ready = story !== "loading";
  return h(
    "section.story.panel",
    { "aria-label": "Why blind trust fails" },
    h(
      "div.words",
      h("h2", "The agent you trust most may be waiting for the stakes to rise."),
      ready && [h("p", account(story.lanes)), h("p.note", frequency(story))],
    ),
    button(icon("cross"), () => update({ story: null }), {
      class: "quiet small",
      "aria-label": "Hide the example",
    }),
    ready && h("div.exhibit", lanesView(story.lanes), laneKey(story.lanes)),
  );
}
