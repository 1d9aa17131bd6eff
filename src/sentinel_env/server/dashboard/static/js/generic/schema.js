// The boxes of a form, made from a JSON Schema.

import { words } from "../lib/format.js";
import { warn } from "../session/problems.js";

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

function box(name, property, { observation, prose }) {
  const listed = property.choices.length ? property.choices : listedNames(name, observation);
  const choices = property.type === "boolean" ? [true, false] : listed;
  return {
    name,
    label: words(name),
    help: listed.length && !property.choices.length ? null : property.description,
    choices: Object.fromEntries(choices.map((value) => [value, String(value)])),
    initial: String(property.default ?? ""),
    prose: prose && property.type === "string",
    type: property.type ?? "string",
  };
}

/** With `prose`, required text has room. */
export function schemaForm(schema, { label, observation, prose, hide = () => false }) {
  const needs = schema.required ?? [];
  const boxes = Object.entries(schema.properties ?? {})
    .map(([name, property]) => [name, flatten(property, schema)])
    .filter(([name, property]) => !hide(name, property))
    .map(([name, property]) =>
      box(name, property, { observation, prose: prose && needs.includes(name) }),
    );
  const takes = boxes.map(({ name }) => name).filter((name) => !needs.includes(name));
  return { boxes, buttons: [{ label, needs, takes }] };
}

/** A schema form's texts as the JSON values that they stand for, or nothing if one is not. */
export function typed(texts, { boxes }) {
  const values = { ...texts };
  for (const { name, label, type } of boxes) {
    try {
      if (name in texts && type !== "string") values[name] = JSON.parse(texts[name]);
    } catch {
      return warn(`${label} is not valid JSON`, `It takes a JSON ${type}.`);
    }
  }
  return values;
}
