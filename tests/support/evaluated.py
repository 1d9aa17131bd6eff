"""What an adapter must reproduce: `evaluate`'s episodes, and an endpoint that makes their moves."""

import json

from sentinel_env import get_spec
from sentinel_env.core.text_session import demonstrate
from support.commands import command

EPISODES = 2


def evaluated(env, folder):
    """The reset options, the records that `evaluate` saves, and the same episodes as sessions."""
    spec = get_spec(env)
    options = {"task_type": spec.at_tier(1).tasks[-1].name, "tier": 1, "split": "test"}
    name, saved = spec.default_policy, folder / "evaluated.jsonl"
    flags = ["--env", env, "--task", options["task_type"], "--policy", name, "--save", saved]
    ran = command("evaluate", *flags, "--episodes", EPISODES, "--option", "tier=1")
    assert ran.status == 0, ran.err
    records = [json.loads(line) for line in saved.read_text().splitlines()]
    sessions = [
        demonstrate(spec, spec.policy(name), {**options, "seed": seed}) for seed in range(EPISODES)
    ]
    return options, records, sessions
