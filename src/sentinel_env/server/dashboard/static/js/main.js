import { patch } from "./lib/dom.js";
import { get } from "./lib/http.js";
import { drawWith, sleep, state, update } from "./lib/store.js";
import { report } from "./session/problems.js";
import { start, watch } from "./session/session.js";
import { applyTheme, openTab, shell } from "./shell.js";
import { gameView } from "./views.js";

const RETRY_MILLISECONDS = 2000;

async function describeServer() {
  const setup = await get("ui/setup");
  const [{ tasks }, { envs }, schema, grading, { published }] = await Promise.all(
    ["tasks", "envs", "schema", "grader", "results"].map((path) => get(path)),
  );
  return { ...setup, tasks, envs, schema, grading, published };
}

async function connect() {
  let server;
  try {
    server = await describeServer();
  } catch (error) {
    report(error);
    if (error.code !== "unauthorized") sleep(RETRY_MILLISECONDS).then(connect);
    return;
  }
  update({ server, problem: null });
  const watched = new URLSearchParams(location.search).get("session_id");
  if (watched) watch(watched);
  else start();
  if (!watched) gameView().onOpen();
  openTab();
}

applyTheme();
drawWith(() => {
  patch(document.getElementById("app"), shell(connect));
  if (state.server) gameView().onDrawn();
});
window.addEventListener("hashchange", openTab);
window.addEventListener("keydown", (event) => state.server && gameView().onKey(event));
connect();
