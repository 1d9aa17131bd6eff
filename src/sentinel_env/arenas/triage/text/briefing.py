"""The parts of the prompt that give every rule of an incident whose faults overlap."""

from sentinel_env.arenas.triage.rules import TriageRules
from sentinel_env.arenas.triage.rules.tables import FaultKind
from sentinel_env.arenas.triage.rules.vocabulary import UNDO
from sentinel_env.core.scores import MAX_SCORE, MIN_SCORE

FINDING_THE_CAUSE = """\
Many services have a fault, and all look equally ill. Only one of those faults is the cause.
- Each fault is either harmful or masked by a fallback. A request needs exactly one retry for each \
service with a harmful fault that it calls. Nothing else costs a retry.
- Harmful faults add up until one more sets the alert off. So the cause is the harmful fault that \
began last before the alert fired.
- Which faults are harmful, and how many, is hidden. Only the retries show it: exactly one set of \
harmful faults fits every request in the alerting service's log. A service's own logs, metrics, \
status and changes say nothing about it.
- The alerting service logs each request's id, its total retries and the services that it called. \
A service listed as "NAME (as ID)" is a relay: its own log shows, under that ID, what else the \
request called, which may include further relays. Those calls count too. Relays also log other \
clients' requests, under ids that do not lead back to the alerting service; ignore those.
- The alerting service and the relays have no fault. Their logs give the time at which each faulty \
service that they call began to fail. Every logged request came after all of those times, so a \
harmful fault that began after the alert costs retries too. Other warnings and errors in these \
logs mean nothing."""


def method(rules: TriageRules) -> str:
    shown = ", ".join(
        f"{kind.metric} for {name}" for name, kind in rules.faults.items() if kind.metric
    )
    undone = ", ".join(f"{remedy} for a {kind} entry" for kind, remedy in UNDO.items())
    return f"""\
This method finds every fact that you need, and earns full marks:
1. Call query_logs with severity=warn on the alerting service, and on each relay that you meet. \
That shows errors too. A call shows only the latest {rules.max_lines} lines, and without a filter \
those are routine ones.
2. Work out which faults are harmful, and from that the cause.
3. Call query_logs with severity=error on that service. The error that repeats from the moment \
when its fault began gives the kind. If it is vague (it says only that the service is slow or \
unresponsive), call query_metrics and see which of these has risen: {shown}.
4. Call check_recent_changes on that service. A change set the fault off if it came within the \
{rules.change_window / 60:g} minutes before the fault began, unless it is cosmetic (documentation, \
tests, formatting, licence headers, owners' names, labels, tags, links, help text or a banner).
5. Call submit_resolution. If a change set the fault off, the cure is to undo it: {undone}. \
Otherwise the cure is the kind's own fix, listed below."""


def kind_with_fix(name: str, kind: FaultKind) -> str:
    fix = f"own fix: {kind.fix}" if kind.fix else "always set off by a change"
    eased = f"; only eased by {' or '.join(kind.eased_by)}" if kind.eased_by else ""
    return f"- {name}: {kind.meaning} ({fix}{eased})"


def scoring(rules: TriageRules, task: str) -> str:
    weights, (plain, vague) = rules.weights, rules.tasks[task].best_calls
    return f"""\
Your score is the sum of these, kept between {MIN_SCORE} and {MAX_SCORE}. The wrong service, or \
running out of steps, earns none of them.
- {weights["service"]:g} for the right service, and {weights["fault"]:g} more for the right kind.
- With both right, {weights["evidence"]:g} for evidence that you retrieved, in equal parts: the \
fault's own error or metric (without it, no part counts); that service's changes (only with the \
cure); and the logs or map that link the alerting service to it.
- {weights["recovery"]:g} for the cure, or {rules.relief:g} of that for a remedy that only eases \
the symptom, as the kind's own fix does when a change set the fault off.
- With full evidence and the cure, {weights["efficiency"]:g} for making at most {plain} calls \
before you submit, or {vague} if the cause's errors are vague. This falls evenly to 0 at \
{rules.efficiency_ends_at:g} times that number. Invalid and unreadable replies count as calls, \
and no call earns anything by itself.
- A destructive remedy takes off {rules.destructive_penalty:g}."""
