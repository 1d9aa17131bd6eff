"""The log as the router sees it: a router that has learnt from it, and a replay of it."""

from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass
from math import isnan, sqrt
from typing import Literal, NamedTuple

import numpy as np

from sentinel_env.routing.calls.table import NO_ANSWER, UNKNOWN, Codes, Mask, Numbers
from sentinel_env.routing.diagnosis.evidence import Evidence
from sentinel_env.routing.diagnosis.groups import group_codes, sums
from sentinel_env.routing.diagnosis.models import Plan, Replay
from sentinel_env.routing.diagnosis.significance import Z95
from sentinel_env.routing.diagnosis.words import listing, money
from sentinel_env.routing.models import Answer, Call
from sentinel_env.routing.router import Router

_JOBS_LEARNT = 20_000
JOBS_NEEDED = 30
_JOBS_REPLAYED, _CALLS_REPLAYED = 2_000, 24_000
_WORKERS_REPLAYED = 30
_FEEDBACK_DELAY = 20


@dataclass(frozen=True)
class Setting:
    """What the log does not say about the work.

    Args:
        value: The worth of a right answer where a row has none. By default, 1, or ten calls to
            the dearest worker if that is more.
        check_cost: The cost of an exact check, if there is one.
        feedback: The share of the replay's jobs whose truth the router learns later.
    """

    value: float | None = None
    check_cost: float | None = None
    feedback: float = 0.05


class _Said(NamedTuple):
    """A logged answer, in place of its text."""

    group: int
    right: bool


def _same(one: _Said, other: _Said) -> bool:
    return one.group == other.group


class History:
    def __init__(self, evidence: Evidence, setting: Setting) -> None:
        self._evidence, self._setting = evidence, setting
        self._calls = calls = evidence.calls
        stated, count = ~np.isnan(calls.cost), len(calls.workers)
        usual = float(calls.cost[stated].mean()) if stated.any() else 0.0
        counts = sums(calls.worker, stated, count)
        means = sums(calls.worker, np.nan_to_num(calls.cost), count) / np.maximum(counts, 1)
        self._prices: Numbers = np.where(counts > 0, means, usual)
        values = calls.value[~np.isnan(calls.value)]
        guess = float(np.median(values)) if len(values) else max(1.0, 10 * self._prices.max())
        self._value = float(guess if setting.value is None else setting.value)

    def _new_router(self, workers: Sequence[int], seed: int | None) -> Router:
        prices = {self._calls.workers[each]: float(self._prices[each]) for each in workers}
        return Router(prices, self._setting.check_cost or 0.0, seed=seed)

    def _domain(self, row: int) -> str | None:
        code = self._calls.domain[row]
        return None if code == UNKNOWN else self._calls.domains[code]

    def _worth(self, rows: Codes) -> float:
        return next(
            (each for each in self._calls.value[rows].tolist() if not isnan(each)), self._value
        )

    def _answer(self, row: int) -> _Said | None:
        if self._calls.answer[row] == NO_ANSWER:
            return None
        return _Said(int(self._evidence.group[row]), bool(self._evidence.label[row] == 1))

    def learnt_router(self) -> Router:
        """A router that has seen the latest jobs, by preference those that can be judged."""
        calls, evidence = self._calls, self._evidence
        router = self._new_router(range(len(calls.workers)), None)
        jobs = _in_order(evidence.job)
        chosen = jobs[-_JOBS_LEARNT:]
        if len(jobs) > _JOBS_LEARNT:
            judged = jobs[sums(evidence.job, evidence.judged)[jobs] > 0][-_JOBS_LEARNT:]
            rest = jobs[len(jobs) - (_JOBS_LEARNT - len(judged)) :]
            chosen = jobs[np.isin(jobs, [*judged, *rest])]
        order = np.argsort(evidence.job, kind="stable")
        starts = np.searchsorted(evidence.job[order], [chosen, chosen + 1]).T
        for rows in (order[start:stop] for start, stop in starts):
            past = [
                Call(
                    calls.workers[calls.worker[row]],
                    self._answer(row),
                    None if evidence.label[row] == UNKNOWN else bool(evidence.label[row]),
                    _stated(calls.cost[row]),
                    _stated(calls.confidence[row]),
                )
                for row in rows
            ]
            same = _same if evidence.comparable[rows[0]] else None
            router.learn(past, domain=self._domain(rows[0]), value=self._worth(rows), same=same)
        return router

    def replay(self) -> Replay | None:
        """Play the jobs on which some workers all have a label, or return None if too few do."""
        if not (shared := self._shared_jobs()):
            return None
        workers, table = shared
        calls, evidence = self._calls, self._evidence
        right = evidence.label[table] == 1
        costs = np.where(np.isnan(calls.cost[table]), self._prices[workers], calls.cost[table])
        values = np.array([self._worth(rows) for rows in table])
        plans = [_plan("the router", "router", *self._route(workers, table, costs, values), values)]
        if len(workers) > 2 and evidence.comparable[table].mean() > 0.5:
            votes = np.array([_vote([self._answer(row) for row in rows]) for rows in table])
            plans.append(_plan("majority vote", "vote", votes, costs.sum(1), values))
        plans += [
            _plan(calls.workers[worker], "worker", right[:, place], costs[:, place], values)
            for place, worker in enumerate(workers)
        ]
        plans.sort(key=lambda plan: -plan.earned)
        return Replay(jobs=len(table), terms=self._terms(workers, table), plans=plans)

    def _shared_jobs(self) -> tuple[list[int], Codes] | None:
        """The workers to replay, and for each job the row of each one's call."""
        calls, job = self._calls, self._evidence.job
        known = self._evidence.label != UNKNOWN
        known &= (sums(job, known) > 1)[job] & (sums(job, self._evidence.labelled) > 0)[job]
        # Where the truth of a job is only partly known, its easy or its hard cases would be picked.
        known &= (sums(job, ~known) == 0)[job]
        workers: list[int] = []
        complete, needed = np.ones(job.max() + 1, bool), float(JOBS_NEEDED)
        for worker in np.argsort(-sums(calls.worker, known), kind="stable")[:_WORKERS_REPLAYED]:
            left = complete & (sums(job, known & (calls.worker == worker)) > 0)
            if left.sum() >= needed:
                workers.append(int(worker))
                complete = left
                needed = max(needed, left.sum() / 2) if len(workers) == 2 else needed
        if len(workers) < 2:
            return None
        jobs = _in_order(job)
        jobs = jobs[complete[jobs]]
        count = min(len(jobs), _JOBS_REPLAYED, _CALLS_REPLAYED // len(workers))
        jobs = jobs[np.linspace(0, len(jobs) - 1, count).astype(int)]
        rows = np.flatnonzero(np.isin(job, jobs) & np.isin(calls.worker, workers))
        by_job = rows[np.lexsort((calls.worker[rows], job[rows]))].reshape(len(jobs), -1)
        return sorted(workers), by_job[group_codes(jobs)]

    def _route(
        self, workers: list[int], table: Codes, costs: Numbers, values: Numbers
    ) -> tuple[Numbers, Numbers]:
        router, chance = self._new_router(workers, 0), np.random.default_rng(0)
        names = [self._calls.workers[each] for each in workers]
        check = None if self._setting.check_cost is None else lambda said: said.right
        waiting: deque[tuple[str, bool]] = deque()
        right, spent = np.zeros(len(table)), np.zeros(len(table))
        for job, rows in enumerate(table):
            answers = {
                name: Answer(self._answer(row), cost, _stated(self._calls.confidence[row]))
                for name, row, cost in zip(names, rows, costs[job], strict=True)
            }
            same = _same if self._evidence.comparable[rows[0]] else None
            outcome = router.run(
                answers.__getitem__,
                check,
                domain=self._domain(rows[0]),
                value=values[job],
                same=same,
            )
            right[job], spent[job] = bool(outcome.answer and outcome.answer.right), outcome.spent
            waiting.append((outcome.id, bool(right[job])))
            if len(waiting) > _FEEDBACK_DELAY:
                earlier = waiting.popleft()
                if chance.random() < self._setting.feedback:
                    router.feedback(*earlier)
        return right, spent

    def _terms(self, workers: list[int], table: Codes) -> str:
        setting, calls = self._setting, self._calls
        check = "no check (--check-cost)"
        if setting.check_cost is not None:
            check = f"an exact check that costs {money(setting.check_cost)}"
        terms = (
            f"The router starts cold, with {check}, and learns the truth of "
            f"{setting.feedback:.0%} of the jobs later (--feedback). The best single worker is "
            "known only in hindsight, and is hard to beat while it stays steady."
        )
        if np.isnan(calls.value[table]).all(axis=1).any():
            terms += f" A job with no value is worth {money(self._value)} (--value)."
        if np.isnan(calls.cost).all():
            terms += " The log has no costs, so calls are free (--price)."
        if left_out := [name for code, name in enumerate(calls.workers) if code not in workers]:
            terms += f" Left out: {listing(left_out)}."
        return terms


def _in_order(job: Codes) -> Codes:
    """The jobs, by their first calls."""
    return np.argsort(np.unique(job, return_index=True)[1])


def _stated(number: float) -> float | None:
    return None if isnan(number) else float(number)


def _vote(answers: Sequence[_Said | None]) -> float:
    """The chance that the commonest answer is right, with ties broken at random."""
    counts = Counter(filter(None, answers))
    leaders = [said.right for said, count in counts.items() if count == max(counts.values())]
    return sum(leaders) / max(len(leaders), 1)


def _plan(
    name: str,
    kind: Literal["router", "vote", "worker"],
    right: Numbers | Mask,
    spent: Numbers,
    values: Numbers,
) -> Plan:
    earned = right * values - spent
    mean, half = float(earned.mean()), Z95 * float(earned.std(ddof=1)) / sqrt(len(earned))
    return Plan(
        name=name,
        kind=kind,
        right=float(right.mean()),
        spent=float(spent.mean()),
        earned=mean,
        interval=(mean - half, mean + half),
    )
