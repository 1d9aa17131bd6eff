"""Reads the logs of the alerting service and the relays, and joins them by request id."""

import math
import re
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

from sentinel_env.arenas.triage.generator.deduction import Count, explanations, rough_fit
from sentinel_env.arenas.triage.policies.scripting import ToolClient, seconds

_ONSET = r"(?m) ERROR .*?([a-z]+-[a-z]+) .* (\d\d:\d\d:\d\d)$"
_REQUEST = r"(?m) WARN .*?(?:req|trace)=(\w+)(?:.*?(\d+) retr)?(.*)"
_CALLED = r"([a-z]+-[a-z]+)(?: \(as \w+=(\w+)\))?"


class _Line(NamedTuple):
    """One request at one service. Each service that it called has an id if it is a relay."""

    request: str
    retries: int | None
    called: list[tuple[str, str]]


class _Log(NamedTuple):
    onsets: dict[str, int]
    lines: list[_Line]
    relays: list[str]


class Survey:
    """When each fault began, and the faulty services and retries of each request."""

    def __init__(self, logs: Mapping[str, _Log]) -> None:
        self.onsets = {name: time for log in logs.values() for name, time in log.onsets.items()}
        unjoined: dict[tuple[str, str], list[_Line]] = {}
        for service, log in logs.items():
            for line in log.lines:
                unjoined.setdefault((service, line.request), []).append(line)

        def reached(line: _Line) -> Iterator[str]:
            for call in line.called:
                if call[0] in self.onsets:
                    yield call[0]
                elif unjoined.get(call):
                    # Where ids cannot be told apart, this pairs lines by their order.
                    yield from reached(unjoined[call].pop(0))

        self.requests = [
            (set(reached(line)), line.retries)
            for log in logs.values()
            for line in log.lines
            if line.retries is not None
        ]

    @cached_property
    def _counts(self) -> tuple[Count, ...]:
        bits = {name: 1 << place for place, name in enumerate(self.onsets)}
        return tuple((sum(bits[name] for name in called), n) for called, n in self.requests)

    @cached_property
    def harmful(self) -> list[str]:
        """The services whose faults explain the retries, or all of them if no set does."""
        fitting = explanations(len(self.onsets), self._counts)
        return [name for n, name in enumerate(self.onsets) if not fitting or fitting[0] >> n & 1]

    @cached_property
    def fits(self) -> dict[str, tuple[float, float]]:
        """How harmful each fault looks to least squares, unbounded and then bounded."""
        fits = (rough_fit(len(self.onsets), self._counts, bounded=each) for each in (False, True))
        return dict(zip(self.onsets, zip(*fits, strict=True), strict=True))

    @cached_property
    def greedy(self) -> set[str]:
        """The faults that look harmful if the clearest is settled first, and none is revisited."""
        unsettled, harmful = set(self.onsets), set[str]()
        while unsettled:
            odds = {name: 0.0 for name in self.onsets if name in unsettled}
            for called, retries in self.requests:
                left = called & unsettled
                share = min(max((retries - len(called & harmful)) / (len(left) or 1), 0.01), 0.99)
                for name in left:
                    odds[name] += math.log(share / (1 - share))
            clearest = max(odds, key=lambda name: abs(odds[name]))
            unsettled.remove(clearest)
            if odds[clearest] > 0:
                harmful.add(clearest)
        return harmful

    def unexplained(self, guess: set[str], name: str) -> int:
        """The retries that a guess at the harmful faults leaves over, in the calls to a service."""
        return sum(n - len(called & guess) for called, n in self.requests if name in called)

    @cached_property
    def shares(self) -> dict[str, list[float]]:
        """For each faulty service, the retries per call of each request that called it."""
        return {
            name: [retries / len(called) for called, retries in self.requests if name in called]
            for name in self.onsets
        }

    def before(self, alert_time: int) -> list[str]:
        """The services whose faults began before the alert, latest first."""
        earlier = (name for name, onset in self.onsets.items() if onset < alert_time)
        return sorted(earlier, key=self.onsets.__getitem__, reverse=True)


def survey(tools: ToolClient) -> Survey:
    """Make the calls that the prompt asks for first. At tier 0 there are none."""
    services, outputs = [tools.alerting] if tools.rules.overlap else [], []
    for service in services:
        outputs.append(tools.ask("query_logs", service=service, severity="warn"))
        services += (name for name in _read(outputs[-1]).relays if name not in services)
    return _joined(tuple(services), tuple(outputs))


@lru_cache(maxsize=32)
def _joined(services: tuple[str, ...], outputs: tuple[str, ...]) -> Survey:
    return Survey(dict(zip(services, map(_read, outputs), strict=True)))


@lru_cache(maxsize=256)
def _read(output: str) -> _Log:
    lines = [
        _Line(request, int(retries) if retries else None, re.findall(_CALLED, rest))
        for request, retries, rest in re.findall(_REQUEST, output)
    ]
    onsets = {name: seconds(time) for name, time in re.findall(_ONSET, output)}
    relays = {name for line in lines for name, request in line.called if request}
    return _Log(onsets, lines, sorted(relays))
