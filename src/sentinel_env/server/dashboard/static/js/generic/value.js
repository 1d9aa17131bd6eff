// Any JSON value, drawn by its shape.

import { lineChart } from "../lib/chart.js";
import { h } from "../lib/dom.js";
import { NONE, number, words } from "../lib/format.js";
import { table } from "../lib/widgets.js";

const SHORT_TEXT = 40;
const FOLDED_TEXT = 240;

const isObject = (value) => value?.constructor === Object;
const isSeries = (value) => isObject(value) && "name" in value && Array.isArray(value.points);

export const isEmpty = (value) =>
  value == null || value === "" || (typeof value === "object" && !Object.keys(value).length);

export const isShort = (value) =>
  typeof value !== "object" && String(value).length <= SHORT_TEXT && !String(value).includes("\n");

export function chartView({ name, unit, points }, events) {
  const values = points.map(([, y]) => y);
  const label = `${name}, from ${number(values[0])} to ${number(values.at(-1))} ${unit}`;
  return h(
    "figure",
    h("figcaption", h("strong", name), h("span.note", `${number(values.at(-1))} ${unit ?? ""}`)),
    points.length > 0 && lineChart([{ name, points }], { label, unit, events }),
  );
}

function cell(value) {
  if (typeof value !== "string" || value.length <= FOLDED_TEXT || !value.includes("\n"))
    return valueView(value);
  return h("details", h("summary", value.split("\n", 1)[0]), h("pre", value));
}

function listView(items) {
  if (items.every(isSeries))
    return h(
      "div.charts",
      items.map((item) => chartView(item)),
    );
  if (items.every(isObject)) {
    const names = [...new Set(items.flatMap(Object.keys))];
    return table(
      names.map(words),
      items.map((item) => names.map((name) => cell(item[name]))),
      { class: "wrapping" },
    );
  }
  if (items.every(isShort))
    return h(
      "div.row.chips",
      items.map((item) => h("code", String(item))),
    );
  return h(
    "ol.items",
    items.map((item) => h("li", valueView(item))),
  );
}

export const factsView = (entries) =>
  h(
    "dl.facts",
    entries.map(([name, value]) =>
      h(
        "div",
        { class: !isShort(value) && "wide" },
        h("dt", words(name)),
        h("dd", valueView(value)),
      ),
    ),
  );

export function valueView(value) {
  if (isEmpty(value)) return NONE;
  if (Array.isArray(value)) return listView(value);
  if (isObject(value)) return factsView(Object.entries(value));
  if (typeof value === "number") return number(value, 4);
  if (typeof value === "boolean") return value ? "yes" : "no";
  return h("span.text", value);
}
