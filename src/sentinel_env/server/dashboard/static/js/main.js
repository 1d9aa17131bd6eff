import { patch } from "./lib/dom.js";
import { get, persist } from "./lib/http.js";
import { drawWith, state, update } from "./lib/store.js";
import { arrive } from "./session/arrive.js";
import { reporting } from "./session/problems.js";
import { show } from "./session/session.js";
import { applyTheme, openTab, shell } from "./shell.js";
import { gameView } from "./views.js";

async function describeServer() {
  const setup = await get("ui/setup");
  const [{ tasks }, { envs }, schema, grading, { published }] = await Promise.all(
    ["tasks", "envs", "schema", "grader", "results"].map((path) => get(path)),
  );
  return { ...setup, tasks, envs, schema, grading, published };
}

/** It runs again when a key is entered, and then begins afresh from the address. */
const connect = reporting(async () => {
  update({ server: await persist(describeServer) });
  show(null);
  arrive();
  if (state.session?.mode !== "watch") gameView().onOpen();
  openTab();
});

applyTheme();
drawWith(() => {
  patch(document.getElementById("app"), shell(connect));
  if (state.server) gameView().onDrawn();
});
window.addEventListener("popstate", () => state.server && arrive());
window.addEventListener("hashchange", openTab);
window.addEventListener("keydown", (event) => state.server && gameView().onKey(event));
connect();
