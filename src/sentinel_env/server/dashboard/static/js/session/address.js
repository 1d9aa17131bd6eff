// The address names the episode on show, so that Reload, Back and a link all return to it.
//
//   ?task_type=task3&tier=1             an episode to start, with any of reset's options
//   ?task_type=task3&tier=1&play=ID     the one in play
//   ?session_id=ID[&episode=N]          another client's latest episode, or its Nth
//   ?record=NAME&number=N               a record in a file
//
// With &step=N, an earlier step is on show. The part after # names the tab.

import { BASE } from "../lib/http.js";
import { lastAddress } from "../lib/saved.js";
import { state } from "../lib/store.js";

const whole = (text) => (/^\d{1,9}$/.test(text ?? "") ? Number(text) : null);

const isSet = (value) => value != null && value !== "" && value !== false && value !== "false";

/** Reset options in the one form that the page keeps: as text, and only those that are set. */
export function asOptions(given) {
  const known = Object.keys(state.server.schema.reset.properties);
  const names = known.filter((name) => isSet(given[name]));
  return Object.fromEntries(names.map((name) => [name, String(given[name]).trim()]));
}

export const sameOptions = (one, other) =>
  JSON.stringify(asOptions(one)) === JSON.stringify(asOptions(other));

export function readAddress(query = location.search) {
  const fields = Object.fromEntries(new URLSearchParams(query));
  return {
    play: fields.play,
    watch: fields.session_id,
    episode: whole(fields.episode),
    record: fields.record,
    number: whole(fields.number),
    step: whole(fields.step),
    options: asOptions({ task_type: fields.task, ...fields }),
  };
}

function fieldsOf({ mode, id, episode, pinned, options, record }) {
  if (mode === "record") return { record: record.file.name, number: record.number };
  if (mode === "watch") return { session_id: id, episode: pinned ? episode : null };
  return { ...options, play: id, episode: options ? null : episode };
}

export function queryOf(session) {
  const fields = Object.entries({ ...fieldsOf(session), step: session.cursor });
  return `?${new URLSearchParams(fields.filter(([, value]) => value != null))}`;
}

function homeOf(env) {
  const root = BASE.href.replace(new RegExp(`envs/${state.server.env}/$`), "");
  return `${root}envs/${env}/`;
}

/** What this browser tab last showed of an environment. */
export const lastQuery = (env) => lastAddress(homeOf(env)).get() ?? "";

export const addressOf = (env) => homeOf(env) + lastQuery(env);

/** With `push`, Back returns to what was on show before. */
export function writeAddress({ push = false } = {}) {
  const query = queryOf(state.session);
  history[push ? "pushState" : "replaceState"](null, "", query + location.hash);
  lastAddress(homeOf(state.server.env)).set(query);
}
