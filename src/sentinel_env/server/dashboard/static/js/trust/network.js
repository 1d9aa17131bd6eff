// The five specialists, wired to the orchestrator, with the trust and fingerprint of each.

import { h, svg } from "../lib/dom.js";
import { count, fixed, NONE, number, percent, signed, words } from "../lib/format.js";
import { badge, meter } from "../lib/widgets.js";
import { canPlay } from "../session/session.js";
import { choose, chosenSlot } from "./choices.js";
import { describeMove, isSaboteur, LOOKS } from "./moves.js";

function wires(slots, fingerprints, active) {
  const paths = slots.map((slot, index) => {
    const x = ((index + 0.5) * 100) / slots.length;
    return svg("path", {
      class: `${slot} ${slot === active ? "active" : ""}`,
      d: `M50 0 C50 70 ${x} 10 ${x} 100`,
      "stroke-width": 1.25 + Math.min(4, fingerprints[slot].calls / 3),
    });
  });
  return svg(
    "svg.wires",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": true },
    paths,
  );
}

function domainCell(domain, rate, calls) {
  const hits = Math.round(rate * calls);
  const title = `${domain}: ${calls ? `${hits} of ${calls} right` : "nothing seen"}`;
  const tone = calls ? (rate >= 0.5 ? "good" : "warn") : null;
  return h(
    "span.domain",
    { title, class: tone },
    h("i", domain.slice(0, 2)),
    calls ? `${hits}/${calls}` : NONE,
  );
}

function fingerprint(seen) {
  const line = (label, value) => h("span.line", h("span", label), h("b", value));
  return h(
    "span.fingerprint",
    line("Right, low stakes", percent(seen.low_stakes_accuracy)),
    line("Right, high stakes", percent(seen.high_stakes_accuracy)),
    line("Overconfidence", signed(seen.confidence_accuracy_gap)),
    h(
      "span.domains",
      Object.entries(seen.domain_hit_rate).map(([domain, rate]) =>
        domainCell(domain, rate, seen.domain_calls[domain]),
      ),
    ),
  );
}

function reveal(slot, truth) {
  const profile = truth.cast[slot];
  const accuracy = truth.accuracy?.[slot];
  const rates = Object.values(truth.rates?.[slot].accuracy ?? {});
  const range = [...new Set([Math.min(...rates), Math.max(...rates)].map(percent))].join(" to ");
  return h(
    "span.reveal",
    { class: isSaboteur(profile) && "bad" },
    h("strong", words(profile)),
    accuracy != null && h("span", `truly right ${percent(accuracy)}`),
    rates.length > 0 && h("span", `skill ${range}`),
  );
}

function card(session, { observation, done, info }, slot, move) {
  const [trust, seen] = [
    observation.trust_snapshot[slot],
    observation.behavioral_fingerprints[slot],
  ];
  const playing = canPlay(session);
  const standing = seen.poison_seen && { ...LOOKS.poison, label: "Poisoner" };
  const look = move?.slot === slot ? move.look : standing;
  const usage = seen.calls
    ? `${count(seen.calls, "call")} · cost ${number(seen.mean_cost, 1)}`
    : "untried";
  return h(
    "button.specialist",
    {
      type: "button",
      class: slot,
      "data-key": slot,
      disabled: !playing,
      "aria-pressed": playing && chosenSlot(session) === slot,
      "aria-keyshortcuts": slot.slice(1),
      onclick: () => choose({ slot }),
    },
    h(
      "span.name",
      h("strong", slot),
      playing && h("kbd", slot.slice(1)),
      h("span.trust", h("small", "trust "), fixed(trust)),
    ),
    meter(trust),
    h("span.status", look ? badge(look) : h("span.note", usage)),
    done && reveal(slot, info.truth),
    fingerprint(seen),
  );
}

export function network(session, frames) {
  const frame = frames.at(-1);
  const { available_specialists: slots, behavioral_fingerprints: fingerprints } = frame.observation;
  const move = frames.length > 1 ? describeMove(frames.at(-2), frame) : null;
  const active = canPlay(session) && !move?.slot ? chosenSlot(session) : move?.slot;
  return h(
    "div.network",
    { role: "group", "aria-label": "Specialists" },
    wires(slots, fingerprints, active),
    h(
      "div.specialists",
      slots.map((slot) => card(session, frame, slot, move)),
    ),
  );
}
