// Shows what the address names: when the page opens, and on Back and Forward.

import { state, update } from "../lib/store.js";
import { lastQuery, queryOf, readAddress, sameOptions } from "./address.js";
import { reopenRecord } from "./records.js";
import { join, start } from "./session.js";

const episodeOf = ({ step, ...place }) => JSON.stringify(place);

/** Someone who edits the options in the address means a new episode, not the one in play. */
function wasEdited({ play, options }) {
  const last = readAddress(lastQuery(state.server.env));
  return play === last.play && !sameOptions(options, last.options);
}

export function arrive() {
  const [place, { session }] = [readAddress(), state];
  const { play, watch, episode, options, step: cursor } = place;
  const chosen = Object.keys(options).length > 0;
  if (session && episodeOf(readAddress(queryOf(session))) === episodeOf(place)) {
    session.cursor = cursor;
    update();
  } else if (watch) {
    join({ id: watch, mode: "watch", episode, pinned: episode !== null, cursor });
  } else if (place.record) {
    reopenRecord(place.record, place.number ?? 1, cursor);
  } else if (play && !wasEdited(place)) {
    join({ id: play, mode: "play", episode, options: chosen ? options : null, cursor });
  } else {
    start(chosen ? options : state.server.first_episode, { push: false });
  }
}
