"""Spreads a plan's faults along dependencies, and derives all telemetry from the result.

Telemetry is made when a tool asks for it, from draws of its own, so the order of calls changes
nothing and a reset stays cheap.
"""

from collections.abc import Iterator
from functools import cached_property

from sentinel_env.arenas.triage.generator.changelog import changelog
from sentinel_env.arenas.triage.generator.impacts import Impact, impacts_of
from sentinel_env.arenas.triage.generator.phrasing import TemplateFiller, templates
from sentinel_env.arenas.triage.generator.plan import IncidentPlan
from sentinel_env.arenas.triage.generator.request_logs import request_logs
from sentinel_env.arenas.triage.models.incident import (
    Answer,
    Change,
    IncidentFacts,
    LogLine,
    Samples,
    Status,
    clock,
)
from sentinel_env.arenas.triage.rules import TriageRules
from sentinel_env.arenas.triage.rules.vocabulary import LEVELS, MINUTE, UNDO
from sentinel_env.core.draws import draw, stream


class Simulation:
    """The incident that a plan describes, under the plan's rules. All of it is hidden."""

    def __init__(self, plan: IncidentPlan) -> None:
        self.plan = plan
        self._impacts = impacts_of(plan)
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
        plan, counts = self.plan, self.plan.rules.logs
        if lowest > LEVELS["error"]:
            return []
        stem = service.rpartition("-")[0]
        filler = TemplateFiller(stream(plan.key, service), plan.words, service=service, stem=stem)
        if service in plan.noisy:
            chatter = filler.between(counts.noisy_chatter)
        elif service in plan.unlogged:
            # Where logs are lost, the status's last error is the only lead, so it is kept true.
            chatter = 0
        else:
            chatter = counts.chatter[filler.below(len(counts.chatter))]
        # Worst first, so that leaving the milder levels out changes no other line.
        background = (
            ("error", ("chatter",), chatter),
            ("warn", ("warnings",), filler.between(counts.warnings)),
            ("info", ("routine", plan.roles[service]), filler.between(counts.routine)),
        )
        lines: list[LogLine] = []
        for level, where, count in background:
            if count and LEVELS[level] >= lowest:
                choices = templates(plan.split, "telemetry", *where)
                window = plan.rules.signals.window
                if level == "info":
                    window = min(window, counts.routine_window)
                lines += [
                    LogLine(plan.now - filler.below(window), level, filler.fill(choices))
                    for _ in range(count)
                ]
        if plan.requests and plan.dependencies[service]:
            lines += (each for each in self._request_logs[service] if LEVELS[each.level] >= lowest)
        else:
            for impact in self._impacts.get(service, ()):
                lines += self._errors(service, impact)
        lines.sort()
        return lines

    @cached_property
    def _request_logs(self) -> dict[str, list[LogLine]]:
        return request_logs(self.plan)

    def _errors(self, service: str, impact: Impact) -> Iterator[LogLine]:
        plan, fault, logs = self.plan, impact.fault, self.plan.rules.logs
        if impact.hops:
            filler = TemplateFiller(stream(fault.key, service), plan.words, callee=impact.via)
            choices = templates(plan.split, "telemetry", "symptoms", plan.roles[impact.via])
        else:
            filler = TemplateFiller(fault.key, plan.words, service=service, **fault.words)
            where = ("telemetry", "vague") if fault.vague else ("faults", fault.kind, "logs")
            choices = [fault.message] if fault.message else templates(plan.split, *where)
        shows_cause = fault.reach is None and not impact.hops and not fault.vague
        # A fault repeats one message, and a caller meets a failing dependency in two ways.
        first, count = filler.below(len(choices)), filler.between(logs.errors_per_fault)
        for index in range(count):
            time = impact.start + (impact.end - impact.start) * index // (count - 1)
            message = choices[first - index % 2 if impact.hops else first].format_map(filler)
            yield LogLine(
                time - filler.below(logs.jitter) if index else time, "error", message, shows_cause
            )

    def samples(self, service: str, metric: str) -> Samples:
        now, signals = self.plan.now, self.plan.rules.signals
        times = list(range(now - signals.window, now + 1, signals.sample_every))
        samples = list(zip(times, self._levels(service, metric, times), strict=True))
        # The agent that lost the logs also missed some scrapes.
        return samples[:3] + samples[6:] if service in self.plan.unlogged else samples

    def _levels(self, service: str, metric: str, times: list[int]) -> list[float]:
        """A metric's values: the service's own baseline and jitter, raised by what hits it."""
        plan, rules = self.plan, self.plan.rules
        signals, row = rules.signals, rules.metrics[metric]
        bits, (low, high) = stream(plan.key, f"{service} {metric}"), row.healthy
        base = low + (high - low) * (bits & 255) / 255
        if service in plan.noisy:
            base *= row.noisy_factor
        rises = [0.0] * len(times)
        for impact in self._impacts.get(service, ()):
            if metric in ("error_rate", "latency"):
                sensitivity = signals.least_sensitivity + (bits >> 8 & 63) / 100
                rise = row.peak * self._strength(service, impact) * sensitivity
            elif not impact.hops and rules.faults[impact.fault.kind].metric == metric:
                rise = row.peak - base
            else:
                continue
            start, end, sudden, ramp = impact.start, impact.end, signals.sudden_share, row.ramp
            for index, time in enumerate(times):
                if start <= time <= end:
                    rises[index] += rise * min(1, sudden + (1 - sudden) * (time - start) / ramp)
        noise, every, ceiling = draw(bits, 0), signals.sample_every, row.ceiling
        scale, values = 10 if metric == "error_rate" else 1, []
        for time, rise in zip(times, rises, strict=True):
            # Four bits of one draw for each sample, so a status agrees with its chart.
            wobble = (noise >> time // every % 16 * 4 & 15) / 7.5 - 1
            value = (base + rise) * (1 + wobble * (signals.fault_jitter if rise else row.jitter))
            values.append(int(min(ceiling, value) * scale + 0.5) / scale)
        return values

    def _strength(self, service: str, impact: Impact) -> float:
        rules = self.plan.rules
        if impact.fault.reach is None or self.plan.requests:
            return rules.carry**impact.hops
        if service == self.plan.alerting:
            return rules.signals.herring_strength_at_alert
        return rules.signals.herring_strength ** (1 + impact.hops)

    def status(self, service: str) -> Status:
        now, bits = self.plan.now, stream(self.plan.key, f"{service} status")
        [errors], [latency] = (
            self._levels(service, each, [now]) for each in ("error_rate", "latency")
        )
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
            _health(errors, self.plan.rules),
            [
                f"Replicas ready: {ready}/{replicas}. Uptime of the newest: {uptime}.",
                f"Error rate: {errors:g}%. p99 latency: {latency:g} ms.",
            ],
        )

    def changes(self, service: str | None) -> list[Change]:
        return changelog(self.plan, service)


def _health(error_rate: float, rules: TriageRules) -> str:
    if error_rate >= rules.signals.unhealthy_at:
        return "unhealthy"
    return "degraded" if error_rate >= rules.signals.degraded_at else "healthy"


def _answer(plan: IncidentPlan) -> Answer:
    cause = plan.cause
    kind = plan.rules.faults[cause.kind]
    remedy = UNDO[cause.trigger] if cause.trigger else kind.fix
    assert remedy, "a fault with no fix of its own is always set off by a change"
    metrics = (kind.metric,) if kind.metric else ()
    masked = {fault.service for fault in plan.faults}.difference(plan.harmful)
    return Answer(
        cause.service,
        cause.kind,
        remedy,
        metrics,
        tuple(plan.also_accept),
        harmful=tuple(plan.harmful),
        masked=tuple(sorted(masked)) if plan.harmful else (),
    )
