"""The router: whom to ask, when to check, and what to ship."""

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from math import inf
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypedDict, Unpack
from uuid import uuid4

import numpy as np

from sentinel_env.core.errors import InvalidInputError, quote
from sentinel_env.core.reports import write_file
from sentinel_env.routing.calling import adrive, check_functions, drive
from sentinel_env.routing.casefile import CaseFile, Same
from sentinel_env.routing.job import Job
from sentinel_env.routing.learning.inference import Evidence
from sentinel_env.routing.log import CallLog
from sentinel_env.routing.models import Call, Outcome, Terms, amount, label, truth
from sentinel_env.routing.planning.planner import Planner
from sentinel_env.routing.report import WorkerReport, worker_reports
from sentinel_env.routing.state import RouterState, Shipped, new_state, read_state

FilePath = str | PathLike[str]


class JobOptions(TypedDict, total=False):
    domain: str | None
    value: float
    loss: float
    same: Same | None
    budget: float | None
    workers: Iterable[str] | None
    jobs_left: int | None


class Router:
    """Routes jobs among workers of unknown reliability, and learns as it goes.

    One router can be shared by threads. All amounts are in one unit, such as dollars.

    Args:
        workers: Each worker's expected cost for a call, by name.
        check_cost: The cost of one check.
        catch_rate: The share of wrong answers that fail the check.
        false_alarm_rate: The share of right answers that fail it.
        seed: Fixes the random checks. By default it is secret, so that no worker can foresee them.
        log: A file to which every call and all feedback are added, for `sentinel-env diagnose`.
        remember: How many of the latest jobs can still take feedback.

    Raises:
        InvalidInputError: A name, an amount or a rate is out of range, or `log` is another file.

    Example:
        >>> router = Router({"small": 0.01, "large": 0.08}, check_cost=0.02, seed=0)
        >>> answers = {"small": 41, "large": 42}
        >>> router.run(answers.get, check=lambda answer: answer == 42).answer
        42
    """

    def __init__(
        self,
        workers: Mapping[str, float],
        check_cost: float = 0.0,
        *,
        catch_rate: float = 1.0,
        false_alarm_rate: float = 0.0,
        seed: int | None = None,
        log: FilePath | None = None,
        remember: int = 10_000,
    ) -> None:
        self._adopt(
            new_state(workers, check_cost, catch_rate, false_alarm_rate, seed, remember), log
        )

    def _adopt(self, state: RouterState, log: FilePath | None) -> None:
        self._state, self._lock, self._saving = state, threading.Lock(), threading.Lock()
        self._log = None if log is None else CallLog(Path(log))

    def add_worker(self, name: str, cost: float) -> None:
        """Add a worker with this `name` and expected `cost`. Jobs under way do not use it.

        Raises:
            InvalidInputError: The name is taken, or either is out of range.
        """
        with self._lock:
            self._state.add_workers({name: cost})

    def run(
        self,
        call: Callable[[str], Any],
        check: Callable[[Any], Any] | None = None,
        *,
        timeout: float | None = None,
        **job: Unpack[JobOptions],
    ) -> Outcome:
        """Do one job.

        Args:
            call: Takes a worker's name, and returns its answer, an `Answer`, or None for none.
                If it raises, that call has failed and the job goes on.
            check: Takes an answer, and returns whether it is right. If it raises, the job goes on
                without checks.
            timeout: The seconds after which a call or check has failed. With one, each runs in a
                thread of its own, which is left behind if it is late.
            job: `domain`, `value`, `loss`, `same`, `budget`, `workers` and `jobs_left`, as in
                `start`.

        Returns:
            The answer to ship, its chance of being right, and how it was reached.

        Raises:
            InvalidInputError: An option is out of range, or a check gave neither true nor false.
        """
        check_functions(call, check, timeout)
        return drive(self.start(can_check=check is not None, **job), call, check, timeout)

    async def arun(
        self,
        call: Callable[[str], Any],
        check: Callable[[Any], Any] | None = None,
        *,
        timeout: float | None = None,
        **job: Unpack[JobOptions],
    ) -> Outcome:
        """Do one `job` as `run` does, awaiting `call` and `check`, and return its outcome.

        A coroutine is cancelled after `timeout` seconds. If the job's own task is cancelled, the
        router keeps what the job had shown.
        """
        check_functions(call, check, timeout)
        return await adrive(self.start(can_check=check is not None, **job), call, check, timeout)

    def start(
        self,
        *,
        can_check: bool = False,
        domain: str | None = None,
        value: float = 1.0,
        loss: float = 0.0,
        same: Same | None = None,
        budget: float | None = None,
        workers: Iterable[str] | None = None,
        jobs_left: int | None = None,
    ) -> Job:
        """Begin a job whose calls you make yourself.

        Args:
            can_check: Whether the job may ask you to check an answer.
            domain: The kind of job, such as "sql".
            value: What a right answer is worth.
            loss: What shipping a wrong answer costs.
            same: Tells whether two answers are the same. Leave it out if right answers can differ.
            budget: The most to spend, going by each call's expected cost.
            workers: The only workers who may be asked.
            jobs_left: How many jobs will follow, if few: learning is bought only for their sake.

        Returns:
            The job, with its first step.

        Raises:
            InvalidInputError: An option is out of range, or a worker is unknown.
        """
        limit = inf if budget is None or budget == inf else amount("budget", budget)
        horizon = inf if jobs_left is None else amount("jobs_left", jobs_left)
        named = [workers] if isinstance(workers, str) else None if workers is None else [*workers]
        with self._lock:
            state = self._state
            chosen = range(len(state.names)) if named is None else set(map(state.place_of, named))
            case = self._open(domain, value, loss, same, can_check)
            outlook = state.beliefs.outlook(case.evidence.domain, case.evidence.level)
            chance = np.random.default_rng([state.seed, state.started])
            state.started += 1
        allowed = [worker in chosen for worker in range(len(outlook.costs))]
        planner = Planner(outlook._replace(jobs_left=horizon), case.terms, chance)
        return Job(case, planner, allowed, limit, self._finish)

    def _open(
        self, domain: object, value: object, loss: object, same: Same | None, can_check: bool
    ) -> CaseFile:
        state = self._state
        if same is not None and not callable(same):
            raise InvalidInputError(f"same: should be a function of two answers, got {quote(same)}")
        check = (state.check_cost, state.catch_rate, state.false_alarm_rate) if can_check else ()
        terms = Terms(amount("value", value), amount("loss", loss), same is not None, *check)
        level = state.beliefs.traffic.level(terms.stake)
        evidence = Evidence(
            None if domain is None else label("domain", domain), level, terms.comparable
        )
        return CaseFile(uuid4().hex, terms, evidence, same, state.names, state.beliefs.habits)

    def _finish(self, case: CaseFile, shipped: int | None) -> None:
        with self._lock:
            self._state.count(case, shipped=shipped is not None)
            self._state.keep(case.id, Shipped(case.evidence, shipped))
            if self._log and case.entries:
                self._log.calls(case)

    def feedback(self, id: str, right: bool) -> None:
        """Tell the router whether the answer of the job with this `id` was `right`.

        Saying the same again changes nothing, and nor does feedback on a job that was given up.

        Raises:
            InvalidInputError: The job is unknown or forgotten, or was said to be the opposite.
        """
        right = truth("right", right)
        with self._lock:
            worker = self._state.count_feedback(id, right)
            if self._log and worker is not None:
                self._log.feedback(id, worker, right)

    def learn(
        self,
        calls: Sequence[Call],
        *,
        domain: str | None = None,
        value: float = 1.0,
        loss: float = 0.0,
        same: Same | None = None,
    ) -> None:
        """Learn from the `calls` of one job that was done without the router. It is not logged.

        `domain`, `value`, `loss` and `same` are as in `start`. A worker's last call counts.

        Raises:
            InvalidInputError: A worker is unknown, or a figure is out of range.
        """
        with self._lock:
            by_worker = {self._state.place_of(call.worker): call for call in calls}
            case = self._open(domain, value, loss, same, can_check=False)
        case.add_past_calls(by_worker)
        with self._lock:
            self._state.count(case, shipped=False)

    def report(self) -> dict[str, WorkerReport]:
        """Return, by name, each worker's reliability, its cost per right result, and warnings."""
        with self._lock:
            return worker_reports(self._state.names, self._state.beliefs)

    def save(self, path: FilePath) -> None:
        """Write all that the router knows to `path`. If that fails, the old file is unharmed.

        Raises:
            OSError: The file cannot be written.
        """
        with self._saving:  # or else a slow save could replace a later one
            with self._lock:
                saved = self._state.model_dump_json()
            write_file(Path(path), saved + "\n")

    @classmethod
    def load(cls, path: FilePath, *, log: FilePath | None = None) -> Self:
        """Return the router that was saved at `path`, with `log` as in the constructor.

        Raises:
            InvalidInputError: The file is missing, damaged, or from a later release.
        """
        router = cls.__new__(cls)
        router._adopt(read_state(Path(path)), log)
        return router
