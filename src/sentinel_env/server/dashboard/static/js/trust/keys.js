import { state } from "../lib/store.js";
import { toggleAuto } from "../session/autoplay.js";
import { latest } from "../session/frames.js";
import { canPlay, isSettling } from "../session/session.js";
import { availableMoves, choose, playRecommended } from "./choices.js";

const TYPING = "input:not([type=range], [type=checkbox]), textarea, select, dialog";

export function onKey(event) {
  const { session, tab } = state;
  if (
    event.repeat ||
    event.ctrlKey ||
    event.metaKey ||
    event.altKey ||
    event.target.closest(TYPING)
  )
    return;
  if (tab !== "play" || !session || !canPlay(session)) return;
  const [key, { observation }] = [event.key.toUpperCase(), latest(session)];
  const move = availableMoves(session, observation).find((each) => each.key === key);
  const play = key === "A" ? playRecommended : move?.play;
  if (observation.available_specialists.includes(`S${key}`)) choose({ slot: `S${key}` });
  else if (key === "P") toggleAuto();
  else if (!isSettling(session)) play?.();
}
