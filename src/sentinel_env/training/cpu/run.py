"""One whole run: learn, save the policy, and compare the saved file with the baselines."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil
from pathlib import Path

import numpy as np
from rich.progress import Progress

from sentinel_env.core.errors import not_one_of
from sentinel_env.evaluation.results import Tally, build_report
from sentinel_env.evaluation.runs import Run, play_run
from sentinel_env.evaluation.statistics import estimate
from sentinel_env.training.cpu.curve import BASELINES, Point, TrainingReport
from sentinel_env.training.cpu.learner import STEPS_PER_UPDATE, Learner, greedy_scores
from sentinel_env.trust.immediate.policies.learned import load_policy
from sentinel_env.trust.immediate.policies.policy_file import Training, write_weights
from sentinel_env.trust.rules import IMMEDIATE_TASKS
from sentinel_env.trust.spec import SPEC

_CURVE_POINTS = 20


def choose_tasks(name: str, tier: int = 0) -> Sequence[str]:
    if name.strip().lower() == "all":
        return [each.name for each in SPEC.at_tier(tier).tasks if each.name in IMMEDIATE_TASKS]
    task = SPEC.task(name).name
    if task not in IMMEDIATE_TASKS:
        raise not_one_of("task", name, (*IMMEDIATE_TASKS, "all"))
    return [SPEC.parse_options({"task_type": task, "tier": tier}).task_type]


def train_and_compare(
    tasks: Sequence[str],
    *,
    seed: int,
    steps: int,
    episodes: int,
    output: Path,
    progress: Progress,
    tier: int = 0,
) -> TrainingReport:
    """Test scores are only reported: the last weights are saved, however they score."""
    started = time.process_time()
    updates = ceil(steps / STEPS_PER_UPDATE)
    learner = Learner(tasks, seed, tier)
    curve = list(_learn(learner, tasks, updates, episodes, tier, progress))
    training = Training(
        rules_version=SPEC.rules_version,
        tasks=list(tasks),
        seed=seed,
        steps=updates * STEPS_PER_UPDATE,
        tier=tier,
    )
    write_weights(output, learner.weights, training)
    policies = [*map(SPEC.policy, BASELINES), replace(load_policy(output), name="learned")]
    options = {"split": "test", "tier": tier} if tier else {"split": "test"}
    runs = [
        Run(SPEC, task, policy, range(episodes), options) for task in tasks for policy in policies
    ]
    tallies = [Tally(run, play_run(run)) for run in progress.track(runs, description="Comparing")]
    return TrainingReport(
        **dict(build_report(tallies)),
        training=training,
        training_episodes=learner.episodes,
        cpu_seconds=round(time.process_time() - started, 1),
        curve=curve,
    )


def _learn(
    learner: Learner,
    tasks: Sequence[str],
    updates: int,
    episodes: int,
    tier: int,
    progress: Progress,
) -> Iterator[Point]:
    marks = set(np.geomspace(1, updates, _CURVE_POINTS).round())
    bar = progress.add_task("Learning", total=updates)
    for update in learner.train(updates):
        progress.advance(bar)
        if update in marks:
            for task in tasks:
                score, ci95 = estimate(
                    greedy_scores(learner.weights, task, "test", episodes, tier).tolist()
                )
                yield Point(task=task, steps=update * STEPS_PER_UPDATE, score=score, ci95=ci95)
                progress.update(bar, description=f"Learning ({task}: {score:.3f})")
