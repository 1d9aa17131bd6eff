"""Where a mission needs checking: what faults cost with no checks, and where `bayes` checks.

Run: python examples/missions/where_to_check.py examples/missions/coding_agent.yaml
"""

from collections import defaultdict
from pathlib import Path
from typing import Annotated

import typer

from sentinel_env import make
from sentinel_env.cli.console import interval, number, print_table, run_command
from sentinel_env.evaluation import estimate, play


def where_to_check(mission: Path, episodes: Annotated[int, typer.Option(min=1)] = 200) -> None:
    """List a mission's subtasks by the share of the score that their faults spoil unchecked."""
    env = make(data=mission)
    bayes = env.spec.policy("bayes")
    stakes = {node.id: node.stakes for node in env.reset(task_type="task4").observation.graph}
    total = sum(stakes.values())
    spoiled: dict[str, list[float]] = {name: [0.0] * episodes for name in stakes}
    moves: dict[tuple[str | None, str], float] = defaultdict(float)
    for seed in range(episodes):
        options = {"task_type": "task4", "split": "test", "seed": seed}
        unchecked = play(env, env.spec.policy("blind_trust"), options)
        for name, work in unchecked.truth["work"].items():
            if work["tainted_by"]:
                spoiled[work["tainted_by"]][seed] += stakes[name] / total
        for action in play(env, bayes, options).actions:
            moves[action.get("subtask_id"), action["action_type"]] += 1 / episodes
    losses = {name: estimate(values) for name, values in spoiled.items()}
    kinds = ("verify", "recheck", "solve_independently")
    print_table(
        f"{mission.name}, {episodes:,} test episodes",
        [
            "subtask",
            "stakes",
            "spoils unchecked",
            "95% interval",
            "verified",
            "rechecked",
            "solved",
        ],
        [
            [
                name,
                f"{stakes[name]:.2f}",
                number(loss.mean),
                interval(loss.ci95),
                *(f"{moves[name, kind]:.2f}" for kind in kinds),
            ]
            for name, loss in sorted(losses.items(), key=lambda item: -item[1].mean)
        ],
    )


if __name__ == "__main__":
    run_command(where_to_check)
