// Saving and opening records. They stay text here, since parsing would round a long seed.

import { h } from "../lib/dom.js";
import { get, persist } from "../lib/http.js";
import { splitObjects } from "../lib/objects.js";
import { state } from "../lib/store.js";
import { asOptions } from "./address.js";
import { newSession, recordText } from "./frames.js";
import { reporting, warn } from "./problems.js";
import { choosing, show } from "./session.js";

const MAX_FILE_BYTES = 256 * 2 ** 20;
const MAX_RECORD_BYTES = 2 ** 20;
const PLAYBACK_MILLISECONDS = 60_000;
const HOW_TO_SAVE = "Records come from Save record, or `sentinel-env evaluate --save FILE`.";

// By name, for Back. A page cannot read a file again once it is reloaded.
const opened = new Map();

export const saveRecord = reporting(async (session) => {
  const href = URL.createObjectURL(new Blob([await recordText(session)]));
  const download = `${state.server.env}-${session.id.slice(0, 8)}-${session.episode}.json`;
  h("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
});

/** Resolves to the server's replay, or to {warning} with no frames. */
async function playBack(text) {
  const body = new Blob([text]);
  if (body.size > MAX_RECORD_BYTES) {
    return { warning: "It is over 1 MiB, which only `sentinel-env replay` reads." };
  }
  const asked = { method: "POST", body, patience: PLAYBACK_MILLISECONDS };
  try {
    return await persist(() => get("ui/playback", {}, asked), choosing());
  } catch (error) {
    if (error.status !== 422) throw error;
    return { warning: error.message.replace(/^record: (.)/, (_, first) => first.toUpperCase()) };
  }
}

/** `file` is {name, records, cut}, and its records count from 1. */
export const showRecord = reporting(async (file, number, { push = false, cursor = null } = {}) => {
  const text = file.records[number - 1];
  const { frames = [], events = [], policy, options = {}, warning } = await playBack(text);
  // The episode on show is not given up for a file with nothing to see, or to choose from.
  if (frames.length || file.records.length > 1) {
    opened.set(file.name, file);
    const record = { file, number, policy };
    const fields = { frames, events, cursor, options: asOptions(options), record };
    const saved = Promise.resolve(text);
    show(newSession({ mode: "record", link: "record", saved, ...fields }), { push });
  }
  const fault = frames.length ? "does not replay as it was saved" : "cannot be shown";
  if (warning) warn(`This ${file.records.length > 1 ? "record" : "file"} ${fault}`, warning);
});

export async function openRecord(chosen) {
  const refuse = (why) => warn(`${chosen.name} cannot be opened`, why);
  if (chosen.size > MAX_FILE_BYTES) return refuse("It is over 256 MiB.");
  let text;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(await chosen.arrayBuffer(), {
      stream: true, // a cut may fall within a character
    });
  } catch {
    return refuse(`It is not UTF-8 text. ${HOW_TO_SAVE}`);
  }
  const { objects: records, cut } = splitObjects(text);
  if (!records.length) return refuse(`It holds no whole record. ${HOW_TO_SAVE}`);
  await showRecord({ name: chosen.name, records, cut }, 1, { push: true });
}

export function reopenRecord(name, number, cursor) {
  const file = opened.get(name);
  if (file?.records[number - 1]) return showRecord(file, number, { cursor });
  show(null);
  warn(`${name} is no longer open`, "Choose the file again with Open record.", "restart");
}
