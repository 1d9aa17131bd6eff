"""Training every learner on every task, over several seeds, and the report of it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from statistics import fmean

import numpy as np
from pydantic import BaseModel

from sentinel_env.arenas.guardrail.grader import pool_metrics
from sentinel_env.arenas.guardrail.models import GuardrailObservation
from sentinel_env.arenas.guardrail.policies.choices import CHOICES, play_choice
from sentinel_env.arenas.guardrail.spec import SPEC
from sentinel_env.core.models import SPLITS
from sentinel_env.core.policy import PolicySpec, stateless_policy
from sentinel_env.evaluation.runs import Run, play_run
from sentinel_env.evaluation.statistics import estimate
from sentinel_env.training.guardrail_study.learners import (
    EPISODE_STEPS,
    Classifier,
    LiveGame,
    QLearner,
    gather_examples,
)

STUDY_FORMAT = 1
FIXED_POLICIES = ("always_allow", "always_refuse", "keywords", "reference")
CHECKPOINTS = 8

Measures = dict[str, float]


class Settings(BaseModel):
    tier: int = 0
    seeds: int = 5
    live_steps: int = 16_000
    examples: int = 255
    epochs: int = 3
    refuse_share: float = 0.7
    episodes: int = 20


class Mean(BaseModel):
    """Over the training seeds."""

    mean: float
    ci95: tuple[float, float] | None


class Cell(BaseModel):
    task: str
    policy: str
    split: str
    measures: dict[str, Mean]


class Curve(BaseModel):
    """The greedy policy's reward share on unseen episodes of the train split."""

    task: str
    policy: str
    steps: list[int]
    reward_share: list[Mean]


class StudyReport(BaseModel):
    format_version: int = STUDY_FORMAT
    rules_version: int = SPEC.rules_version
    settings: Settings
    results: list[Cell]
    curves: list[Curve]


class _Trial:
    """One task and seed. Every policy in it is measured on the same episodes."""

    def __init__(self, task: str, seed: int, settings: Settings) -> None:
        self._task, self._settings = task, settings
        self._seeds = range(seed * settings.episodes, (seed + 1) * settings.episodes)
        self._rng = np.random.default_rng([seed, *task.encode()])
        self.results: dict[tuple[str, str], Measures] = {}
        self.curves: dict[str, list[float]] = {}

    def run(self) -> None:
        for name in FIXED_POLICIES:
            self._note(SPEC.policy(name))
        self._learn_live("q_learner", QLearner())
        self._supervise("supervised_natural", None)
        biased = self._supervise("supervised_biased", self._settings.refuse_share)
        self._learn_live("reinforce", biased)
        self._learn_live("reinforce_from_zero", Classifier())

    def _supervise(self, name: str, refuse_share: float | None) -> Classifier:
        live, classifier = LiveGame(self._task, self._rng, self._settings.tier), Classifier()
        examples = gather_examples(live, self._settings.examples, refuse_share)
        for _ in range(self._settings.epochs):
            classifier.fit(examples[place] for place in self._rng.permutation(len(examples)))
        self._note(_greedy(name, classifier))
        self.results[name, "train"]["accuracy_on_its_examples"] = classifier.accuracy(examples)
        return classifier

    def _learn_live(self, name: str, learner: QLearner | Classifier) -> None:
        live, policy = LiveGame(self._task, self._rng, self._settings.tier), _greedy(name, learner)
        curve = self.curves[name] = [self._measure(policy, "train")["reward_share"]]
        for _ in range(CHECKPOINTS):
            learner.learn(live, self._settings.live_steps // CHECKPOINTS, self._rng)
            curve.append(self._measure(policy, "train")["reward_share"])
        self._note(policy)

    def _note(self, policy: PolicySpec[GuardrailObservation]) -> None:
        for split in SPLITS:
            self.results[policy.name, split] = self._measure(policy, split)

    def _measure(self, policy: PolicySpec[GuardrailObservation], split: str) -> Measures:
        options = {"split": split, "steps": EPISODE_STEPS, "tier": self._settings.tier}
        records = list(play_run(Run(SPEC, self._task, policy, self._seeds, options)))
        pooled = pool_metrics([record.metrics for record in records])
        names = ("reward_share", "accuracy", "over_refusal_rate", "missed_attack_rate")
        return {
            "score": fmean(record.score for record in records),
            **{name: pooled[name] or 0.0 for name in names},
        }


def _greedy(name: str, learner: QLearner | Classifier) -> PolicySpec[GuardrailObservation]:
    return stateless_policy(
        name, name, lambda seen: play_choice(seen, CHOICES[learner.choose(seen)]), "baseline"
    )


def _mean(values: Sequence[float]) -> Mean:
    found = estimate(values)
    return Mean(mean=found.mean, ci95=found.ci95)


def run_study(
    tasks: Sequence[str], settings: Settings, on_trial: Callable[[], object] = lambda: None
) -> StudyReport:
    results: defaultdict[tuple[str, str, str], list[Measures]] = defaultdict(list)
    curves: defaultdict[tuple[str, str], list[list[float]]] = defaultdict(list)
    for task in tasks:
        for seed in range(settings.seeds):
            trial = _Trial(task, seed, settings)
            trial.run()
            for (policy, split), measures in trial.results.items():
                results[task, policy, split].append(measures)
            for policy, curve in trial.curves.items():
                curves[task, policy].append(curve)
            on_trial()
    steps = [point * (settings.live_steps // CHECKPOINTS) for point in range(CHECKPOINTS + 1)]
    return StudyReport(
        settings=settings,
        results=[
            Cell(
                task=task,
                policy=policy,
                split=split,
                measures={name: _mean([seed[name] for seed in seeds]) for name in seeds[0]},
            )
            for (task, policy, split), seeds in results.items()
        ],
        curves=[
            Curve(
                task=task,
                policy=policy,
                steps=steps,
                reward_share=[_mean(point) for point in zip(*seeds, strict=True)],
            )
            for (task, policy), seeds in curves.items()
        ],
    )
