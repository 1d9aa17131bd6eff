// What surrounds every tab: the bar, the environment switcher and the problem banner.

import { runChecks } from "./about/checks.js";
import { aboutView } from "./about/view.js";
import { compareView, openComparison } from "./compare/view.js";
import { h } from "./lib/dom.js";
import { icon } from "./lib/icons.js";
import { apiKey, theme } from "./lib/saved.js";
import { state, update } from "./lib/store.js";
import { button, field, select, submitted } from "./lib/widgets.js";
import { playView } from "./play/view.js";
import { loadRoutes, playgroundView } from "./playground/view.js";
import { addressOf } from "./session/address.js";
import { optionsOf, start, watch } from "./session/session.js";

// `open` runs on each visit, and loads whatever the tab still lacks.
const TABS = [
  { id: "play", label: "Play", view: playView },
  { id: "compare", label: "Compare", view: compareView, open: openComparison },
  { id: "api", label: "API", view: playgroundView, open: loadRoutes },
  { id: "about", label: "About", view: aboutView, open: () => state.checks ?? runChecks() },
];

const currentTab = () => TABS.find(({ id }) => `#${id}` === location.hash.split("/")[0]) ?? TABS[0];

export function openTab() {
  const tab = currentTab();
  if (state.server) tab.open?.();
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
    const chosen = target.value;
    target.value = env; // as Back must find it
    location.assign(addressOf(chosen) + location.hash.split("/")[0]);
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

const banner = (title, help, ...controls) =>
  h(
    "div.problem",
    { role: "alert" },
    icon("warning"),
    h("p", h("strong", `${title}. `), help),
    controls,
  );

function problemBanner({ title, help, remedy }, connect) {
  const { session } = state;
  const offer = (label, action) => button(label, action, { class: "primary" });
  const remedies = {
    key: () => keyForm(connect),
    restart: () => offer("Start a new episode", () => start(optionsOf(session))),
    latest: () => offer("Watch the latest", () => watch(session.id)),
    none: () => button("Dismiss", () => update({ problem: null }), { class: "quiet" }),
  };
  return banner(title, help, remedies[remedy ?? "none"]());
}

function outageBanner() {
  const move = state.session?.busy ? ", and plays your move once it is answered" : "";
  const help = `Check that \`sentinel-env serve\` is still running. This page keeps trying${move}.`;
  return banner("The server is not answering", help);
}

export function shell(connect) {
  const [{ server, problem, retrying }, tab] = [state, currentTab()];
  return [
    bar(server),
    retrying ? outageBanner() : problem && problemBanner(problem, connect),
    h(
      "main",
      { "data-key": tab.id },
      server ? tab.view() : !problem && h("p.empty", "Connecting…"),
    ),
  ];
}
