// The episodes of a watched session: those that the server keeps, and those that were on show.

import { get, persist } from "../lib/http.js";
import { state, update } from "../lib/store.js";

export function noteShown({ id, episode }) {
  if (state.watched?.id !== id) state.watched = { id, first: episode, seen: new Set(), kept: [] };
  const { watched } = state;
  watched.seen.add(episode);
  watched.last = Math.max(watched.last ?? 0, episode);
}

export async function listEpisodes({ id, stop }) {
  const { watched } = state;
  // If the session is gone, its stream says so.
  const ask = () => get("episodes", { session_id: id });
  const reply = await persist(ask, stop.signal).catch(() => null);
  if (reply) watched.kept = reply.episodes;
  update();
}

export const wasPassedOver = ({ first, last, seen }, episode) =>
  episode > first && episode < last && !seen.has(episode);

/** How many were played since the watch began and never shown, and how many of them can be opened. */
export function passedOver(watched) {
  const { first, last, seen, kept } = watched;
  return {
    all: last - first + 1 - [...seen].filter((episode) => episode >= first).length,
    kept: kept.filter(({ episode }) => wasPassedOver(watched, episode)).length,
  };
}
