// Finds the objects in JSON Lines, in a JSON list, or printed one after another, without parsing.

// A string, which a cut may leave open, or a brace.
const TOKEN = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|[{}]/g;

/** Returns the text of each whole object, and how many were cut short. */
export function splitObjects(text) {
  const objects = [];
  let [depth, start, cut] = [0, 0, 0];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    // A new line of JSON Lines begins here, so the one before was cut.
    if (token === "{" && depth > 0 && text.startsWith('\n{"', index - 1)) {
      [depth, cut] = [0, cut + 1];
    }
    if (token === "{" && depth++ === 0) start = index;
    if (token === "}" && depth > 0 && --depth === 0) objects.push(text.slice(start, index + 1));
  }
  return { objects, cut: cut + (depth > 0 ? 1 : 0) };
}
