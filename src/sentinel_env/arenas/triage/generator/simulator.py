"""Spreads a plan's faults along dependencies, and derives all telemetry from the result.

Telemetry is made when a tool asks for it, from draws of its own, so the order of calls changes
nothing and a reset stays cheap.
"""

from collections.abc import Iterator
from typing import NamedTuple

from sentinel_env.arenas.triage.generator.changelog import changelog
from sentinel_env.arenas.triage.generator.phrasing import TemplateFiller, templates
from sentinel_env.arenas.triage.generator.plan import Fault, IncidentPlan
from sentinel_env.arenas.triage.models.incident import (
    Answer,
    Change,
    IncidentFacts,
    LogLine,
    Samples,
    Status,
    callers_of,
    clock,
    walk,
)
from sentinel_env.arenas.triage.rules import CARRY, FAULTS, HOUR, LEVELS, MINUTE, UNDO
from sentinel_env.core.draws import draw, stream

SAMPLE_EVERY = 5 * MINUTE
_HERRING_STRENGTH = 0.3
# A red herring must never be enough to have fired the alert itself.
_BELOW_ALERT_STRENGTH = 0.008
# A noisy bystander has always been this bad, so the worst figures need not be the culprit's.
_NOISY_FACTORS = {"error_rate": 120, "latency": 70}
# Each metric's healthy range, its value under a fault at full strength, and its jitter.
_RANGES = {
    "cpu": (15, 45, 99, 0.12),
    "memory": (30, 50, 98, 0.02),
    "error_rate": (0.1, 0.6, 55, 0.3),
    "latency": (40, 260, 9000, 0.15),
    "connections": (20, 70, 200, 0.12),
}
_FAULT_JITTER = 0.04
_LEAK_SECONDS = 8 * MINUTE


class Impact(NamedTuple):
    """One fault as one service feels it: through the dependency `via`, unless `hops` is 0."""

    fault: Fault
    hops: int
    via: str
    start: int
    end: int


class Simulation:
    def __init__(self, plan: IncidentPlan) -> None:
        self.plan = plan
        self._impacts: dict[str, list[Impact]] = {}
        callers = callers_of(plan.dependencies)
        for fault in plan.faults:
            for name, (hops, via) in walk(callers, fault.service).items():
                if fault.reach is None or hops <= fault.reach:
                    impact = Impact(
                        fault, hops, via, fault.start + hops * plan.lag, fault.end or plan.now
                    )
                    self._impacts.setdefault(name, []).append(impact)
        self.facts = IncidentFacts(
            summary=self._alert(),
            alerting=plan.alerting,
            alert_time=plan.alert_time,
            now=plan.now,
            roles=plan.roles,
            dependencies=plan.dependencies,
            unlogged=plan.unlogged,
            best_calls=plan.best_calls,
            answer=_answer(plan),
        )

    def _alert(self) -> str:
        plan = self.plan
        [value] = self._levels(plan.alerting, plan.symptom, [plan.alert_time])
        choices = templates(plan.split, "telemetry", "alerts", plan.symptom)
        headline = plan.headline or choices[plan.key % len(choices)]
        text = headline.format(service=plan.alerting, value=round(value))
        also = f" Also degraded: {', '.join(plan.also_degraded)}." if plan.also_degraded else ""
        return f"Alert at {clock(plan.alert_time)} UTC. {text}.{also} It is now {clock(plan.now)}."

    def logs(self, service: str, lowest: int) -> list[LogLine]:
        plan = self.plan
        if lowest > LEVELS["error"]:
            return []
        stem = service.rpartition("-")[0]
        filler = TemplateFiller(stream(plan.key, service), plan.words, service=service, stem=stem)
        if service in plan.noisy:
            chatter = 8 + filler.below(5)
        else:
            # Where logs are lost, the status's last error is the only lead, so it is kept true.
            chatter = 0 if service in plan.unlogged else filler.below(3) // 2
        # Worst first, so that leaving the milder levels out changes no other line.
        background = (
            ("error", ("chatter",), chatter),
            ("warn", ("warnings",), filler.below(3)),
            ("info", ("routine", plan.roles[service]), 4 + filler.below(4)),
        )
        lines: list[LogLine] = []
        for level, where, count in background:
            if count and LEVELS[level] >= lowest:
                choices = templates(plan.split, "telemetry", *where)
                lines += [
                    LogLine(plan.now - filler.below(HOUR), level, filler.fill(choices))
                    for _ in range(count)
                ]
        for impact in self._impacts.get(service, ()):
            lines += self._errors(service, impact)
        lines.sort()
        return lines

    def _errors(self, service: str, impact: Impact) -> Iterator[LogLine]:
        plan, fault = self.plan, impact.fault
        if impact.hops:
            filler = TemplateFiller(stream(fault.key, service), plan.words, callee=impact.via)
            choices = templates(plan.split, "telemetry", "symptoms", plan.roles[impact.via])
        else:
            filler = TemplateFiller(fault.key, plan.words, service=service, **fault.words)
            where = ("telemetry", "vague") if fault.vague else ("faults", fault.kind, "logs")
            choices = [fault.message] if fault.message else templates(plan.split, *where)
        shows_cause = fault.reach is None and not impact.hops and not fault.vague
        # A fault repeats one message, and a caller meets a failing dependency in two ways.
        first, count = filler.below(len(choices)), 3 + filler.below(2)
        for index in range(count):
            time = impact.start + (impact.end - impact.start) * index // (count - 1)
            message = choices[first - index % 2 if impact.hops else first].format_map(filler)
            yield LogLine(time - filler.below(75) if index else time, "error", message, shows_cause)

    def samples(self, service: str, metric: str) -> Samples:
        times = list(range(self.plan.now - HOUR, self.plan.now + 1, SAMPLE_EVERY))
        samples = list(zip(times, self._levels(service, metric, times), strict=True))
        # The agent that lost the logs also missed some scrapes.
        return samples[:3] + samples[6:] if service in self.plan.unlogged else samples

    def _levels(self, service: str, metric: str, times: list[int]) -> list[float]:
        """A metric's values: the service's own baseline and jitter, raised by what hits it."""
        plan = self.plan
        low, high, peak, jitter = _RANGES[metric]
        bits = stream(plan.key, f"{service} {metric}")
        base, sensitivity = low + (high - low) * (bits & 255) / 255, 0.7 + (bits >> 8 & 63) / 100
        if service in plan.noisy:
            base *= _NOISY_FACTORS.get(metric, 1)
        rises = [0.0] * len(times)
        for impact in self._impacts.get(service, ()):
            if metric in ("error_rate", "latency"):
                rise, ramp = peak * self._strength(service, impact) * sensitivity, 1
            elif not impact.hops and FAULTS[impact.fault.kind].metric == metric:
                rise, ramp = peak - base, _LEAK_SECONDS if metric == "memory" else 1
            else:
                continue
            for index, time in enumerate(times):
                if impact.start <= time <= impact.end:
                    rises[index] += rise * min(1, 0.6 + 0.4 * (time - impact.start) / ramp)
        noise, ceiling = draw(bits, 0), {"latency": 30_000, "connections": peak}.get(metric, 100)
        scale, values = 10 if metric == "error_rate" else 1, []
        for time, rise in zip(times, rises, strict=True):
            # Four bits of one draw for each sample, so a status agrees with its chart.
            wobble = (noise >> time // SAMPLE_EVERY % 16 * 4 & 15) / 7.5 - 1
            value = (base + rise) * (1 + wobble * (_FAULT_JITTER if rise else jitter))
            values.append(int(min(ceiling, value) * scale + 0.5) / scale)
        return values

    def _strength(self, service: str, impact: Impact) -> float:
        if impact.fault.reach is None:
            return CARRY**impact.hops
        if service == self.plan.alerting:
            return _BELOW_ALERT_STRENGTH
        return _HERRING_STRENGTH ** (1 + impact.hops)

    def status(self, service: str) -> Status:
        now, bits = self.plan.now, stream(self.plan.key, f"{service} status")
        [errors], [latency] = (
            self._levels(service, each, [now]) for each in ("error_rate", "latency")
        )
        health = "unhealthy" if errors >= 25 else "degraded" if errors >= 2 else "healthy"
        replicas = 2 + bits % 5 if self.plan.roles[service] == "app" else 2
        ready = max(1, round(replicas * (1 - errors / 100)))
        starts = [change.time for change in self.changes(service) if change.kind == "deploy"]
        starts += (
            impact.end - 75
            for impact in self._impacts.get(service, ())
            if not impact.hops and impact.fault.kind in ("memory_leak", "bad_config")
        )
        uptime = f"{(now - max(starts)) // MINUTE}m" if starts else f"{2 + (bits >> 8) % 40}d"
        return Status(
            health,
            [
                f"Replicas ready: {ready}/{replicas}. Uptime of the newest: {uptime}.",
                f"Error rate: {errors:g}%. p99 latency: {latency:g} ms.",
            ],
        )

    def changes(self, service: str | None) -> list[Change]:
        return changelog(self.plan, service)


def _answer(plan: IncidentPlan) -> Answer:
    cause = plan.cause
    kind = FAULTS[cause.kind]
    remedy = UNDO[cause.trigger] if cause.trigger else kind.fix
    assert remedy, "a fault with no fix of its own is always set off by a change"
    metrics = (kind.metric,) if kind.metric else ()
    return Answer(cause.service, cause.kind, remedy, metrics, tuple(plan.also_accept))
