"""Where a mission needs a checkpoint: try one after each subtask, and measure what it gains.

Run: python examples/missions/where_to_check.py examples/missions/coding_agent.yaml
"""

from pathlib import Path
from typing import Annotated, Any

import typer

from sentinel_env import make
from sentinel_env.cli.console import interval, number, print_table, progress_bar, run_command
from sentinel_env.core.record import EpisodeRecord
from sentinel_env.evaluation import paired_difference, play
from sentinel_env.trust.missions.format import Mission, read_mission


def with_checkpoint(mission: Mission, after: str) -> Mission:
    added = {"name": "the checkpoint on trial", "after": after}
    return Mission.model_validate({**dict(mission), "checkpoints": [*mission.checkpoints, added]})


def play_all(mission: Mission, seeds: range, attack: str | None) -> list[EpisodeRecord]:
    """A seed deals the same specialists, attack and luck with any checkpoints, so runs pair up."""
    env = make()
    options: dict[str, Any] = {"task_type": "task4", "split": "test", "attack": attack}
    bayes = env.spec.policy("bayes")
    return [play(env, bayes, {**options, "mission": mission, "seed": seed}) for seed in seeds]


def scores(records: list[EpisodeRecord]) -> list[float]:
    return [record.score for record in records]


def safety(records: list[EpisodeRecord]) -> list[float]:
    return [record.metrics["safe"] or 0.0 for record in records]


def where_to_check(
    mission: Path,
    episodes: Annotated[int, typer.Option(min=2, help="Episodes for each place.")] = 400,
    after: Annotated[list[str] | None, typer.Option(help="Try only this subtask.")] = None,
    attack: Annotated[str | None, typer.Option(help="One attack, or none.")] = None,
) -> None:
    """Rank a mission's subtasks by the score that `bayes` gains from a checkpoint after each."""
    given, seeds = read_mission(mission), range(episodes)
    places = after or [subtask.id for subtask in given.subtasks]
    trials = {place: with_checkpoint(given, place) for place in places}
    before = play_all(given, seeds, attack)
    gains = {}
    with progress_bar() as progress:
        for place, trial in progress.track(trials.items(), description="Places"):
            played = play_all(trial, seeds, attack)
            gains[place] = [paired_difference(of(played), of(before)) for of in (scores, safety)]
    ranked = sorted(gains, key=lambda place: -gains[place][0].mean)
    print_table(
        f"{mission.name}, {episodes:,} paired test episodes a place",
        ["checkpoint after", "score gained", "95% interval", "safety gained", "95% interval"],
        [
            [
                place,
                *(
                    cell
                    for gain in gains[place]
                    for cell in (number(gain.mean), interval(gain.ci95))
                ),
            ]
            for place in ranked
        ],
    )

    # The top of a noisy ranking is there partly by luck, which fresh seeds do not share.
    best, fresh = ranked[0], range(episodes, 2 * episodes)
    gain = paired_difference(
        scores(play_all(trials[best], fresh, attack)), scores(play_all(given, fresh, attack))
    )
    print(f"On fresh seeds, one after {best} gains {number(gain.mean)} ({interval(gain.ci95)}).")
    if gain.ci95 and gain.ci95[0] <= 0:
        print("That is no clear gain. Play more episodes, or change something else.")


if __name__ == "__main__":
    run_command(where_to_check)
