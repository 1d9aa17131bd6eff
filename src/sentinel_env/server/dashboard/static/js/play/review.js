// The review of a finished episode: each mistake, with the better move and what it cost.

import { h } from "../lib/dom.js";
import { count, fixed } from "../lib/format.js";
import { get, persist } from "../lib/http.js";
import { state, update } from "../lib/store.js";
import { button } from "../lib/widgets.js";
import { writeAddress } from "../session/address.js";
import { recordText } from "../session/frames.js";
import { goToStep } from "../session/session.js";

const PATIENCE_MILLISECONDS = 300_000;
const COLUMNS = ["Move", "What was asked", "Played", "Better", "Why", "Cost"];

async function load(session) {
  session.review = { waiting: true };
  try {
    const asked = {
      method: "POST",
      body: await recordText(session),
      patience: PATIENCE_MILLISECONDS,
      signal: session.stop.signal,
    };
    session.review = await persist(() => get("review", {}, asked), session.stop.signal);
  } catch (error) {
    session.review = { refusal: error.message };
  }
  update();
}

/** A review can take seconds of the server's time, so a watcher who is moving on must ask. */
export function loadReview(session) {
  const wanted = state.server.reviews && session?.frames.at(-1)?.done && session.pinned;
  if (wanted && !session.review) load(session);
}

function stay(session) {
  session.pinned = true;
  writeAddress();
  update();
}

/** The step before a move shows what that move answered. */
function study(session, move) {
  session.lesson = move;
  goToStep(session, move.step - 1);
}

const reason = ({ habit, why }) => h("p", habit && h("em.habit", `${habit}. `), why);

function row(session, move) {
  const { step, asked, better, loss } = move;
  const go = button(String(step), null, { class: "small", "aria-label": `Go to move ${step}` });
  const cells = [go, asked, move.move, better, reason(move), fixed(loss, 3)];
  return h(
    "tr",
    { onclick: () => study(session, move) },
    cells.map((cell, index) => h("td", { "data-label": COLUMNS[index] }, cell)),
  );
}

function findings(session, { moves, habits, method }) {
  const mistakes = moves.filter(({ better }) => better !== null);
  if (!mistakes.length) return h("p", `No clear mistake in ${count(moves.length, "move")}.`);
  const [worst] = habits;
  return [
    h(
      "p",
      `${count(mistakes.length, "mistake")} in ${count(moves.length, "move")}. `,
      "Choose one to see its step again. ",
      worst?.moves > 1 &&
        `The costliest habit: ${worst.habit} (${fixed(worst.cost, 3)} over ${worst.moves} moves).`,
    ),
    h(
      "table.wrapping",
      h(
        "thead",
        h(
          "tr",
          COLUMNS.map((name) => h("th", { scope: "col" }, name)),
        ),
      ),
      h(
        "tbody",
        mistakes.map((move) => row(session, move)),
      ),
    ),
    h("p.note", method),
  ];
}

function body(session) {
  const { review, pinned } = session;
  if (review?.moves) return findings(session, review);
  if (review?.refusal) {
    const again = () => update({ session: Object.assign(session, { review: null }) });
    return h(
      "p.row",
      `There is no review: ${review.refusal}`,
      button("Try again", again, { class: "small" }),
    );
  }
  if (pinned) return h("p.note", "Reviewing the moves…");
  return h(
    "p",
    button("Stay here and review the moves", () => stay(session)),
  );
}

export const reviewView = (session) =>
  state.server.reviews && h("div.review", h("h3", "Review"), body(session));

/** The mistake that was chosen in the review, while its step is on show. */
export function lessonView(session, frames) {
  const { lesson } = session;
  if (lesson?.step !== frames.length) return null;
  const back = () => goToStep(session, Infinity);
  return h(
    "div.lesson.warn",
    h("p", `Played at move ${lesson.step}: `, h("strong", lesson.move)),
    h("p", "Better: ", h("strong", lesson.better)),
    reason(lesson),
    h("p", button("Back to the review", back, { class: "small" })),
  );
}
