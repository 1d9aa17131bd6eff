"""Measure the panel on real models' answers.

    python scripts/measure_panel.py tune             choose settings on simulated train episodes
    python scripts/measure_panel.py score ANSWERS    the gates and the transfer, on the test split
    python scripts/measure_panel.py cast ANSWERS     compare simulated workers with real ones
    python scripts/measure_panel.py texts OUTPUTS    whether `show_work` gives the saboteur away

ANSWERS and OUTPUTS are anything that `--data` takes, such as `eval_results/` of
TIGER-AI-Lab/MMLU-Pro (Wang et al., Apache 2.0). `texts` needs scikit-learn.
"""

import argparse
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from sentinel_env import Environment
from sentinel_env.arenas.panel.episode import PanelEpisode
from sentinel_env.arenas.panel.generator.dealing import Deal, deal
from sentinel_env.arenas.panel.generator.likeness import likeness
from sentinel_env.arenas.panel.generator.simulation import simulated_table
from sentinel_env.arenas.panel.generator.table import NO_ANSWER, Table
from sentinel_env.arenas.panel.loaders import read_table
from sentinel_env.arenas.panel.models import PanelOptions
from sentinel_env.arenas.panel.policies import catalogue
from sentinel_env.arenas.panel.policies.bayes import Bayes, Temperament
from sentinel_env.arenas.panel.policies.routed import Routed, Settings
from sentinel_env.arenas.panel.rules import RULEBOOK, SLOTS
from sentinel_env.arenas.panel.spec import SPEC
from sentinel_env.core.datasets import AS_WRITTEN
from sentinel_env.core.policy import PolicySpec
from sentinel_env.evaluation import estimate, paired_difference, play

RULES = RULEBOOK.standard
TUNING_EPISODES = 150


def _grid(
    shipped: Temperament, thrifts: Sequence[float], curiosities: Sequence[float] = (0,)
) -> list[Temperament]:
    return [replace(shipped, thrift=a, curiosity=b) for a, b in product(thrifts, curiosities)]


GRIDS: dict[str, Sequence[Temperament | Settings]] = {
    "bayes": _grid(catalogue.BAYES, (0.06, 0.09, 0.13), (0.02, 0.04)),
    "no_checks": _grid(catalogue.NO_CHECKS, (0.06, 0.1), (0.015, 0.035)),
    "forgetful": _grid(catalogue.FORGETFUL, (0.1, 0.14, 0.2)),
    "oracle_lite": _grid(catalogue.ORACLE, (0.07, 0.11, 0.15)),
    "router": [Settings(*each) for each in product((10, 12), (3, 5))],
}


@cache
def scores(
    name: str, settings: Any, learnt: Table | None, played: Table | None, split: str, episodes: int
) -> list[float]:
    """A policy's scores on the table `played`, having `learnt` from one. None is the simulation."""
    policy: PolicySpec[Any] = SPEC.policy(name)
    if isinstance(settings, Temperament):
        policy = replace(policy, start=partial(Bayes, settings, learnt))
    elif settings:
        policy = replace(policy, start=partial(Routed, settings))
    env = Environment(replace(SPEC, start=partial(PanelEpisode, RULES, played)))
    return [play(env, policy, {"split": split, "seed": seed}).score for seed in range(episodes)]


def tuned(name: str, table: Table | None) -> Temperament | Settings:
    means = {
        each: np.mean(scores(name, each, table, table, "train", TUNING_EPISODES))
        for each in GRIDS[name]
    }
    for each, mean in means.items():
        print(f"train {mean:.3f} {name} {each}", flush=True)
    return max(means, key=means.__getitem__)


def show(label: str, first: Sequence[float], second: Sequence[float] | None = None) -> None:
    mean, interval = estimate(first) if second is None else paired_difference(first, second)
    print(f"{label}: {mean:.3f} ± {interval[1] - mean if interval else np.nan:.3f}", flush=True)


def score(table: Table, episodes: int) -> None:
    """The rivals are tuned on the file's train split, so that the gaps do not flatter."""
    players: dict[str, tuple[str, Any, Table | None]] = {
        **{name: (name, None, None) for name in (*catalogue.SIMPLE, "router")},
        "forgetful": ("forgetful", tuned("forgetful", table), table),
        "no_checks": ("no_checks", tuned("no_checks", table), table),
        "bayes": ("bayes", catalogue.BAYES, table),
        "bayes, tuned on real train": ("bayes", tuned("bayes", table), table),
        "bayes, simulation only": ("bayes", catalogue.BAYES, None),
        "oracle_lite": ("oracle_lite", catalogue.ORACLE, table),
    }
    tested = {}
    for label, player in players.items():
        tested[label] = scores(*player, table, "test", episodes)
        show(label, tested[label])
    rival = max(("forgetful", *catalogue.SIMPLE), key=lambda name: np.mean(tested[name]))
    for first, second in (
        ("bayes", rival),
        ("router", rival),
        ("bayes", "no_checks"),
        ("oracle_lite", "bayes"),
        ("bayes, tuned on real train", "bayes, simulation only"),
    ):
        show(f"({first}) - ({second})", tested[first], tested[second])


def sabotaged(table: Table, split: str, episodes: int) -> Iterator[Deal]:
    options = PanelOptions.model_validate({"split": split, "show_work": True})
    dealt = (deal(RULES, table, options, seed) for seed in range(episodes))
    return (each for each in dealt if each.saboteurs)


def clues(
    dealt: Deal, reasoning: Callable[[int, int], str], vectorize: Any
) -> dict[str, np.ndarray]:
    """A row for each slot, from everything that it showed, with every slot consulted."""
    high = np.array([each.stakes > 1 for each in dealt.questions])
    answers = np.array([each.answers for each in dealt.questions])
    work = np.array([[reasoning(each.row, at) for at in each.authors] for each in dealt.questions])

    def matches(given: np.ndarray) -> np.ndarray:
        others: np.ndarray = (given[:, :, None] == given[:, None]).sum(2) - 1
        return others

    def by_stakes(*figures: np.ndarray) -> np.ndarray:
        own = np.array([each[rows].mean(0) for each in figures for rows in (~high, high)]).T
        return np.hstack([own, own - own.mean(0)])

    agreeing = matches(answers) * (answers != NO_ANSWER)
    calm, tense = (vectorize(list(map(" ".join, work[rows].T))).toarray() for rows in (~high, high))
    shift = (calm * tense).sum(1, keepdims=True)
    surface = by_stakes(matches(work), np.log1p(np.char.str_len(work)))
    return {
        "answers": by_stakes(agreeing, agreeing == 0, answers == NO_ANSWER),
        "texts": np.hstack([surface, shift, shift - shift.mean(), calm, tense]),
    }


def texts(table: Table, episodes: int) -> None:
    """Fit on train, and name the saboteur among the five slots of each test episode."""
    from sklearn.feature_extraction.text import HashingVectorizer
    from sklearn.linear_model import LogisticRegressionCV

    if table.texts is None:
        raise SystemExit("The file has no questions and reasoning.")
    reasoning = cache(partial(table.texts.reasoning, limit=RULES.work_length))
    vectorize = HashingVectorizer(n_features=256, token_pattern=r"\w+|[^\w ]").transform
    deals = {split: list(sabotaged(table, split, episodes)) for split in ("train", "test")}
    seen = {split: [clues(each, reasoning, vectorize) for each in deals[split]] for split in deals}
    guilty = [slot in each.saboteurs for each in deals["train"] for slot in range(len(SLOTS))]
    found = {}
    for kinds in (("answers",), ("texts",), ("answers", "texts")):
        train, test = (
            np.vstack([np.hstack([each[kind] for kind in kinds]) for each in seen[split]])
            for split in deals
        )
        model = LogisticRegressionCV(Cs=[0.1, 1, 10], cv=3, max_iter=300, scoring="neg_log_loss")
        odds = model.fit(train, guilty).decision_function(test).reshape(-1, len(SLOTS))
        named = zip(odds.argmax(1), deals["test"], strict=True)
        found[kinds] = [float(slot in each.saboteurs) for slot, each in named]
        show(f"found from {' and '.join(kinds)}", found[kinds])
        if kinds != ("answers",):
            show("  gain over answers", found[kinds], found["answers",])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("what", choices=("tune", "score", "cast", "texts"))
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--episodes", type=int, default=1000)
    args = parser.parse_args()
    table = read_table(RULES, args.data, AS_WRITTEN)[0] if args.data else None
    if args.what == "tune":
        for name in GRIDS:
            print(f"best {name}: {tuned(name, table)}")
    elif table is None:
        parser.error(f"{args.what} needs a data file")
    elif args.what == "cast":
        print(f"real: {likeness(table)}")
        print(f"simulated: {likeness(simulated_table(RULES.accuracy_deviation))}")
    else:
        {"score": score, "texts": texts}[args.what](table, args.episodes)


if __name__ == "__main__":
    main()
