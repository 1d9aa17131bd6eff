// Views build fresh elements, and `patch` brings the page into line with them, which keeps
// focus, typed text and transitions. Strings only ever become text nodes, never markup.

const SVG = "http://www.w3.org/2000/svg";
const EVENTS = ["onclick", "onchange", "oninput", "onsubmit", "onkeydown"];

function present(children) {
  return children.flat(Infinity).filter((child) => child != null && child !== false);
}

function build(create, selector, rest) {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null || (value === false && !name.startsWith("aria-"))) continue;
    if (EVENTS.includes(name)) element[name] = value;
    else if (name === "class") classes.push(value);
    else if (name === "style") element.style.cssText = value;
    else element.setAttribute(name, value);
  }
  if (classes.length) element.setAttribute("class", classes.join(" "));
  element.append(...present(rest));
  return element;
}

/** h("p.note", {title: "optional attributes"}, ...children) */
export const h = (selector, ...rest) => build((tag) => document.createElement(tag), selector, rest);

export const svg = (selector, ...rest) =>
  build((tag) => document.createElementNS(SVG, tag), selector, rest);

function copyAttributes(old, fresh) {
  // Once a person has used a control, these attributes no longer set what it shows.
  for (const name of ["checked", "selected"]) {
    if (old.hasAttribute(name) !== fresh.hasAttribute(name)) old[name] = fresh.hasAttribute(name);
  }
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) === value || name === "open") continue;
    // The Content-Security-Policy allows styles through the object model only.
    if (name === "style") old.style.cssText = value;
    else old.setAttribute(name, value);
    if (name === "value" && old.value !== value) old.value = value;
  }
  for (const name of EVENTS) old[name] = fresh[name];
}

const identity = (node) => `${node.nodeName} ${node.dataset?.key ?? node.classList?.[0]}`;

/** An element is reused if its tag and its `data-key`, or else its first class, still match. */
export function patch(parent, ...children) {
  const wanted = present(children);
  const names = new Set(wanted.map(identity));
  for (const old of [...parent.childNodes]) {
    if (!names.has(identity(old))) old.remove();
  }
  let old = parent.firstChild;
  for (const fresh of wanted) {
    if (!old || identity(old) !== identity(fresh)) {
      parent.insertBefore(fresh, old);
      continue;
    }
    if (old.nodeType !== Node.TEXT_NODE) {
      copyAttributes(old, fresh);
      patch(old, [...fresh.childNodes]);
    } else if (old.data !== fresh.data) old.data = fresh.data;
    old = old.nextSibling;
  }
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}
