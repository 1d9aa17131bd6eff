// Live checks of this server. Each gives what it saw, or throws why it failed.

import { streamEvents } from "../lib/events.js";
import { count } from "../lib/format.js";
import { address, get, parse, post, release } from "../lib/http.js";
import { apiKey } from "../lib/saved.js";
import { state, update } from "../lib/store.js";

const TIMEOUT_MILLISECONDS = 10_000;

class Unverified extends Error {}

function expect(condition, failure) {
  if (!condition) throw new Error(failure);
}

async function withSession(options, use) {
  const reply = await post("reset", options);
  try {
    return await use(reply, { session_id: reply.session_id });
  } finally {
    await release(reply.session_id);
  }
}

async function health() {
  const { status, sessions } = await get("health");
  expect(status === "healthy", `The status is ${status}`);
  return `Healthy, with ${count(sessions, "session")}`;
}

const stepping = () =>
  withSession({}, async (_, named) => {
    const { advice } = await get("ui/turn", named);
    const { reward, observation } = await post("step", {
      ...(advice?.action ?? { text: "" }),
      ...named,
    });
    expect(observation.step_count === 1 && Number.isFinite(reward), "The step was not counted");
    return `One step earned ${reward}`;
  });

async function determinism() {
  const opening = () => withSession({ seed: 1 }, ({ observation }) => JSON.stringify(observation));
  const [first, second] = await Promise.all([opening(), opening()]);
  expect(first === second, "The two openings differ");
  return "Two resets on one seed gave the same observation";
}

const secrecy = () =>
  withSession({}, ({ info }) => {
    expect(!("truth" in info || "seed" in info), "A reset gave away the truth or the seed");
    return "A reset carried neither the truth nor the seed";
  });

const stream = () =>
  withSession({}, async (_, named) => {
    const events = streamEvents(named, AbortSignal.timeout(TIMEOUT_MILLISECONDS));
    const { value } = await events.next();
    expect(value?.name === "state" && parse(value.data).observation, "No state came");
    return "/stream sent the state at once";
  });

function socket() {
  if (apiKey.get()) throw new Unverified("A browser cannot send the API key on a socket");
  const link = new WebSocket(address("ws").href.replace("http", "ws"));
  return new Promise((resolve, reject) => {
    link.onopen = () => link.send(JSON.stringify({ type: "reset", data: {} }));
    link.onmessage = ({ data }) =>
      parse(data).type === "observation"
        ? resolve("/ws answered a reset")
        : reject(new Error(data));
    link.onclose = () => reject(new Error("The socket closed with no answer"));
    setTimeout(() => link.close(), TIMEOUT_MILLISECONDS);
  }).finally(() => link.close());
}

async function tools() {
  const { result } = await post("mcp", { jsonrpc: "2.0", id: 1, method: "tools/list" });
  expect(result?.tools.length, "No tools were listed");
  return `/mcp listed ${count(result.tools.length, "tool")}`;
}

async function results() {
  const [{ published }, { tasks, rules_version }] = [await get("results"), state.server];
  const current = published.filter((result) => result.rules_version === rules_version);
  const missing = tasks
    .map(({ name }) => name)
    .filter((name) => !current.some(({ task }) => task === name));
  expect(!missing.length, `None under these rules for ${missing.join(", ")}`);
  return `${count(current.length, "result")} under rules version ${rules_version}`;
}

const beyondReach = (how) => () => {
  throw new Unverified(how);
};

const CHECKS = {
  "Server and session store": health,
  "Reset and step": stepping,
  "Seeds repeat": determinism,
  "Hidden state": secrecy,
  "Live stream": stream,
  "OpenEnv socket": socket,
  "MCP tools": tools,
  "Published baselines": results,
  "OpenEnv's validator": beyondReach("Run openenv validate against this address"),
  "Shortcuts lose": beyondReach("Run sentinel-env audit"),
  "Docker image and Space": beyondReach("A page cannot tell how its server was deployed"),
};

export async function runChecks() {
  const checks = Object.keys(CHECKS).map((name) => ({ name, status: "running", detail: "" }));
  update({ checks });
  for (const check of checks) {
    try {
      Object.assign(check, { detail: await CHECKS[check.name](), status: "passed" });
    } catch (error) {
      Object.assign(check, {
        detail: error.message,
        status: error instanceof Unverified ? "unverified" : "failed",
      });
    }
    update();
  }
}
