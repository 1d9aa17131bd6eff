"""Saying how many calls `evaluate` is about to make to a model."""

from collections.abc import Iterable
from dataclasses import replace
from statistics import fmean

from sentinel_env.cli.console import console, printable
from sentinel_env.evaluation.runs import Run, play_run

_SAMPLED_EPISODES = 5


def announce_calls(runs: Iterable[Run]) -> None:
    """Print the calls that the LLM's runs will take, judging by a scripted policy's moves."""
    paid = [run for run in runs if run.policy.name == "llm" and run.seeds]
    if not paid:
        return
    episodes = sum(len(run.seeds) for run in paid)
    calls = sum(len(run.seeds) * _moves_an_episode(run) for run in paid)
    console(stderr=True).print(
        f"About {round(calls):,} calls to {printable(paid[0].policy.model)} for {episodes:,} "
        f"episodes, if it takes as many moves as {paid[0].spec.default_policy}.",
        soft_wrap=True,
    )


def _moves_an_episode(run: Run) -> float:
    policy = run.spec.policy(run.spec.default_policy)
    sample = replace(run, policy=policy, seeds=run.seeds[:_SAMPLED_EPISODES])
    return fmean(len(record.actions) for record in play_run(sample))
