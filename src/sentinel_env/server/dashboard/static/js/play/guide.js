// How to play, open until the first move.

import { h } from "../lib/dom.js";

export function guideView(session, frames, paragraphs) {
  const open = session.mode === "play" && session.frames.length === 1 && "open";
  const prompt = session.turn?.prompt;
  if (frames.at(-1).done || !(paragraphs.length || prompt)) return null;
  return h(
    "details.guide.panel",
    { open, "data-key": `guide ${open}` },
    h("summary", "How to play"),
    paragraphs.map((paragraph) => h("p", paragraph)),
    prompt &&
      h("details.prompt", h("summary", "The rules, as a model reads them now"), h("pre", prompt)),
  );
}
