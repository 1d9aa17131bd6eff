// A screen's sections, and each kind of part in them.

import { h } from "../lib/dom.js";
import { badge, lookOf, table } from "../lib/widgets.js";
import { chartView } from "./value.js";

const markView = (mark) => badge(lookOf(mark));
const cell = (value) => (typeof value === "string" ? value : markView(value));

const lineView = ({ speaker, text, stressed }) =>
  h("li", { class: stressed && "stressed" }, h("b", speaker), h("p.text", text));

const cardView = ({ title, note, marks, text, buttons }, drawButton) =>
  h(
    "li.card",
    { "data-key": title },
    h("div.row", h("strong", title), marks.map(markView), h("span.note", note)),
    h("div.row", drawButton && buttons.map(drawButton)),
    text && h("p.text", text),
  );

const PARTS = {
  text: ({ text, style }) =>
    h(
      style === "code" ? "pre.passage" : "p.passage.text",
      { class: style === "lead" && style },
      text,
    ),
  table: ({ headings, rows }) =>
    table(
      headings,
      rows.map((row) => row.map(cell)),
      { class: "wrapping" },
    ),
  talk: ({ lines }) => h("ol.talk", lines.map(lineView)),
  charts: ({ charts, events }) =>
    h(
      "div.charts",
      charts.map((chart) => chartView(chart, events)),
    ),
  cards: ({ cards }, drawButton) =>
    h(
      "ul.cards",
      cards.map((card) => cardView(card, drawButton)),
    ),
};

/** `drawButton` draws the moves on cards, for somebody who can play them. */
export const sectionsView = (sections, drawButton) =>
  sections.map(({ title, parts, marks, folded }) =>
    h(
      "details.section",
      { open: !folded && "open", "data-key": title },
      h("summary", h("h3", title)),
      marks.length > 0 && h("div.marks.row", marks.map(markView)),
      parts.map((part) => PARTS[part.kind](part, drawButton)),
    ),
  );
