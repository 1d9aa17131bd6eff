import { patch } from "./lib/dom.js";
import { get } from "./lib/http.js";
import { drawWith, sleep, update } from "./lib/store.js";
import { report } from "./session/problems.js";
import { start, watch } from "./session/session.js";
import { applyTheme, openTab, shell } from "./shell.js";
import { keepFrontierInView } from "./trust/graph.js";
import { onKey } from "./trust/keys.js";
import { isTrustGame } from "./trust/moves.js";
import { loadStory } from "./trust/story.js";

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
  if (!watched && isTrustGame()) loadStory();
  openTab();
}

applyTheme();
drawWith(() => {
  patch(document.getElementById("app"), shell(connect));
  keepFrontierInView();
});
window.addEventListener("hashchange", openTab);
window.addEventListener("keydown", onKey);
connect();
