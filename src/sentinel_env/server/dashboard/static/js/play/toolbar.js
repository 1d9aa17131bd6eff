// Above the episode on show: its options, and where it comes from.

import { copyButton } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { count, fixed } from "../lib/format.js";
import { address } from "../lib/http.js";
import { state } from "../lib/store.js";
import { badge, button, field, select } from "../lib/widgets.js";
import { passedOver, wasPassedOver } from "../session/episodes.js";
import { latest } from "../session/frames.js";
import { openRecord, showRecord } from "../session/records.js";
import { isSettling, takeControl, watch } from "../session/session.js";
import { chooser } from "./chooser.js";

const LINKS = {
  connecting: { tone: "plain", icon: "clock", label: "Connecting" },
  live: { tone: "good", icon: "play", label: "Live" },
  reconnecting: { tone: "warn", icon: "warning", label: "Reconnecting" },
  waiting: { tone: "plain", icon: "clock", label: "Waiting for the next" },
  ended: { tone: "plain", icon: "flag", label: "Ended" },
  closed: { tone: "bad", icon: "cross", label: "Closed" },
  record: { tone: "plain", icon: "clock", label: "Saved record" },
};

function linkOf({ link, pinned }) {
  // A request may find the server gone before the stream's next heartbeat is due.
  if (link === "live" && state.retrying) return LINKS.reconnecting;
  return LINKS[link === "waiting" && pinned ? "ended" : link];
}

function recordPicker({ file, number, policy }) {
  const total = file.records.length;
  const onchange = ({ target }) =>
    target.reportValidity() && showRecord(file, Number(target.value));
  const box = { type: "number", min: 1, max: total, required: true, value: number, onchange };
  const label = `Opened ${count(total, "whole record")}, and left out ${file.cut} that ${file.cut > 1 ? "were" : "was"} cut short`;
  return [
    file.cut > 0 && badge({ tone: "warn", icon: "warning", label }),
    policy && h("span.note", `Played by ${policy}`),
    total > 1 && field(`Record, of ${total}`, h("input.short", box)),
  ];
}

function passedNote(watched) {
  const { all, kept } = passedOver(watched);
  const lost = kept < all ? `, of which the server keeps ${kept}` : "";
  return all > 0 && h("span.passed.note", `${count(all, "episode")} passed over${lost}`);
}

function episodePicker({ id, episode, pinned }) {
  const { watched } = state;
  if (watched?.id !== id || episode === null) return null;
  const labels = new Map([[episode, String(episode)]]);
  for (const { episode: number, task_type, score } of watched.kept) {
    const passed = wasPassedOver(watched, number) ? " · passed over" : "";
    labels.set(number, `${number} · ${task_type} · ${fixed(score)}${passed}`);
  }
  const newestFirst = [...labels].sort(([one], [other]) => other - one);
  const choices = [[0, pinned ? "Follow the latest" : `${episode} · following`], ...newestFirst];
  const onchange = ({ target }) => watch(id, Number(target.value) || null);
  return [
    passedNote(watched),
    field("Episode", select({ name: "episode", onchange }, choices, pinned ? episode : 0)),
  ];
}

function source(session) {
  const { id, episode, mode, pinned, record } = session;
  const watching = mode === "watch";
  const link = () =>
    address("trust-dashboard", { session_id: id, episode: watching && pinned ? episode : null })
      .href;
  const running = latest(session)?.done === false && !session.gone && !session.ending;
  return [
    watching && [h("span.note", "Watching another client"), episodePicker(session)],
    h("span.link", { role: "status" }, badge(linkOf(session))),
    watching && button("Take control", () => takeControl(session), { disabled: !running }),
    record ? recordPicker(record) : copyButton("Copy watch link", link),
  ];
}

function opener() {
  const onchange = ({ target }) => {
    if (target.files.length) openRecord(target.files[0]);
    target.value = "";
  };
  return h("label.button", "Open record", h("input.unseen", { type: "file", onchange }));
}

export const toolbar = (session) =>
  h(
    "div.toolbar",
    {
      "data-session": session?.id,
      "data-episode": session?.episode,
      "data-settling": session && isSettling(session),
    },
    chooser(session),
    h("div.row", session && source(session), opener()),
  );
