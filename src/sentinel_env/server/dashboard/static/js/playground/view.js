// The API tab. It has a session of its own, apart from the one on the Play tab.

import { copyButton } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { indentJson } from "../lib/format.js";
import { get, latestOnly, persist } from "../lib/http.js";
import { state, update } from "../lib/store.js";
import { badge, button, panel, select, submitted } from "../lib/widgets.js";
import { reporting } from "../session/problems.js";
import { asCurl, exchange } from "./exchange.js";

const FIRST = ["POST /reset", "POST /step", "GET /state", "GET /reward-report"];
const NOT_JSON = /^WEBSOCKET|^DELETE \/mcp|\/(stream|docs|assets\/.*)$/;
const NEEDS_SESSION = /\/(step|state|reward-report|summary|episodes?|review|session)$/;
const METHODS = ["GET", "POST", "DELETE"].map((method) => [method, method]);

const playground = {
  routes: {},
  route: null,
  request: null,
  response: null,
  sessionId: null,
  edition: 0,
};

async function exampleBody(route) {
  if (route === "POST /reset") return { task_type: state.server.default_task };
  if (route === "POST /mcp") return { jsonrpc: "2.0", id: 1, method: "tools/list" };
  if (route !== "POST /step") return null;
  const turn =
    playground.sessionId &&
    (await get("ui/turn", { session_id: playground.sessionId }).catch(() => null));
  return turn?.advice?.action ?? { text: "a model's reply" };
}

async function pick(route) {
  const [method, path] = route.split(" ");
  const query = NEEDS_SESSION.test(path)
    ? `?session_id=${playground.sessionId ?? "SEND_RESET_FIRST"}`
    : "";
  const body = await exampleBody(route);
  const request = { method, path: path + query, body: body ? JSON.stringify(body, null, 2) : "" };
  Object.assign(playground, { route, request, edition: playground.edition + 1 });
  update();
}

const loading = latestOnly();

export const loadRoutes = reporting(async () => {
  if (playground.request) return;
  const { routes } = await persist(() => get("api"), loading());
  const names = [...new Set([...FIRST, ...Object.keys(routes)])].filter(
    (name) => !NOT_JSON.test(name),
  );
  playground.routes = Object.fromEntries(names.map((name) => [name, routes[name]]));
  await pick(FIRST[0]);
});

async function sendRequest() {
  const response = await exchange(playground.request);
  playground.response = response;
  playground.sessionId =
    response.text.match(/^\{"session_id":"(\w+)"/)?.[1] ?? playground.sessionId;
  update();
}

function requestView({ request, route, routes, edition }) {
  const oninput = ({ target }) => {
    request[target.name] = target.value;
    update();
  };
  const form = h(
    "form.column",
    { "data-key": edition, oninput, onsubmit: submitted(sendRequest) },
    h("p.note", routes[route]),
    h(
      "div.row",
      select({ name: "method", "aria-label": "Method" }, METHODS, request.method),
      h("input.path", {
        name: "path",
        "aria-label": "Path",
        value: request.path,
        spellcheck: "false",
      }),
      h("button.primary", "Send"),
    ),
    request.method === "POST" &&
      h(
        "textarea",
        { name: "body", "aria-label": "Body", rows: 8, spellcheck: "false" },
        request.body,
      ),
    h("pre.curl", asCurl(request)),
  );
  return panel(
    "request",
    "Request",
    copyButton("Copy as curl", () => asCurl(request)),
    form,
  );
}

function responseView(response) {
  if (!response)
    return panel("response", "Response", null, h("p.empty", "Send a request to see the answer."));
  const { ok, status, type, text, milliseconds } = response;
  const look = { tone: ok ? "good" : "bad", icon: ok ? "check" : "cross", label: status };
  const summary = [badge(look), milliseconds != null && `${milliseconds} ms · ${type}`];
  return panel(
    "response",
    "Response",
    summary,
    h("pre", { tabindex: 0 }, type.includes("json") ? indentJson(text) : text),
  );
}

export function playgroundView() {
  if (!playground.request) return h("p.empty", "Reading the routes…");
  const routes = Object.keys(playground.routes).map((name) => {
    const [method, path] = name.split(" ");
    return button([h("small", method), " ", path], () => pick(name), {
      class: "quiet",
      "aria-pressed": name === playground.route,
    });
  });
  return [
    h(
      "div.intro",
      h("h2", "API playground"),
      h("p", "Send /reset first. Later requests then name its session."),
    ),
    h(
      "div.playground",
      panel("routes", "Routes", null, h("div.list", routes)),
      requestView(playground),
      responseView(playground.response),
    ),
  ];
}
