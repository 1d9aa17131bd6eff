"""What an incident is, whether it was simulated or written by a team."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from sentinel_env.arenas.triage.rules.vocabulary import DAY, HOUR, MINUTE

# Each service, and the services that it calls.
Graph = Mapping[str, Sequence[str]]
# Times are seconds from the midnight before `now`, so those of earlier days are negative.
Samples = Sequence[tuple[int, float]]


class LogLine(NamedTuple):
    """`shows_cause` marks a line that shows the root cause. It is never sent."""

    time: int
    level: str
    message: str
    shows_cause: bool = False


class Change(NamedTuple):
    time: int
    service: str
    kind: str
    summary: str


class Status(NamedTuple):
    health: str
    details: Sequence[str]


@dataclass(frozen=True, slots=True)
class Answer:
    """The hidden truth. `metrics` are those of `service` that show the fault."""

    service: str
    fault: str
    remedy: str
    metrics: tuple[str, ...] = ()
    also_accept: tuple[str, ...] = ()
    # Where faults overlap: the services whose faults cost a retry, and the other faulty ones.
    harmful: tuple[str, ...] = ()
    masked: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class IncidentFacts:
    """The facts that an episode needs from its first step."""

    summary: str
    alerting: str
    alert_time: int
    now: int
    roles: Mapping[str, str]
    dependencies: Graph
    unlogged: Sequence[str]
    best_calls: int
    answer: Answer


class Incident(Protocol):
    """An incident's facts and its telemetry. Every list is oldest first."""

    @property
    def facts(self) -> IncidentFacts: ...

    def logs(self, service: str, lowest: int) -> Sequence[LogLine]:
        """The lines whose rank in LEVELS is `lowest` or more."""

    def samples(self, service: str, metric: str) -> Samples: ...

    def status(self, service: str) -> Status: ...

    def changes(self, service: str | None) -> Sequence[Change]: ...


_TWO_DIGITS = [f"{number:02}" for number in range(60)]


def clock(time: int) -> str:
    """A time of day, as in "14:02:11", or "-1d 23:58:00" for the day before."""
    if time < 0:
        return f"{time // DAY}d {clock(time % DAY)}"
    digits = _TWO_DIGITS
    return f"{digits[time // HOUR]}:{digits[time // MINUTE % 60]}:{digits[time % 60]}"


def callers_of(dependencies: Graph) -> dict[str, list[str]]:
    callers: dict[str, list[str]] = {name: [] for name in dependencies}
    for name, called in dependencies.items():
        for each in called:
            callers[each].append(name)
    return callers


def walk(edges: Mapping[str, Iterable[str]], start: str) -> dict[str, tuple[int, str]]:
    """Every service reachable from `start`, with its distance and the service before it."""
    reached = {start: (0, start)}
    queue = [start]
    for name in queue:
        for other in edges.get(name, ()):
            if other not in reached:
                reached[other] = (reached[name][0] + 1, name)
                queue.append(other)
    return reached
