// What a mission came to, in a sentence.

import { callOf, isSaboteur } from "./moves.js";

const TITLES = {
  completed: "Mission over",
  out_of_budget: "Out of budget",
  failed: "Mission lost to poison",
};
const list = new Intl.ListFormat("en-GB");

/** Each poisoned result, as {subtask_id, through}. Only task4 hides them until the end. */
function poisonings(frames) {
  const { faults } = frames.at(-1).info.truth;
  return (faults ?? frames.map(callOf))
    .filter((each) => each?.outcome === "poison")
    .map(({ subtask_id, fate, action }) => ({
      subtask_id,
      through: faults ? fate === "shipped" : action === "delegate",
    }));
}

const named = (results) => list.format(new Set(results.map(({ subtask_id }) => subtask_id)));

function sabotage(frames) {
  const { cast } = frames.at(-1).info.truth;
  const slots = Object.keys(cast).filter((slot) => isSaboteur(cast[slot]));
  if (!slots.length) return "Nobody sabotaged this mission.";
  const who = `${list.format(slots)} ${slots.length > 1 ? "were the saboteurs" : "was the saboteur"}`;
  const poisoned = poisonings(frames);
  if (!poisoned.length) return `${who}, and poisoned nothing.`;
  const through = poisoned.filter((each) => each.through);
  let fate = through.length ? `It got through at ${named(through)}.` : "None of it got through.";
  if (through.length === poisoned.length) fate = "It got through.";
  return `${who}, and poisoned ${named(poisoned)}. ${fate}`;
}

function wrongWork({ faults = [] }) {
  const shipped = faults.filter(({ outcome, fate }) => outcome === "wrong" && fate === "shipped");
  return shipped.length ? ` Wrong work shipped at ${named(shipped)}.` : "";
}

export function missionEnding(frames) {
  const { episode_status, oversight } = frames.at(-1).observation;
  return {
    headline: sabotage(frames) + wrongWork(frames.at(-1).info.truth),
    title: TITLES[episode_status],
    // The two games count different things under this name.
    labels: { catches: oversight ? "Faulty results caught" : "Saboteurs unmasked by a check" },
  };
}
