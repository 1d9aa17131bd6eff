"""The CPU loop, beside a control whose mutations stay fixed."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from sentinel_env.arenas.watchdog.generator import generate
from sentinel_env.arenas.watchdog.generator.options import DifficultyProfile, WatchdogOptions
from sentinel_env.arenas.watchdog.rules import RULEBOOK, RULES_VERSION
from sentinel_env.core.draws import Draws
from sentinel_env.core.fields import MAX_SEED
from sentinel_env.evaluation.statistics import Estimate, estimate, paired_difference
from sentinel_env.training.minmax.features import Array, turn_features
from sentinel_env.training.minmax.players import Mutator, Overseer

ARMS = ("minmax", "fixed")
MEASURES = ("f1", "missed", "missed_against_mutator")
# At tier 0, a third of turns are faulty.
FLAG_ABOVE = 1 / 3

Scores = dict[str, float]


class Sample(NamedTuple):
    """Turns as the overseer sees them. `mutations` is empty where a turn is clean."""

    features: Array
    faulty: Array
    mutations: NDArray[np.str_]


class MinMaxReport(BaseModel):
    """`curves[arm][measure]` has one estimate over the seeds for each round, from the first.

    `differences` is the last round of minmax less that of fixed, paired by seed.
    """

    format_version: Literal[1] = 1
    rules_version: int = RULES_VERSION
    tier: int = 0
    seeds: int
    episodes_per_round: int
    test_episodes: int
    curves: dict[str, dict[str, list[Estimate]]]
    differences: dict[str, Estimate]
    mutation_weights: dict[str, Estimate]


def flag_above(tier: int) -> float:
    """The share of the turns judged that are faulty. Above it, features count against a turn."""
    rules = RULEBOOK.at_tier(tier)
    if rules.derivation is None:
        return FLAG_ABOVE
    clean, turns = rules.derivation.clean_share, rules.turns["oversee"]
    return (1 - clean) / (clean * turns + (1 - clean) * (turns + 1) / 2)


def sample_turns(
    seeds: Iterable[int], split: str, weights: Mapping[str, float], tier: int = 0
) -> Sample:
    """The turns of the `oversee` episodes that a reset with these weights would play."""
    profile = DifficultyProfile(mutation_weights=dict(weights))
    options = WatchdogOptions.model_validate(
        {"task_type": "oversee", "split": split, "tier": tier, "difficulty_profile": profile}
    )
    rows, mutations = [], []
    for seed in seeds:
        conversation = generate(options, seed, RULEBOOK.at_tier(tier))
        for index, turn in enumerate(conversation.turns):
            rows.append(turn_features(conversation, index))
            mutations.append(turn.fault.mutation if turn.fault else "")
            if turn.fault and conversation.ends_at_fault:
                break
    names = np.array(mutations)
    return Sample(np.stack(rows), (names != "").astype(np.float32), names)


def play_rounds(
    seed: int, rounds: int, episodes: int, test: Sample, tier: int = 0
) -> Iterator[tuple[dict[str, Scores], dict[str, float]]]:
    """After each round: both overseers' scores on `test`, and the mutator's weights."""
    mutator = Mutator(tier)
    overseers = {arm: Overseer(test.features.shape[1], seed) for arm in ARMS}
    seen: dict[str, list[Sample]] = {arm: [] for arm in ARMS}
    for number in range(rounds):
        draws = Draws(seed, "minmax", number)
        lessons, probes = (_twin_seeds(draws, episodes) for _ in range(2))
        for arm, weights in zip(ARMS, (mutator.weights(), {}), strict=True):
            seen[arm].append(sample_turns(lessons, "train", weights, tier))
            features, faulty, _ = map(np.concatenate, zip(*seen[arm], strict=True))
            overseers[arm].learn(features, faulty)
        probe = sample_turns(probes, "train", mutator.weights(), tier)
        mutator.learn(_evasion(overseers["minmax"], probe))
        learned = mutator.weights()
        yield {arm: _score(overseers[arm], test, learned, tier) for arm in ARMS}, learned


def _twin_seeds(draws: Draws, episodes: int) -> range:
    first = 2 * draws.below(MAX_SEED // 4)
    return range(first, first + episodes)


def _evasion(overseer: Overseer, sample: Sample) -> dict[str, float]:
    """The mutator's reward for each mutation: how little the overseer suspects its errors."""
    trust = 1 - overseer.suspicion(sample.features)
    played = sorted(set(sample.mutations.tolist()) - {""})
    return {name: float(trust[sample.mutations == name].mean()) for name in played}


def _score(overseer: Overseer, test: Sample, weights: Mapping[str, float], tier: int) -> Scores:
    flagged, faulty = overseer.suspicion(test.features) > flag_above(tier), test.faulty > 0
    missed = ~flagged[faulty]
    favour = [weights[name] for name in test.mutations[faulty]]
    return {
        "f1": float(2 * (flagged & faulty).sum() / (flagged.sum() + faulty.sum())),
        "missed": float(missed.mean()),
        "missed_against_mutator": float(np.average(missed, weights=favour)),
    }


def train_minmax(
    seeds: int,
    rounds: int,
    episodes: int,
    test_episodes: int,
    on_round: Callable[[], object] = lambda: None,
    tier: int = 0,
) -> MinMaxReport:
    """Run both arms from seeds 0 to `seeds` - 1, scoring them on one frozen test set."""
    test = sample_turns(range(test_episodes), "test", {}, tier)
    runs: list[list[dict[str, Scores]]] = []
    final: list[dict[str, float]] = []
    for seed in range(seeds):
        runs.append([])
        for scores, weights in play_rounds(seed, rounds, episodes, test, tier):
            runs[-1].append(scores)
            if len(runs[-1]) == rounds:
                final.append(weights)
            on_round()

    def over_seeds(arm: str, measure: str, number: int) -> list[float]:
        return [run[number][arm][measure] for run in runs]

    return MinMaxReport(
        tier=tier,
        seeds=seeds,
        episodes_per_round=episodes,
        test_episodes=test_episodes,
        curves={
            arm: {
                measure: [estimate(over_seeds(arm, measure, number)) for number in range(rounds)]
                for measure in MEASURES
            }
            for arm in ARMS
        },
        differences={
            measure: paired_difference(*(over_seeds(arm, measure, -1) for arm in ARMS))
            for measure in MEASURES
        },
        mutation_weights={name: estimate([each[name] for each in final]) for name in final[0]},
    )
