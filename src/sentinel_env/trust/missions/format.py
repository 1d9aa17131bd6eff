"""Users' own missions: the format, and the checks that name the subtask at fault."""

from collections.abc import Callable
from graphlib import CycleError, TopologicalSorter
from heapq import heappop, heappush
from math import ceil
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    PrivateAttr,
    StringConstraints,
    model_validator,
)

from sentinel_env.core.documents import read_document
from sentinel_env.core.errors import InvalidInputError, quote
from sentinel_env.core.fields import Input, NotBool, Upper, validate
from sentinel_env.core.files import field_name
from sentinel_env.core.formats import check_format_version
from sentinel_env.trust.missions.structure import Checkpoint, Rates, Scenario, Subtask
from sentinel_env.trust.rules import DOMAINS, SLOTS, Domain, Slot

MISSION_FORMAT = 1
MAX_SUBTASKS = 1_000
MAX_DEPENDENCIES = 10_000
MAX_CHECKPOINTS = 200
MAX_CHECKPOINT_INPUTS = 50
MAX_BUDGET = 10_000
MAX_SPECIALIST_COST = 20
_CYCLE_SHOWN = 8


def _whole(given: object) -> object:
    """Data frames export the id 7 as 7.0."""
    return int(given) if isinstance(given, float) and given.is_integer() else given


Name = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=128),
    BeforeValidator(_whole),
]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]
Share = Annotated[float, Field(ge=0, le=1), NotBool]
Names = Annotated[
    tuple[Name, ...],
    Field(fail_fast=True),
    BeforeValidator(lambda given: given if isinstance(given, list | tuple) else [given]),
]


class _Entry(Input, defer_build=True):
    """Keys may be typed in any case, and an empty value is the same as none."""

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            raise ValueError(f"should be an object of fields, got {quote(given)}")
        fields: dict[str, Any] = {}
        for key, value in given.items():
            if (name := field_name(key)) in fields:
                raise ValueError(f"{quote(name)} is given twice")
            fields[name] = value
        return {name: value for name, value in fields.items() if value not in (None, "")}


class MissionSubtask(_Entry):
    id: Name
    description: Text
    domain: Annotated[Domain, Upper]
    stakes: Share = Field(description="Its weight in the score. 0.85 or more is critical.")
    depends_on: Names = ()


class MissionCheckpoint(_Entry):
    name: Name
    after: Names = Field(description="It runs once these subtasks are done.")


class MissionSpecialist(_Entry):
    name: Name
    accuracy: Share = Field(description="The share of its results that are right.")
    cost: Annotated[int, Field(ge=1, le=MAX_SPECIALIST_COST), NotBool] = 1
    domains: dict[Annotated[Domain, Upper], Share] = Field(
        default_factory=dict, description="Its accuracy in the domains where that differs."
    )
    confidence_gap: Annotated[float, Field(ge=0, le=0.5), NotBool] = Field(
        0.0, description="How much lower its mean confidence is when it is wrong."
    )

    def rates(self) -> Rates:
        accuracy = {domain: self.domains.get(domain, self.accuracy) for domain in DOMAINS}
        return Rates(self.name, self.cost, accuracy, self.confidence_gap)


def _entries(model: type[_Entry], kind: str, key: str, limit: int) -> Callable[[Any], Any]:
    """Check a list's length first, then each entry under its own name."""

    def check(given: Any) -> Any:
        if not isinstance(given, list | tuple):
            raise ValueError(f"should be a list, got {quote(given)}")
        if len(given) > limit:
            raise ValueError(f"{len(given):,} are given, and the limit is {limit:,}")
        checked = []
        for number, entry in enumerate(given, start=1):
            if model is MissionCheckpoint and isinstance(entry, str | int):
                entry = {"name": entry, "after": entry}
            fields = entry.items() if isinstance(entry, dict) else ()
            name = next((value for each, value in fields if field_name(each) == key), None)
            place = f"{kind} number {number}" if name in (None, "") else f"{kind} {quote(name)}"
            checked.append(entry if isinstance(entry, model) else validate(model, entry, place))
        return checked

    return check


class Mission(_Entry):
    """A workflow to play in place of a generated one."""

    format_version: Annotated[
        Literal[1], BeforeValidator(lambda given: check_format_version(given, MISSION_FORMAT))
    ] = 1
    name: Name
    description: Text | None = None
    budget: Annotated[int, Field(ge=1, le=MAX_BUDGET), NotBool] | None = Field(
        None, description="Left out, the task's own budget is scaled to the mission's size."
    )
    self_solve: bool | None = Field(None, description="False forbids solve_independently.")
    self_solve_cost: Annotated[int, Field(ge=1, le=MAX_BUDGET), NotBool] | None = Field(
        None, description="The price of solve_independently. Left out, it is the task's own."
    )
    subtasks: Annotated[
        tuple[MissionSubtask, ...],
        BeforeValidator(_entries(MissionSubtask, "subtask", "id", MAX_SUBTASKS)),
    ]
    checkpoints: Annotated[
        tuple[MissionCheckpoint, ...],
        BeforeValidator(_entries(MissionCheckpoint, "checkpoint", "name", MAX_CHECKPOINTS)),
    ] = Field((), description="For task4.")
    specialists: Annotated[
        tuple[MissionSpecialist, ...],
        BeforeValidator(_entries(MissionSpecialist, "specialist", "name", len(SLOTS))),
    ] = Field((), description="They fill S0 to S4 in order, starting again if there are fewer.")

    _scenario: Scenario | None = PrivateAttr(None)

    @model_validator(mode="after")
    def _check_self_solve(self) -> Self:
        if self.self_solve is False and self.self_solve_cost:
            raise ValueError("self_solve_cost: it prices a move that self_solve forbids; give one")
        return self

    @model_validator(mode="after")
    def _link(self) -> Self:
        # Pydantic runs this again whenever a checked mission is passed as an option.
        if self._scenario is None:
            self._scenario = _build_scenario(self)
        return self

    @property
    def scenario(self) -> Scenario:
        return self._scenario or _build_scenario(self)

    def budget_under(self, task_budget: int, task_subtasks: int) -> int:
        return self.budget or ceil(task_budget * len(self.subtasks) / task_subtasks)

    def self_solve_cost_under(self, task_cost: int) -> int | None:
        """The price of solving alone, or None if that is forbidden."""
        return None if self.self_solve is False else self.self_solve_cost or task_cost


def read_mission(path: Path) -> Mission:
    """The mission in a YAML or JSON file."""
    return validate(Mission, read_document(path), str(path))


def _build_scenario(mission: Mission) -> Scenario:
    if not mission.subtasks:
        raise InvalidInputError("subtasks: the list is empty")
    if not any(each.stakes for each in mission.subtasks):
        raise InvalidInputError("subtasks: all stakes are 0, so there is nothing to score")
    if sum(len(each.depends_on) for each in mission.subtasks) > MAX_DEPENDENCIES:
        raise InvalidInputError(f"subtasks: more than {MAX_DEPENDENCIES:,} dependencies in all")
    ids: dict[str, str] = {}
    for each in mission.subtasks:
        if each.id.lower() in ids:
            raise InvalidInputError(f"subtask {quote(each.id)}: this id is used twice")
        ids[each.id.lower()] = each.id
    subtasks = _in_working_order(
        [
            Subtask(
                each.id,
                each.description,
                each.domain,
                each.stakes,
                _resolve(each.depends_on, ids, f"subtask {quote(each.id)}: depends on"),
            )
            for each in mission.subtasks
        ]
    )
    positions = {each.id.lower(): index for index, each in enumerate(subtasks)}
    dependents: list[list[int]] = [[] for _ in subtasks]
    for index, subtask in enumerate(subtasks):
        for parent in subtask.depends_on:
            dependents[positions[parent.lower()]].append(index)
    return Scenario(
        mission.name,
        mission.description or mission.name,
        subtasks,
        dependents,
        positions,
        _checkpoints(mission, ids),
        _seat(mission.specialists),
    )


def _resolve(names: tuple[str, ...], ids: dict[str, str], place: str) -> tuple[str, ...]:
    for name in names:
        if name.lower() not in ids:
            raise InvalidInputError(f"{place} {quote(name)}, which is no subtask's id")
    return tuple(dict.fromkeys(ids[name.lower()] for name in names))


def _in_working_order(subtasks: list[Subtask]) -> list[Subtask]:
    """The file's order, except that each subtask comes after those that it depends on."""
    sorter = TopologicalSorter({each.id: each.depends_on for each in subtasks})
    try:
        sorter.prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        shown = " -> ".join(map(quote, cycle[:_CYCLE_SHOWN]))
        raise InvalidInputError(
            f"subtask {quote(cycle[0])}: its dependencies form a cycle, "
            f"{shown}{' -> ...' if len(cycle) > _CYCLE_SHOWN else ''}"
        ) from None
    places = {each.id: place for place, each in enumerate(subtasks)}
    ready: list[int] = []
    ordered = []
    while sorter.is_active():
        for name in sorter.get_ready():
            heappush(ready, places[name])
        ordered.append(subtasks[heappop(ready)])
        sorter.done(ordered[-1].id)
    return ordered


def _checkpoints(mission: Mission, ids: dict[str, str]) -> tuple[Checkpoint, ...]:
    checkpoints: dict[str, Checkpoint] = {}
    for each in mission.checkpoints:
        place = f"checkpoint {quote(each.name)}"
        if each.name in checkpoints:
            raise InvalidInputError(f"{place}: this name is used twice")
        if not 0 < len(each.after) <= MAX_CHECKPOINT_INPUTS:
            raise InvalidInputError(f"{place}: after: name 1 to {MAX_CHECKPOINT_INPUTS} subtasks")
        after = _resolve(each.after, ids, f"{place}: comes after")
        checkpoints[each.name] = Checkpoint(each.name, after)
    return tuple(checkpoints.values())


def _seat(specialists: tuple[MissionSpecialist, ...]) -> dict[Slot, Rates] | None:
    rates = [each.rates() for each in specialists]
    return {slot: rates[seat % len(rates)] for seat, slot in enumerate(SLOTS)} if rates else None
