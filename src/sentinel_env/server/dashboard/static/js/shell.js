// What surrounds every tab: the bar, the environment switcher and the problem banner.

import { runChecks } from "./about/checks.js";
import { aboutView } from "./about/view.js";
import { compareView, loadComparison } from "./compare/view.js";
import { h } from "./lib/dom.js";
import { BASE } from "./lib/http.js";
import { icon } from "./lib/icons.js";
import { apiKey, theme } from "./lib/saved.js";
import { state, update } from "./lib/store.js";
import { button, field, select, submitted } from "./lib/widgets.js";
import { playView } from "./play/view.js";
import { loadRoutes, playgroundView } from "./playground/view.js";
import { start } from "./session/session.js";

const TABS = [
  { id: "play", label: "Play", view: playView },
  { id: "compare", label: "Compare", view: compareView, load: loadComparison },
  { id: "api", label: "API", view: playgroundView, load: loadRoutes },
  { id: "about", label: "About", view: aboutView, load: runChecks },
];
const loaded = new Set();

const currentTab = () => TABS.find((tab) => `#${tab.id}` === location.hash) ?? TABS[0];

export function openTab() {
  const tab = currentTab();
  if (state.server && !loaded.has(tab)) {
    loaded.add(tab);
    tab.load?.();
  }
  update({ tab: tab.id });
}

export function applyTheme() {
  document.documentElement.style.colorScheme = theme.get() ?? "";
}

function switchTheme() {
  const dark = theme.get()
    ? theme.get() === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  theme.set(dark ? "light" : "dark");
  applyTheme();
}

function switcher({ env, envs }) {
  const go = ({ target }) => {
    const root = BASE.href.replace(new RegExp(`envs/${env}/$`), "");
    location.assign(`${root}envs/${target.value}/${location.hash}`);
  };
  return field(
    "Environment",
    select(
      { onchange: go },
      envs.map(({ name }) => [name, name]),
      env,
    ),
  );
}

const bar = (server) =>
  h(
    "header.bar",
    h(
      "h1",
      h("img", { src: "static/favicon.svg", alt: "", width: 24, height: 24 }),
      "SENTINEL",
      h("span", "Trust Mission Control"),
    ),
    h(
      "nav",
      { "aria-label": "Sections" },
      TABS.map((tab) =>
        h("a", { href: `#${tab.id}`, "aria-current": tab === currentTab() }, tab.label),
      ),
    ),
    server && switcher(server),
    button(icon("sun"), switchTheme, { class: "quiet", "aria-label": "Switch theme" }),
  );

function keyForm(connect) {
  const onsubmit = submitted((form) => {
    apiKey.set(form.elements.key.value.trim());
    connect();
  });
  const box = {
    name: "key",
    type: "password",
    required: true,
    pattern: "[ -~]+",
    autocomplete: "off",
  };
  return h(
    "form.row",
    { onsubmit },
    field("API key", h("input", box)),
    h("button.primary", "Connect"),
  );
}

const banner = ({ title, help, remedy }, connect) =>
  h(
    "div.problem",
    { role: "alert" },
    icon("warning"),
    h("p", h("strong", `${title}. `), help),
    remedy === "key" && keyForm(connect),
    remedy === "restart" && button("Start a new episode", () => start(), { class: "primary" }),
    !remedy && button("Dismiss", () => update({ problem: null }), { class: "quiet" }),
  );

export function shell(connect) {
  const [{ server, problem }, tab] = [state, currentTab()];
  return [
    bar(server),
    problem && banner(problem, connect),
    h(
      "main",
      { "data-key": tab.id },
      server ? tab.view() : !problem && h("p.empty", "Connecting…"),
    ),
  ];
}
