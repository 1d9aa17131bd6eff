// Saving and opening records. They stay bytes here, since parsing would round a long seed.

import { h } from "../lib/dom.js";
import { get, request } from "../lib/http.js";
import { state } from "../lib/store.js";
import { newSession } from "./frames.js";
import { reporting, warn } from "./problems.js";
import { show } from "./session.js";

const MAX_BODY_BYTES = 2 ** 20;
const NEWLINE = 10;

export const saveRecord = reporting(async (session) => {
  const response = await request("episode", { session_id: session.id });
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: `${state.server.env}-${session.id.slice(0, 8)}.json` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
});

/** The whole lines that fit in one request. */
async function head(file) {
  if (file.size <= MAX_BODY_BYTES) return file;
  const bytes = new Uint8Array(await file.slice(0, MAX_BODY_BYTES).arrayBuffer());
  return bytes.subarray(0, bytes.lastIndexOf(NEWLINE) + 1);
}

export const openRecord = reporting(async (file, index = 0) => {
  const body = await head(file);
  if (body.length === 0) return warn("That record is too large", "The page opens 1 MiB at most.");
  const reply = await get("ui/playback", { index }, { method: "POST", body });
  const { frames, events, count, policy, warning } = reply;
  if (frames.length) {
    const record = { file, index, count, policy, cut: body !== file };
    show(newSession({ mode: "record", link: "record", frames, events, record }));
  }
  if (warning) warn("This record does not replay as it was saved", warning);
});
