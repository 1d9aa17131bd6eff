"""How well `diagnose` does on real models' answers: python scripts/measure_diagnose.py DATA

DATA is a table of calls, or a folder of MMLU-Pro's outputs, in which every worker answers every
item. The constants were set on every other item, and all but the first ranking use the rest.
The ranking is compared with Dawid-Skene if crowd-kit is installed.
"""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from sentinel_env.routing.calls import NO_ANSWER, UNKNOWN, Calls, read_calls
from sentinel_env.routing.diagnosis import Diagnosis, diagnose

Generator = np.random.Generator
Plant = Callable[[Calls, Generator], list[str]]


@dataclass(frozen=True)
class Log:
    """A kind of log. Each worker has `jobs` calls, and a quarter of the jobs are worth 5."""

    workers: int
    jobs: int = 600
    labels: float = 1.0
    shared: bool = True
    valuable_are_hard: bool = False

    def __str__(self) -> str:
        return (
            f"{self.workers} workers x {self.jobs} {'shared' if self.shared else 'separate'} jobs, "
            f"{self.labels:.0%} labelled{', valuable ones hard' * self.valuable_are_hard}"
        )


def taken(calls: Calls, rows: np.ndarray) -> Calls:
    columns = {each.name: getattr(calls, each.name) for each in fields(calls)}
    part = {name: each[rows] for name, each in columns.items() if isinstance(each, np.ndarray)}
    workers, part["worker"] = np.unique(part["worker"], return_inverse=True)
    return replace(calls, workers=[calls.workers[each] for each in workers], **part)


def with_labels(calls: Calls, share: float, chance: Generator) -> Calls:
    hidden = (chance.random(calls.item.max() + 1) >= share)[calls.item]
    right = np.where(hidden & (calls.answer != NO_ANSWER), UNKNOWN, calls.right)
    return replace(calls, right=right, truth=np.where(hidden, UNKNOWN, calls.truth))


def drawn(calls: Calls, grid: np.ndarray, log: Log, chance: Generator) -> Calls:
    """A log in random order. `grid` has each item's rows, by worker."""
    workers = chance.permutation(grid.shape[1])
    orders = [chance.permutation(len(grid))[: log.jobs] for _ in range(log.workers)]
    items = np.array([orders[0]] * log.workers if log.shared else orders).T
    part = taken(calls, grid[items, workers[: log.workers]].ravel())
    draws = chance.random(len(grid))
    if log.valuable_are_hard:
        draws = draws / 2 + calls.right[grid[:, workers[log.workers :]]].mean(1)
    value = np.where(draws < np.quantile(draws, 0.25), 5.0, 1.0)[items].ravel()
    if log.shared:
        return replace(part, value=value)
    return replace(part, value=value, item=np.arange(len(part)), answer=np.full(len(part), UNKNOWN))


def spoil(calls: Calls, spoilt: np.ndarray, chance: Generator) -> None:
    rows = np.flatnonzero(spoilt & (calls.right == 1))
    calls.right[rows] = 0
    shift = chance.integers(1, len(calls.answers), len(rows))
    other = (calls.answer[rows] + shift) % len(calls.answers)
    calls.answer[rows] = np.where(calls.answer[rows] >= 0, other, UNKNOWN)


def drop(where: Callable[[Calls], np.ndarray], size: float) -> Plant:
    def plant(calls: Calls, chance: Generator) -> list[str]:
        shares = accuracies(calls)
        worker = chance.choice(np.flatnonzero(shares >= min(size, shares.max())))
        unlucky = chance.random(len(calls)) < size / shares[worker]
        spoil(calls, (calls.worker == worker) & where(calls) & unlucky, chance)
        return [calls.workers[worker]]

    return plant


def copying(calls: Calls, chance: Generator) -> list[str]:
    """One worker repeats another's answer on 60% of the jobs."""
    pair = chance.permutation(len(calls.workers))[:2]
    source, copy = (np.flatnonzero(calls.worker == each) for each in pair)
    copied = chance.random(len(copy)) < 0.6
    for column in (calls.answer, calls.right):
        column[copy[copied]] = column[source[copied]]
    return sorted(calls.workers[each] for each in pair)


def accuracies(calls: Calls) -> np.ndarray:
    return np.bincount(calls.worker, calls.right == 1) / np.bincount(calls.worker)


def estimated(calls: Calls, found: Diagnosis) -> np.ndarray:
    by_name = {each.name: (each.reliability, *each.interval) for each in found.workers}
    return np.array([by_name[name] for name in calls.workers]).T


def rank_correlation(first: np.ndarray, second: np.ndarray) -> float:
    ranks = [np.sign(each[:, None] - each).sum(1) for each in (first, second)]
    return float(np.corrcoef(ranks)[0, 1])


def dawid_skene(calls: Calls) -> np.ndarray:
    """Each worker's share of calls that give Dawid-Skene's answer. It sees no missing answers."""
    import pandas as pd
    from crowdkit.aggregation import DawidSkene

    table = pd.DataFrame({"task": calls.item, "worker": calls.worker, "label": calls.answer})
    chosen = DawidSkene(n_iter=100).fit_predict(table[table.label >= 0])
    return (table.label == table.task.map(chosen)).groupby(table.worker).mean().to_numpy()


def print_ranking(title: str, samples: list[Calls]) -> None:
    methods = {"diagnose": lambda blind: estimated(blind, diagnose(blind, replay=False))[0]}
    methods |= {"Dawid-Skene": dawid_skene} if find_spec("crowdkit") else {}
    for name, method in methods.items():
        pairs = [
            (method(with_labels(each, 0, np.random.default_rng(0))), accuracies(each))
            for each in samples
        ]
        rank = np.mean([rank_correlation(*pair) for pair in pairs])
        error = np.mean([np.abs(found - true).mean() for found, true in pairs])
        print(f"  {title}, {name}: rank correlation {rank:.3f}, mean error {error:.3f}")


def runs_of(
    calls: Calls, grid: np.ndarray, log: Log, runs: int, plant: Plant | None = None
) -> Iterator[tuple[Calls, list[str], Diagnosis]]:
    for seed in range(runs):
        chance = np.random.default_rng(seed)
        part = drawn(calls, grid, log, chance)
        culprits = plant(part, chance) if plant else []
        yield part, culprits, diagnose(with_labels(part, log.labels, chance), replay=False)


def print_intervals(calls: Calls, grid: np.ndarray, runs: int) -> None:
    print("Intervals that hold the true share, and the mean error")
    for log in (Log(12, 2000, 0.05), Log(3, 2000, 0.05), *(Log(n, 2000, 0) for n in (12, 5, 3, 2))):
        found = [
            [*estimated(part, diagnosis), accuracies(part)]
            for part, _, diagnosis in runs_of(calls, grid, log, runs)
        ]
        share, low, high, true = np.concatenate(found, axis=1)
        held = np.mean((low <= true) & (true <= high))
        print(f"  {log}: {held:.0%}, {np.abs(share - true).mean():.3f}")


def print_false_alarms(calls: Calls, grid: np.ndarray, runs: int) -> None:
    print("Runs with a decline or sabotage, and with any finding, when nothing is planted")
    logs = [Log(12), Log(12, shared=False), Log(3), Log(12, 60), Log(12, labels=0.05)]
    for log in (*logs, Log(5, labels=0), Log(6, 2000, valuable_are_hard=True)):
        kinds = [{each.kind for each in run[2].findings} for run in runs_of(calls, grid, log, runs)]
        accused = np.mean([bool(each - {"shared_errors"}) for each in kinds])
        print(f"  {log}: {accused:.1%}, {np.mean([bool(each) for each in kinds]):.1%}")


def print_power(calls: Calls, grid: np.ndarray, runs: int) -> None:
    half_way = drop(lambda part: np.arange(len(part)) >= len(part) / 2, 0.2)
    valuable = drop(lambda part: part.value > 1, 0.3)
    separate, blind = Log(12, shared=False), Log(12, labels=0)
    for title, kind, plant, logs in (
        ("a drop of 0.2 half-way", "decline", half_way, [Log(12), separate, Log(2), blind]),
        ("a drop of 0.3 on valuable jobs", "worse_on_valuable", valuable, [Log(12), separate]),
        ("a worker that copies 60% of answers", "shared_errors", copying, [Log(12), blind]),
    ):
        print(f"Runs that find {title}")
        for log in logs:
            found = [
                any(each.kind == kind and sorted(each.workers) == names for each in run.findings)
                for _, names, run in runs_of(calls, grid, log, runs, plant)
            ]
            print(f"  {log}: {np.mean(found):.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument(
        "--tuning", action="store_true", help="use the items that set the constants"
    )
    options = parser.parse_args()
    calls = read_calls(options.data)
    if (np.bincount(calls.item) != len(calls.workers)).any() or (calls.right == UNKNOWN).any():
        parser.error("every worker must have one labelled call for every item")
    whole = np.lexsort((calls.worker, calls.item)).reshape(-1, len(calls.workers))
    grid, few = whole[int(not options.tuning) :: 2], max(options.runs // 10, 1)
    print("With no labels")
    if not options.tuning:
        print_ranking("all items", [calls])
    print_ranking("half of the items", [taken(calls, grid.ravel())])
    samples = [drawn(calls, grid, Log(8, 1000), np.random.default_rng(seed)) for seed in range(few)]
    print_ranking(f"{few} draws of 8 workers and 1,000 items", samples)
    print_intervals(calls, grid, few)
    print_false_alarms(calls, grid, options.runs)
    print_power(calls, grid, options.runs)


if __name__ == "__main__":
    main()
