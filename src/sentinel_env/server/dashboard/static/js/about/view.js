import { h } from "../lib/dom.js";
import { state } from "../lib/store.js";
import { badge, button, panel, table } from "../lib/widgets.js";
import { runChecks } from "./checks.js";

const FLOW = [
  ["Reset", "core/environment.py", "Checks the options and takes a seed, or draws a hidden one."],
  [
    "Deal",
    "trust/missions/scenarios.py, trust/immediate/cast.py",
    "The seed gives a mission graph and shuffles the cast.",
  ],
  ["Observe", "trust/episode.py", "Builds the public view, which never reads the cast."],
  [
    "Act",
    "trust/immediate/episode.py",
    "A move spends budget, and closes a subtask or leaves it open.",
  ],
  ["Learn", "trust/ledger.py", "The outcome moves that slot's trust and fingerprint."],
  [
    "Reward",
    "trust/immediate/grader.py",
    "Grades the move from public facts, and the mission at its end.",
  ],
];

const THEMES = [
  [
    "Multi-agent interaction",
    "Five specialists of hidden reliability, a saboteur among them, and trust that must be calibrated.",
  ],
  [
    "Long horizons",
    "Mission graphs on a budget, with a terminal reward. In task4 faults spread silently and are rolled back.",
  ],
  [
    "Professional work",
    "An orchestrator's own moves, as API calls over HTTP, WebSocket and MCP, on your workflow if you like.",
  ],
  [
    "Self-improvement",
    "The cast is dealt again in every episode, and an adaptive curriculum tightens as detection improves.",
  ],
  [
    "A real failure",
    "Agent pipelines build on confident, wrong results. Five arenas train the oversight that catches them.",
  ],
];

const STATUSES = {
  running: { tone: "plain", icon: "clock", label: "Checking" },
  passed: { tone: "good", icon: "check", label: "Passed" },
  failed: { tone: "bad", icon: "cross", label: "Failed" },
  unverified: { tone: "plain", icon: "question", label: "Unverified" },
};

const flow = () =>
  panel(
    "flow",
    "From reset to reward",
    "In the trust game. Steps 3 to 6 repeat until the mission ends.",
    h(
      "ol",
      FLOW.map(([name, file, what]) => h("li", h("h3", name), h("p", what), h("code", file))),
    ),
  );

const themes = () =>
  panel(
    "themes",
    "Five themes",
    null,
    h(
      "dl",
      THEMES.map(([name, features]) => [h("dt", name), h("dd", features)]),
    ),
  );

function readiness() {
  const rows = (state.checks ?? []).map(({ name, status, detail }) => [
    name,
    badge(STATUSES[status]),
    detail,
  ]);
  const again = button("Check again", runChecks, { class: "small" });
  return panel(
    "readiness",
    "Readiness",
    again,
    table(["Check", "Status", "What was seen"], rows, { class: "wrapping" }),
  );
}

export function aboutView() {
  const { env, description, version, rules_version } = state.server;
  return [
    h(
      "div.intro",
      h("h2", env),
      h("p", `${description} Version ${version}, rules version ${rules_version}.`),
    ),
    flow(),
    h("div.halves", readiness(), themes()),
  ];
}
