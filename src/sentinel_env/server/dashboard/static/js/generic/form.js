// A form made from a JSON Schema.

import { h } from "../lib/dom.js";
import { words } from "../lib/format.js";
import { select, submitted } from "../lib/widgets.js";
import { warn } from "../session/problems.js";

const MAX_CHIPS = 8;

/** One flat description of a property, through references and unions with null. */
function flatten(property, root) {
  const target = property.$ref ? root.$defs[property.$ref.split("/").at(-1)] : {};
  const { anyOf = [], ...own } = { ...target, ...property };
  const parts = [
    own,
    ...anyOf.filter(({ type }) => type !== "null").map((part) => flatten(part, root)),
  ];
  const choices = parts.flatMap((part) => part.choices ?? part.enum ?? part.const ?? []);
  return { ...parts[1], ...own, choices };
}

/** For `service`, the names in the observation's `services`. */
function listedNames(name, observation) {
  const listed = observation[`${name.split("_").at(-1)}s`];
  return Array.isArray(listed) && listed.every((item) => typeof item === "string") ? listed : [];
}

function chips(name, choices, required, chosen) {
  const chip = (value, label) =>
    h(
      "label.chip",
      h("input.unseen", { type: "radio", name, value, required, checked: value === chosen }),
      label,
    );
  return h(
    "div.row",
    !required && chosen === "" && chip("", "not given"),
    choices.map((value) => chip(value, String(value))),
  );
}

function control(name, property, required, { observation, prose }) {
  const listed = property.choices.length ? property.choices : listedNames(name, observation);
  const choices = property.type === "boolean" ? [true, false] : listed;
  const chosen = property.default ?? "";
  const box = { name, required, id: `field-${name}` };
  if (choices.length > MAX_CHIPS) {
    return select(box, [["", ""], ...choices.map((value) => [value, String(value)])], chosen);
  }
  if (choices.length) return chips(name, choices, required, chosen);
  if (["number", "integer"].includes(property.type))
    return h("input", { ...box, type: "number", step: "any" });
  return prose && required
    ? h("textarea", { ...box, rows: 3 })
    : h("input", { ...box, autocomplete: "off" });
}

function read(form, properties) {
  const values = {};
  for (const [name, text] of new FormData(form)) {
    if (text.trim() === "") continue;
    try {
      values[name] = [undefined, "string"].includes(properties[name].type)
        ? text
        : JSON.parse(text);
    } catch {
      return warn(`${words(name)} is not valid JSON`, `It takes a JSON ${properties[name].type}.`);
    }
  }
  return values;
}

function sendOnControlEnter(event) {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey))
    event.currentTarget.requestSubmit();
}

/** `send(values, form)` gets only the fields that were filled in. With `prose`, required text has room. */
export function schemaForm(
  schema,
  { key, label, observation, send, prose = true, hide = () => false },
) {
  const entries = Object.entries(schema.properties ?? {})
    .map(([name, property]) => [name, flatten(property, schema)])
    .filter(([name, property]) => !hide(name, property));
  const fields = entries.map(([name, property]) => {
    const required = schema.required?.includes(name) ?? false;
    return h(
      "div.entry",
      { role: "group", "aria-labelledby": `label-${name}`, "data-key": name },
      h("label", { id: `label-${name}`, for: `field-${name}` }, words(name)),
      control(name, property, required, { observation, prose }),
      property.description && h("small", property.description),
    );
  });
  const onsubmit = submitted((form) => {
    const values = read(form, Object.fromEntries(entries));
    if (values) send(values, form);
  });
  return h(
    "form.schema",
    { "data-key": key, onsubmit, onkeydown: sendOnControlEnter },
    fields,
    h("button.primary", label),
  );
}
