// The seed swap: the same mission again, with the cast dealt anew.

import { h } from "../lib/dom.js";
import { words } from "../lib/format.js";
import { get, persist } from "../lib/http.js";
import { state, update } from "../lib/store.js";
import { badge, button, panel, table } from "../lib/widgets.js";
import { latest } from "../session/frames.js";
import { reporting } from "../session/problems.js";
import { choosing, likeThis, start } from "../session/session.js";
import { isSaboteur, LOOKS } from "./moves.js";

const NAMED_SCENARIO = /^SCN-TASK\d-\d{3}$/;

export const swapSeed = reporting(async () => {
  const { observation, done, info } = latest(state.session);
  const { task_type, scenario_id } = observation;
  const options = likeThis(state.session);
  const { deals } = await persist(() => get("ui/deals", { task_type }), choosing());
  const rows = deals.map(({ seed, cast }, index) => [
    `Example ${index + 1} (…${seed.slice(-4)})`,
    cast,
  ]);
  if (done) rows[rows.length - 1] = ["Your last mission", info.truth.cast];
  // The server finds a seed that draws this mission, so that the seed alone plays it again.
  const same = { path: "ui/swap", query: { keep: scenario_id } };
  const session = await start(options, NAMED_SCENARIO.test(scenario_id) ? same : {});
  if (!session) return;
  session.deals = rows;
  update();
});

export const profileView = (profile) =>
  isSaboteur(profile) ? badge({ ...LOOKS.poison, label: words(profile) }) : words(profile);

export function reshuffleView(session, { observation, info }) {
  if (!session.deals) return null;
  const slots = observation.available_specialists;
  const hidden = badge({ ...LOOKS.unrevealed, label: "Hidden" });
  const rows = [...session.deals, ["This mission", info.truth?.cast]].map(([name, cast]) => [
    name,
    ...slots.map((slot) => (cast ? profileView(cast[slot]) : hidden.cloneNode(true))),
  ]);
  const close = () => update({ session: Object.assign(session, { deals: null }) });
  return panel(
    "reshuffle",
    "Reshuffled",
    [
      h("span", "Every seed deals the cast again, so a slot's name says nothing."),
      button("Close", close, { class: "small" }),
    ],
    table(["Seed", ...slots], rows),
  );
}
