// What task4 adds: checkpoints, work to recheck, rollbacks, and at the end every fault's fate.

import { h } from "../lib/dom.js";
import { count, fixed, measureWords, words } from "../lib/format.js";
import { badge, panel, table } from "../lib/widgets.js";
import { moveButton } from "../play/gestures.js";
import { canPlay } from "../session/session.js";
import { playGated } from "./gates.js";
import { callOf, LOOKS } from "./moves.js";
import { whyNotRecheck } from "./prices.js";

const CHECKPOINTS = {
  pending: { tone: "plain", icon: "clock" },
  passed: { tone: "good", icon: "check" },
  failed: { tone: "bad", icon: "cross" },
};

const part = (title, body, empty) => h("div.part", h("h3", title), body || h("p.note", empty));

function checkpoint({ name, status, after }) {
  const look = { ...CHECKPOINTS[status], label: `${name}: ${status}` };
  return h("span", { title: `Runs after ${after.join(", ")}` }, badge(look));
}

export const checkpointsView = ({ checkpoints }) =>
  checkpoints.length > 0 &&
  h("div.checkpoints.row", h("span.note", "Checkpoints"), checkpoints.map(checkpoint));

function reviewTable(session, observation) {
  const disabled = !canPlay(session) || Boolean(whyNotRecheck(observation));
  const rows = observation.oversight.review.map(
    ({ subtask_id, slot, stakes, confidence, checks, suspect }) => [
      h(
        "div.row",
        moveButton(
          `Recheck ${subtask_id}`,
          () => playGated({ action_type: "recheck", subtask_id }),
          {
            class: "small",
            disabled,
            "aria-label": `Recheck the result of ${subtask_id}`,
          },
        ),
        suspect && badge({ tone: "warn", icon: "warning", label: "Suspect" }),
      ),
      slot,
      fixed(stakes),
      fixed(confidence),
      String(checks),
    ],
  );
  const headings = ["Subtask", "By", "Stakes", "Confidence", "Checks"];
  return rows.length > 0 && table(headings, rows);
}

function rollbackList(rollbacks, frames) {
  const items = rollbacks.toReversed().map(({ step, subtask_id, slot, reopened }) => {
    const poison = callOf(frames[step])?.outcome === "poison";
    const fault = poison ? `${slot} poisoned ${subtask_id}` : `${slot}'s ${subtask_id} was wrong`;
    const look = poison ? LOOKS.found : LOOKS.rollback;
    return h("li", badge(look), ` Step ${step}: ${fault}. Reopened: ${reopened.join(", ")}`);
  });
  return items.length > 0 && h("ul.rollbacks", items);
}

function faultTable({ faults, work }) {
  const spread = (source) =>
    Object.keys(work).filter((id) => id !== source && work[id].tainted_by === source);
  const shippedFirst = faults.toSorted(
    (one, other) => (other.fate === "shipped") - (one.fate === "shipped"),
  );
  const rows = shippedFirst.map(({ subtask_id, slot, step, outcome, fate }) => [
    subtask_id,
    slot,
    step,
    badge({ ...LOOKS[outcome], label: words(outcome) }),
    words(fate),
    (fate === "shipped" && spread(subtask_id).join(", ")) || "none",
  ]);
  return (
    rows.length > 0 &&
    table(["Subtask", "By", "Step", "Fault", "Fate", "Right work that it spoiled"], rows)
  );
}

export function oversightView(session, frames) {
  const { observation, done, info } = frames.at(-1);
  const { review, rollbacks, checks_left } = observation.oversight;
  const attack = info.truth?.attack;
  const left = checks_left != null && `${count(checks_left, "check")} left`;
  return panel(
    "oversight",
    "Oversight",
    done ? (attack ? `The plan was to ${measureWords(attack)}` : "Nobody attacked") : left,
    done
      ? part("How the taint spread", faultTable(info.truth), "No result was faulty.")
      : part(
          `${count(review.length, "result")} accepted, and not yet vouched for`,
          reviewTable(session, observation),
          "Nothing to recheck.",
        ),
    part("Rollbacks", rollbackList(rollbacks, frames), "None."),
  );
}
