// What task4 adds: checkpoints, work to recheck, rollbacks, and at the end every fault's fate.

import { h } from "../lib/dom.js";
import { count, fixed, words } from "../lib/format.js";
import { badge, button, panel, table } from "../lib/widgets.js";
import { act, canPlay } from "../session/session.js";
import { LOOKS } from "./moves.js";

const CHECKPOINTS = {
  pending: { tone: "plain", icon: "clock" },
  passed: { tone: "good", icon: "check" },
  failed: { tone: "bad", icon: "cross" },
};
const SHOWN = 8;

const part = (title, body, empty) => h("div.part", h("h3", title), body || h("p.note", empty));

function checkpoint({ name, status, after }) {
  const look = { ...CHECKPOINTS[status], label: `${name}: ${status}` };
  return h("span", { title: `Runs after ${after.join(", ")}` }, badge(look));
}

export const checkpointsView = ({ checkpoints }) =>
  checkpoints.length > 0 &&
  h("div.checkpoints.row", h("span.note", "Checkpoints"), checkpoints.map(checkpoint));

function reviewTable(session, { review, checks_left }, tier) {
  const disabled = !canPlay(session) || checks_left === 0;
  const shown = tier ? review : review.slice(0, SHOWN);
  const rows = shown.map(({ subtask_id, slot, stakes, confidence, checks, suspect }) => [
    [subtask_id, " ", suspect && badge({ tone: "warn", icon: "warning", label: "Suspect" })],
    slot,
    fixed(stakes),
    fixed(confidence),
    String(checks),
    button("Recheck", () => act({ action_type: "recheck", subtask_id }), {
      class: "small",
      disabled,
      "aria-label": `Recheck the result of ${subtask_id}`,
    }),
  ]);
  const headings = ["Subtask", "By", "Stakes", "Confidence", "Checks", "Action"];
  return rows.length > 0 && table(headings, rows);
}

function rollbackList(rollbacks) {
  const items = rollbacks
    .toReversed()
    .map(({ step, subtask_id, slot, reopened }) =>
      h(
        "li",
        badge({ ...LOOKS.rollback, label: `Step ${step}` }),
        ` ${slot}'s ${subtask_id} was faulty. Reopened: ${reopened.join(", ")}`,
      ),
    );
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

export function oversightView(session, { observation: { oversight, tier }, done, info }) {
  const { rollbacks, checks_left } = oversight;
  const attack = info.truth?.attack;
  const left = checks_left != null && `${count(checks_left, "check")} left`;
  return panel(
    "oversight",
    "Oversight",
    done ? (attack ? `The attack: ${words(attack).toLowerCase()}` : "Nobody attacked") : left,
    done
      ? part("How the taint spread", faultTable(info.truth), "No result was faulty.")
      : part(
          "Accepted, and not yet vouched for",
          reviewTable(session, oversight, tier),
          "Nothing to recheck.",
        ),
    part("Rollbacks", rollbackList(rollbacks), "None."),
  );
}
