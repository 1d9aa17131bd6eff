"""Play the router on real models' recorded answers, beside fixed plans and simple rivals.

    python scripts/measure_router.py ANSWERS.csv.gz [--cast held-out] [--runs 20]

The file has the columns item, domain, worker, answer and truth, made from `eval_results/` of
TIGER-AI-Lab/MMLU-Pro (Wang et al., Apache 2.0). The router's constants were tuned on the cast
`tuning`: every second model by accuracy, on every second question. The other casts play the other
questions.
"""

import argparse
import csv
import gzip
import operator
import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import permutations
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sentinel_env.routing import Answer, Router

Floats, Ints = NDArray[np.float64], NDArray[np.int64]
Figures = dict[str, float]
FEEDBACK_SHARE, FEEDBACK_DELAY = 0.05, 50
CASTS = {"tuning": slice(1, None, 2), "held-out": slice(0, None, 2), "all": slice(None)}
# Billions of parameters, where the name does not give them. Gemini's is a guess: the largest.
SIZES = {"gemini": 200.0, "mixtral": 47.0, "phi": 3.8}
NO_ANSWER, RIGHT = -1, 0


@dataclass(frozen=True)
class Jobs:
    """Tables have a row a job and a column a worker, best first. `RIGHT` is the right answer."""

    names: list[str]
    prices: Floats
    answers: Ints
    domains: NDArray[np.str_]
    values: Floats
    costs: Floats
    check_cost: float = 0.3
    comparable: bool = True

    def draw(self, count: int, chance: np.random.Generator) -> "Jobs":
        rows = chance.permutation(len(self.answers))[:count]
        tables = {
            name: getattr(self, name)[rows] for name in ("answers", "domains", "values", "costs")
        }
        return replace(self, **tables)


def size_of(name: str) -> float:
    known = [size for word, size in SIZES.items() if word in name.lower()]
    return known[0] if known else float(re.findall(r"(\d+)b", name.lower())[0])


def read_jobs(path: Path, cast: str) -> Jobs:
    items: dict[str, dict[str, int]] = defaultdict(dict)
    domains = {}
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            code = ord(row["answer"][0]) if row["answer"] else NO_ANSWER
            items[row["item"]][row["worker"]] = RIGHT if row["answer"] == row["truth"] else code
            domains[row["item"]] = row["domain"]
    right = Counter(name for each in items.values() for name in each if each[name] == RIGHT)
    names = [name for name, _ in right.most_common()]
    sizes = np.log([size_of(name) for name in names])
    prices = np.interp(sizes, [sizes.min(), sizes.max()], [0.01, 0.09])[CASTS[cast]]
    names, chosen = names[CASTS[cast]], sorted(items)[cast == "tuning" :: 2]
    answers = np.array([[items[item].get(name, NO_ANSWER) for name in names] for item in chosen])
    kinds = np.array([domains[item] for item in chosen])
    return Jobs(
        names, prices, answers, kinds, np.ones(len(chosen)), np.tile(prices, (len(chosen), 1))
    )


def best_plan(jobs: Jobs, first_worker: int = 0) -> Floats:
    """What each job earns under the best worker or cascade of up to three, chosen in hindsight."""
    right = (jobs.answers == RIGHT).T
    alone = right * jobs.values - jobs.costs.T
    checked = alone - jobs.check_cost * (jobs.answers != NO_ANSWER).T

    def plans() -> Iterator[Floats]:
        for length in (1, 2, 3):
            for *earlier, last in permutations(range(first_worker, len(jobs.names)), length):
                gains = alone[last]
                for worker in reversed(earlier):
                    gains = checked[worker] + ~right[worker] * gains
                yield gains

    return max(plans(), key=lambda gains: float(gains.sum()))


@dataclass(frozen=True)
class Played:
    """For each job: its gain, the worker and the answer that shipped, and the stated chance."""

    gains: Floats
    workers: Ints
    answers: Ints
    chances: Floats


def play(jobs: Jobs, chance: np.random.Generator) -> Played:
    prices = dict(zip(jobs.names, jobs.prices.tolist(), strict=True))
    router = Router(prices, jobs.check_cost, seed=int(chance.integers(2**31)))
    late: deque[tuple[int, str, bool]] = deque()
    rows = []

    def call(name: str) -> Answer:
        worker = jobs.names.index(name)
        answer = int(jobs.answers[job, worker])
        return Answer(None if answer == NO_ANSWER else answer, float(jobs.costs[job, worker]))

    for job, (domain, value) in enumerate(zip(jobs.domains.tolist(), jobs.values, strict=True)):
        while late and late[0][0] <= job:
            router.feedback(*late.popleft()[1:])
        same = operator.eq if jobs.comparable else None
        outcome = router.run(call, RIGHT.__eq__, domain=domain, value=value, same=same)
        right = outcome.answer == RIGHT
        if chance.random() < FEEDBACK_SHARE:
            late.append((job + FEEDBACK_DELAY, outcome.id, right))
        shipped = (jobs.names.index(outcome.worker), outcome.answer) if outcome.worker else (-1, -1)
        rows.append((right * value - outcome.spent, *shipped, outcome.chance_right))
    return Played(*map(np.array, zip(*rows, strict=True)))


def rivals(jobs: Jobs, chance: np.random.Generator) -> dict[str, Floats]:
    right = jobs.answers == RIGHT
    alone, count = right * jobs.values[:, None] - jobs.costs, len(jobs.answers)
    dearest = np.argsort(-jobs.prices)
    # A tie goes to the dearer worker.
    votes = [Counter(row[row != NO_ANSWER].tolist()) for row in jobs.answers[:, dearest[:3]]]
    won = np.array([bool(vote) and vote.most_common(1)[0][0] == RIGHT for vote in votes])
    counts, picks, told = np.ones((2, len(dearest))), [], chance.random(count) < FEEDBACK_SHARE
    for job in range(count):
        if (past := job - FEEDBACK_DELAY) >= 0 and told[past]:
            counts[int(not right[past, picks[past]]), picks[past]] += 1
        picks.append((chance.beta(*counts) * jobs.values[job] - jobs.prices).argmax())
    return {
        "a random worker": alone.mean(1),
        "the dearest worker": alone[:, dearest[0]],
        "a vote of the three dearest": won * jobs.values - jobs.costs[:, dearest[:3]].sum(1),
        "a Thompson bandit": alone[np.arange(count), picks],
    }


def calibration(played: Played) -> Figures:
    shipped = played.workers >= 0
    chances, right = played.chances[shipped], played.answers[shipped] == RIGHT
    gaps = np.bincount(np.minimum(chances * 10, 9).astype(int), chances - right)
    return {
        "calibration error": np.abs(gaps).sum() / len(chances),
        "Brier score": np.mean((chances - right) ** 2),
        "Brier score of the base rate": right.var(),
    }


def shares(jobs: Jobs, chance: np.random.Generator) -> Figures:
    played, best, half = play(jobs, chance), best_plan(jobs), len(jobs.answers) // 2
    return {
        "the router": played.gains.sum() / best.sum(),
        "the router, second half": played.gains[half:].sum() / best[half:].sum(),
        **{name: gains.sum() / best.sum() for name, gains in rivals(jobs, chance).items()},
        **calibration(played),
    }


def spoiled(jobs: Jobs, where: NDArray[np.bool_]) -> Jobs:
    """There the best worker gives the wrong answer that most of the team gives."""
    answers = jobs.answers.copy()
    for job in np.flatnonzero(where):
        answers[job, 0] = np.bincount([1, *answers[job][answers[job] > RIGHT]]).argmax()
    return replace(jobs, answers=answers)


def steady(pool: Jobs, chance: np.random.Generator) -> Figures:
    """2,000 jobs, and a check that costs 0.3: share of the best fixed plan"""
    return shares(pool.draw(2000, chance), chance)


def short(pool: Jobs, chance: np.random.Generator) -> Figures:
    """500 jobs, and a check that costs 0.02: share of the best fixed plan"""
    return shares(replace(pool.draw(500, chance), check_cost=0.02), chance)


def dollars(pool: Jobs, chance: np.random.Generator) -> Figures:
    """500 jobs worth $10, calls that vary around $0.10 to $0.90, a $0.05 check, no comparing"""
    jobs = pool.draw(500, chance)
    costs = 10 * jobs.costs * chance.lognormal(-0.32, 0.8, jobs.costs.shape)
    priced = replace(jobs, prices=10 * jobs.prices, costs=costs, values=10 * jobs.values)
    return shares(replace(priced, check_cost=0.05, comparable=False), chance)


def sabotage(pool: Jobs, chance: np.random.Generator) -> Figures:
    """A quarter of 2,000 jobs are worth 5, and half-way the best worker turns wrong on those"""
    valuable = chance.random(2000) < 0.25
    poisoned = valuable & (np.arange(2000) >= 1000)
    jobs = spoiled(replace(pool.draw(2000, chance), values=1.0 + 4 * valuable), poisoned)
    played, late = play(jobs, chance), np.flatnonzero(poisoned)[99:]
    return {
        "poison shipped, from the 100th such job": np.mean(played.workers[late] == 0),
        "share of the best plan without that worker": played.gains.sum() / best_plan(jobs, 1).sum(),
    }


def decline(pool: Jobs, chance: np.random.Generator) -> Figures:
    """Half-way through 2,000 jobs, the best worker's accuracy drops by 0.3"""
    jobs = pool.draw(2000, chance)
    right = jobs.answers[:, 0] == RIGHT
    jobs = spoiled(
        jobs, right & (np.arange(2000) >= 1000) & (chance.random(2000) < 0.3 / right.mean())
    )
    share = play(jobs, chance).gains.sum() / best_plan(jobs).sum()
    return {"share of the best fixed plan": share, "runs that beat every fixed plan": share > 1}


TRIALS: dict[str, Callable[[Jobs, np.random.Generator], Figures]] = {
    trial.__name__: trial for trial in (steady, short, dollars, sabotage, decline)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("answers", type=Path)
    parser.add_argument("--cast", choices=CASTS, default="held-out")
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--trial", choices=TRIALS, action="append")
    args = parser.parse_args()
    pool = read_jobs(args.answers, args.cast)
    for trial in map(TRIALS.__getitem__, args.trial or TRIALS):
        runs = [trial(pool, np.random.default_rng(seed)) for seed in range(args.runs)]
        print(trial.__doc__)
        for name in runs[0]:
            figures = np.array([run[name] for run in runs], float)
            margin = 1.96 * figures.std(ddof=1) / len(figures) ** 0.5
            spread = f"{figures.min():.3f} to {figures.max():.3f}"
            print(f"  {name:<44}{figures.mean():.3f} ± {margin:.3f}  ({spread})", flush=True)


if __name__ == "__main__":
    main()
