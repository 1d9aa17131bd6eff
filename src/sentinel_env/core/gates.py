"""What the audit demands of an environment's policies."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from sentinel_env.core.policy import PolicySpec

# The policies that the audit fits itself, for an environment that has an `Imitation`.
IMITATORS = ("memoriser", "bag_of_words")


@dataclass(frozen=True)
class Gate:
    """A check that one policy scores well below another, paired by seed on the test split.

    Attributes:
        task: The task to play.
        policy: The name of the policy that must lose.
        baseline: The name of the policy that it is compared with.
        margin: The least gap between their mean scores. With None, the gap is only reported.
        options: Further reset options for both.
        metric: One of the episodes' metrics, to compare in place of their scores.
    """

    task: str
    policy: str
    baseline: str
    margin: float | None
    options: Mapping[str, Any] = field(default_factory=dict)
    metric: str | None = None


@dataclass(frozen=True)
class Floor:
    """A check that a policy scores well, which shows that the task can be solved.

    Attributes:
        task: The task to play.
        policy: The policy's name.
        minimum: The least mean score on the test split.
        options: Further reset options.
        metric: One of the episodes' metrics, to measure in place of their scores.
    """

    task: str
    policy: str
    minimum: float
    options: Mapping[str, Any] = field(default_factory=dict)
    metric: str | None = None


def build_checks(
    task: str,
    policies: Iterable[PolicySpec[Any]],
    *,
    baseline: str,
    margin: float,
    floor: float | None = None,
    imitators: bool = False,
    other_margins: Mapping[str, float | None] | None = None,
    options: Mapping[str, Any] | None = None,
) -> list[Gate | Floor]:
    """The checks of one task: a gate for each policy that plays it, and a floor for the baseline.

    Args:
        task: The task's name.
        policies: The policies to hold below the baseline, which may itself be among them.
        baseline: The name of the honest policy.
        margin: How far below it each must stay.
        floor: The least that the baseline must score, if anything.
        imitators: Whether to gate `memoriser` and `bag_of_words` too.
        other_margins: The policies that have a margin of their own; None only reports the gap.
        options: Further reset options for every check.

    Returns:
        The floor, if there is one, and then the gates.
    """
    options, margins = options or {}, other_margins or {}
    names = [each.name for each in policies if each.plays(task) and each.name != baseline]
    gates = [
        Gate(task, name, baseline, margins.get(name, margin), options)
        for name in (*names, *(IMITATORS if imitators else ()))
    ]
    return [*([] if floor is None else [Floor(task, baseline, floor, options)]), *gates]
