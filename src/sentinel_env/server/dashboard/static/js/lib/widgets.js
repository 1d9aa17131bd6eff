// Small pieces that every view uses.

import { h } from "./dom.js";
import { icon } from "./icons.js";

export const panel = (name, title, aside, ...body) =>
  h(
    `section.${name}.panel`,
    { "aria-label": title },
    h("header", h("h2", title), aside && h("div.aside", aside)),
    body,
  );

/** `look` is {tone, icon, label}: a state always has a shape and a word as well as a colour. */
export const badge = (look) =>
  h("span.badge", { class: look.tone }, look.icon && icon(look.icon), look.label);

const TONE_ICONS = { good: "check", warn: "warning", bad: "cross" };

/** The look of a screen's mark, which is {label, tone}. */
export const lookOf = (mark) => ({ ...mark, icon: TONE_ICONS[mark.tone] });

export const meter = (share) =>
  h("span.meter", h("span", { style: `width: ${Math.min(1, Math.max(0, share)) * 100}%` }));

export const button = (label, onclick, { key, ...attributes } = {}) =>
  h(
    "button",
    { type: "button", onclick, "aria-keyshortcuts": key, ...attributes },
    label,
    key && h("kbd", { "aria-hidden": true }, key),
  );

export const field = (label, control) => h("label.field", h("span", label), control);

/** `choices` are [value, label] pairs. */
export const select = (attributes, choices, chosen) =>
  h(
    "select",
    attributes,
    choices.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );

export const table = (headings, rows, attributes = {}) =>
  h(
    "div.scroll",
    { tabindex: 0 },
    h(
      "table",
      attributes,
      h(
        "thead",
        h(
          "tr",
          headings.map((heading) => h("th", { scope: "col" }, heading)),
        ),
      ),
      h(
        "tbody",
        rows.map((cells) =>
          h(
            "tr",
            cells.map((cell) => h("td", cell)),
          ),
        ),
      ),
    ),
  );

/** A submit handler that is given the form, which is then never sent by the browser. */
export const submitted = (handle) => (event) => {
  event.preventDefault();
  handle(event.currentTarget);
};
