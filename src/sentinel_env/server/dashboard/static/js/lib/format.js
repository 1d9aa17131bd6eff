import { state } from "./store.js";

export const NONE = "–";

export const fixed = (value, digits = 2) =>
  value == null ? NONE : value.toFixed(digits).replace(/^-(?=[0.]+$)/, "");

export const signed = (value) => (value == null ? NONE : `${value > 0 ? "+" : ""}${fixed(value)}`);

export const percent = (share) => (share == null ? NONE : `${Math.round(share * 100)}%`);

/** At most `digits` decimals, and none that are zero. */
export const number = (value, digits = 3) =>
  value == null ? NONE : String(Number(value.toFixed(digits)));

export const count = (amount, noun) => `${amount} ${noun}${amount === 1 ? "" : "s"}`;

/** "task_accuracy" and "TaskAccuracy" both become "Task accuracy". */
export function words(name) {
  const text = name
    .replace(
      /([a-z])([A-Z])([a-z])/g,
      (_, last, first, next) => `${last} ${first.toLowerCase()}${next}`,
    )
    .replaceAll("_", " ");
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** The name of a metric, a reward term, an event or an attack, in the spec's words if it has any. */
export const measureWords = (name) =>
  Object.hasOwn(state.server.words, name) ? state.server.words[name] : words(name);

/** Minutes from midnight, as a time of day. */
export const clock = (minutes) => new Date(minutes * 60_000).toISOString().slice(11, 16);

const JSON_TOKEN = /"(?:[^"\\]|\\.)*"|\{\}|\[\]|[{}[\],:]|[^\s"{}[\],:]+/g;

/** Lays JSON out without parsing it, so that a long seed keeps every digit. */
export function indentJson(text) {
  let depth = 0;
  const line = (change) => {
    depth = Math.max(0, depth + change);
    return `\n${"  ".repeat(depth)}`;
  };
  return text.replace(JSON_TOKEN, (token) => {
    if (token === "{" || token === "[") return token + line(1);
    if (token === "}" || token === "]") return line(-1) + token;
    if (token === ",") return token + line(0);
    return token === ":" ? ": " : token;
  });
}
