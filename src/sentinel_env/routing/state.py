"""The router's state, and the versioned JSON file that holds it."""

import secrets
from collections import OrderedDict
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from sentinel_env.core.errors import InvalidInputError, not_one_of, quote
from sentinel_env.core.fields import validate
from sentinel_env.core.files import json_rows, read_text
from sentinel_env.core.formats import check_format_version
from sentinel_env.routing.casefile import CaseFile
from sentinel_env.routing.learning.beliefs import Beliefs
from sentinel_env.routing.learning.changes import FALLS
from sentinel_env.routing.learning.inference import Evidence
from sentinel_env.routing.learning.skills import LEVELS, OWN, SHARED
from sentinel_env.routing.models import amount, label

ROUTER_FORMAT = 1
# The belief is joint, so its size and a job's time grow with the square of this.
MAX_WORKERS = 500
Share = Annotated[float, Field(ge=0, le=1)]


class Shipped(NamedTuple):
    """An ended job, kept for its feedback. `group` is None if the router gave up."""

    evidence: Evidence
    group: int | None
    right: bool | None = None


class RouterState(BaseModel, defer_build=True):
    """`started` counts jobs, and with `seed` it fixes the next job's chance."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    format_version: int = ROUTER_FORMAT
    names: list[str]
    check_cost: Annotated[float, Field(ge=0)]
    catch_rate: Share
    false_alarm_rate: Share
    seed: Annotated[int, Field(ge=0)]
    remember: Annotated[int, Field(ge=1)]
    started: Annotated[int, Field(ge=0)] = 0
    beliefs: Beliefs
    shipped: OrderedDict[str, Shipped]

    @model_validator(mode="after")
    def _check_sizes(self) -> Self:
        count, beliefs = len(self.names), self.beliefs
        entries, domains = SHARED + count * OWN, beliefs.domains
        shapes = [
            (beliefs.skills.mean, (entries,)),
            (beliefs.skills.covariance, (entries, entries)),
            (beliefs.changes.odds, (count, LEVELS, len(FALLS))),
            (domains.prior_variance, (count + 1,)),
            *((each.precision, (count + 1,)) for each in domains.seen.values()),
            *((each.pull, (count + 1,)) for each in domains.seen.values()),
        ]
        if (
            len(set(self.names)) != count
            or len(beliefs.habits) != count
            or any(table.shape != shape for table, shape in shapes)
        ):
            raise ValueError(f"its tables do not fit its {count} workers")
        for job_id, (evidence, group, _) in self.shipped.items():
            groups = {reply.group for reply in evidence.replies}
            named = {verdict.group for verdict in evidence.verdicts} | {group} - {None}
            if not (
                named <= groups == set(range(len(groups)))
                and (evidence.comparable or len(groups) == len(evidence.replies))
                and all(0 <= reply.worker < count for reply in evidence.replies)
                and 0 <= evidence.level < LEVELS
            ):
                raise ValueError(f"the answers of job {quote(job_id)} do not fit together")
        return self

    def add_workers(self, workers: Mapping[str, float]) -> None:
        names = [label("workers: a name", name) for name in workers]
        prices = [amount(f"workers: {quote(name)}", cost) for name, cost in workers.items()]
        if taken := set(names) & set(self.names):
            raise InvalidInputError(f"workers: there is already one named {quote(taken.pop())}")
        if len(names) + len(self.names) > MAX_WORKERS:
            raise InvalidInputError(f"workers: a router takes at most {MAX_WORKERS:,}")
        self.beliefs.add_workers(prices)
        self.names += names

    def place_of(self, name: str) -> int:
        if name not in self.names:
            raise not_one_of("worker", name, map(quote, self.names))
        return self.names.index(name)

    def count(self, case: CaseFile, *, shipped: bool) -> None:
        for worker, answer, group, _ in case.entries:
            self.beliefs.habits[worker].count(group is not None, answer.cost, answer.confidence)
        self.beliefs.count_job(case.evidence, case.terms.stake, shipped=shipped)

    def keep(self, job_id: str, shipped: Shipped) -> None:
        self.shipped[job_id] = shipped
        if len(self.shipped) > self.remember:
            self.shipped.popitem(last=False)

    def count_feedback(self, job_id: str, right: bool) -> str | None:
        """Learn a job's truth. If it is news, return the worker whose answer it is about."""
        if not isinstance(job_id, str) or job_id not in self.shipped:
            raise InvalidInputError(
                f"id: {quote(job_id)} is not among the latest {self.remember:,} jobs that ended"
            )
        evidence, group, known = self.shipped[job_id]
        if known not in (None, right):
            said = "right" if known else "wrong"
            raise InvalidInputError(f"right: job {job_id} was already said to be {said}")
        if group is None or known is not None:
            return None
        self.beliefs.learn(evidence.with_truth(group, right), counted=evidence)
        self.beliefs.traffic.count_feedback()
        self.shipped[job_id] = Shipped(evidence, group, right)
        return next(self.names[each.worker] for each in evidence.replies if each.group == group)


def new_state(
    workers: Mapping[str, float],
    check_cost: float,
    catch_rate: float,
    false_alarm_rate: float,
    seed: int | None,
    remember: int,
) -> RouterState:
    if not isinstance(workers, Mapping) or not workers:
        raise InvalidInputError("workers: should map at least one name to its expected cost")
    settings = {
        "check_cost": amount("check_cost", check_cost),
        "catch_rate": amount("catch_rate", catch_rate, 1),
        "false_alarm_rate": amount("false_alarm_rate", false_alarm_rate, 1),
        "seed": secrets.randbits(63) if seed is None else seed,
        "remember": remember,
    }
    if catch_rate <= false_alarm_rate:
        raise InvalidInputError("catch_rate: should be above false_alarm_rate")
    state = validate(RouterState, {**settings, "names": [], "beliefs": Beliefs(), "shipped": {}})
    state.add_workers(workers)
    return state


def read_state(path: Path) -> RouterState:
    rows = list(json_rows(path, read_text(path)))
    if len(rows) != 1 or "beliefs" not in (fields := rows[0].fields):
        raise InvalidInputError(f"{path}: this is not a saved router")
    check_format_version(fields.get("format_version"), ROUTER_FORMAT, path)
    return validate(RouterState, fields, str(path))
