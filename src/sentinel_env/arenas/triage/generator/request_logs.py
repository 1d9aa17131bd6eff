"""What the alerting service and the relays log of requests and of failing dependencies."""

from collections import defaultdict

from sentinel_env.arenas.triage.generator.phrasing import TemplateFiller, templates
from sentinel_env.arenas.triage.generator.plan import IncidentPlan, Request
from sentinel_env.arenas.triage.models.incident import LogLine, callers_of, clock
from sentinel_env.core.draws import stream

# All requests are logged in one burst, so that neither time nor order can stand in for an id.
_BURST_SECONDS = 10


def request_logs(plan: IncidentPlan) -> dict[str, list[LogLine]]:
    """The lines of each service that has any, in no order."""
    filler = TemplateFiller(stream(plan.key, "requests"), plan.words)
    caller = {name: each[0] for name, each in callers_of(plan.dependencies).items() if each}
    burst = plan.now - plan.rules.timing.now_after_alert[0] // 2
    [id_form] = templates(plan.split, "requests", "id")
    lines: dict[str, list[LogLine]] = defaultdict(list)
    ids: set[int] = set()

    def write(service: str, time: int, level: str, sort: str, **slots: str) -> None:
        choices = templates(plan.split, "requests", sort)
        message = choices[filler.below(len(choices))].format_map(slots)
        lines[service].append(LogLine(time - filler.below(_BURST_SECONDS), level, message))

    def log(request: Request, calls: dict[str, set[str]], service: str, time: int) -> str:
        """Log a request here and in the relays that it reached, and return its id here."""
        while (number := filler.below(2**16)) in ids:
            pass
        ids.add(number)
        own = id_form.format(id=f"{number:04x}")
        *others, last = (
            f"{name} (as {log(request, calls, name, time - _BURST_SECONDS)})"
            if name in calls
            else name
            for name in sorted(calls[service])
        )
        listed = f"{', '.join(others)} and {last}" if others else last
        if service != plan.alerting:
            write(service, time, "warn", "relayed", request=own, calls=listed)
        elif request.retries is not None:
            retries = f"{request.retries} {'retry' if request.retries == 1 else 'retries'}"
            write(service, time, "warn", "answered", request=own, calls=listed, retries=retries)
        return own

    for request in plan.requests:
        calls: dict[str, set[str]] = defaultdict(set)
        for name in request.called:
            while name in caller:
                calls[caller[name]].add(name)
                name = caller[name]
        log(request, calls, plan.alerting, burst)
    for fault in plan.faults:
        slots = {"callee": fault.service, "since": clock(fault.start)}
        write(caller[fault.service], burst + 3 * _BURST_SECONDS, "error", "failing", **slots)
    return dict(lines)
