"""What the generator cannot make, or would make with no single answer."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from sentinel_env.arenas.triage.rules.tables import STANDARD_FAULTS, Overlap
from sentinel_env.arenas.triage.rules.vocabulary import (
    CALL_KINDS,
    FAULT_NAMES,
    METRIC_UNITS,
    SAFE_REMEDIES,
    SCORE_TERMS,
    TASK_NAMES,
)

if TYPE_CHECKING:
    from sentinel_env.arenas.triage.rules.rulebook import TriageRules

# The search for explanations of the retries doubles with every second fault.
_MOST_FAULTS = 36


def problems(rules: "TriageRules") -> Iterator[str]:
    for table, keys in (
        ("tasks", TASK_NAMES),
        ("faults", FAULT_NAMES),
        ("metrics", METRIC_UNITS),
        ("call_rewards", CALL_KINDS),
        ("weights", SCORE_TERMS),
    ):
        if set(getattr(rules, table)) != set(keys):
            yield f"{table}: should have exactly the keys {', '.join(keys)}"
    for name, kind in rules.faults.items():
        standard = STANDARD_FAULTS[name]
        if not set(kind.triggers) <= set(standard.triggers):
            yield f"faults.{name}.triggers: there is wording only for {list(standard.triggers)}"
        if kind.fix not in (*SAFE_REMEDIES, standard.fix) or not (kind.fix or kind.triggers):
            yield f"faults.{name}.fix: should be a remedy that is not destructive"
    for name, task in rules.tasks.items():
        if task.bystanders[0] < 1:
            yield f"tasks.{name}.bystanders: should be at least 1, for the noisy one"
    if rules.logs.errors_per_fault[0] < 2:
        yield "logs.errors_per_fault: should be at least 2, to show a fault's start and end"
    if rules.max_steps < 1 or rules.max_lines < 1:
        yield "max_steps and max_lines: should be at least 1"
    if rules.efficiency_ends_at <= 1:
        yield "efficiency_ends_at: should be more than 1"
    yield from _overlap_problems(rules, rules.overlap) if rules.overlap else _mistimings(rules)


def _mistimings(rules: "TriageRules") -> Iterator[str]:
    """Where timing alone marks a red herring, it must never pass for the cause."""
    timing = rules.timing
    least = rules.cause_window + rules.suspects.longest_branch * timing.lag[1]
    if timing.old_before_alert[0] <= least:
        yield f"timing.old_before_alert: should be over {least}, or it overlaps the cause"
    if timing.late_after_alert[0] < 1:
        yield "timing.late_after_alert: should be at least 1, or it overlaps the cause"


def _dial_problems(dials: Overlap) -> Iterator[str]:
    fewest, most = dials.faults
    if most > _MOST_FAULTS:
        yield f"overlap.faults: should be at most {_MOST_FAULTS}"
    if dials.harmful[0] < 2 or dials.harmful[1] > fewest - 2:
        yield "overlap.harmful: should leave at least 2 harmful faults and 2 masked ones"
    if not (dials.counts(test_only=True) and dials.counts(test_only=False)):
        yield "overlap.harmful: should be a wider range, so that each split has counts of its own"
    if dials.calls_per_request[0] < 3 or dials.calls_per_request[1] >= fewest:
        yield "overlap.calls_per_request: should be at least 3, and fewer than the faults"
    if dials.balanced:
        # Otherwise, balanced requests may never rule out a second explanation.
        shortest, longest = dials.calls_per_request
        if shortest == longest or 2 * min(dials.harmful[0], fewest - dials.harmful[1]) <= longest:
            yield (
                "overlap.balanced: needs a range of calls_per_request, and more faults of each "
                "sort than half of a request's calls"
            )
    if dials.least_requests < most // 3:
        yield "overlap.least_requests: should be at least a third of the faults"
    if dials.drafts < 1:
        yield "overlap.drafts: should be at least 1"
    if dials.spacing[0] < 1:
        yield "overlap.spacing: should be at least 1, so that onsets have an order"


def _overlap_problems(rules: "TriageRules", dials: Overlap) -> Iterator[str]:
    """Every incident must have one answer, which the prompt's method finds at no loss."""
    yield from _dial_problems(dials)
    fewest, most = dials.faults
    if rules.changes.old_before_alert[0] <= most * dials.spacing[1] + rules.change_window:
        yield "changes.old_before_alert: should be well before the first fault"
    if rules.changes.fresh_deploy_before_now[1] >= rules.timing.now_after_alert[0]:
        yield "changes.fresh_deploy_before_now: should be after the last fault"
    # Each request beyond the first ones is independent of those before it: one a fault at most.
    lines = 2 * most + dials.least_requests + dials.stray_requests
    lines += rules.logs.warnings[1] + max(rules.logs.chatter)
    if rules.max_lines < lines:
        yield f"max_lines: should be at least {lines}, to show every warning and error of a log"
    for name, task in rules.tasks.items():
        if sum(task.relays) > fewest:
            yield f"tasks.{name}.relays: should be no more than the faults"
        if not sum(task.relays) + 3 <= task.best_calls[0] < task.best_calls[1] < rules.max_steps:
            yield f"tasks.{name}.best_calls: should allow the method's calls, within max_steps"
