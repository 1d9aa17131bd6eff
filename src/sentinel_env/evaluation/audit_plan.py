"""Which checks the audit runs on one task, at one tier."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from sentinel_env.core import skills as demands
from sentinel_env.core.gates import Floor, Gate
from sentinel_env.core.skills import Skills
from sentinel_env.core.spec import AnySpec
from sentinel_env.evaluation.learners import LEARNERS
from sentinel_env.evaluation.skill_policies import blinded_name

Step = Literal[
    "floor", "shortcut", "blind", "sub-skill", "learner", "structure", "labels", "metric"
]


@dataclass(frozen=True)
class Planned:
    """One check of a policy's score, and the step of the audit that it belongs to."""

    step: Step
    check: Gate | Floor


def audited_tasks(spec: AnySpec, tier: int) -> list[str]:
    rows = spec.at_tier(tier)
    checked = {check.task for check in rows.checks}
    return [task.name for task in rows.tasks if task.name in checked or (tier and spec.skills)]


def plan_checks(spec: AnySpec, task: str, tier: int) -> list[Planned]:
    """From tier 1, an arena's checks follow from its skills alone, so it cannot exempt a policy.

    At tier 0 it has checks of its own, and what they leave out is only reported.
    """
    own = [
        Planned(_step_of(check), check) for check in spec.at_tier(tier).checks if check.task == task
    ]
    if spec.skills is None:
        return own
    derived = _derived(spec, spec.skills, task, tier)
    if tier:
        return derived
    if task not in {each.name for each in spec.at_tier(1).tasks}:
        return own
    gated = {each.check.policy for each in own}
    shared = _shared_options([each.check for each in own if isinstance(each.check, Gate)])
    return own + [
        Planned(each.step, Gate(task, gate.policy, gate.baseline, None, {**shared, **gate.options}))
        for each in derived
        if isinstance(gate := each.check, Gate) and (gate.policy not in gated or gate.options)
    ]


def _shared_options(gates: list[Gate]) -> Mapping[str, Any]:
    """What all the gates are played with, such as a short episode, holds for the reports too."""
    alike = gates and all(each.options == gates[0].options for each in gates)
    return gates[0].options if alike else {}


def _step_of(check: Gate | Floor) -> Step:
    if check.metric:
        return "metric"
    if isinstance(check, Floor):
        return "floor"
    return "learner" if check.policy in LEARNERS else "shortcut"


def _derived(spec: AnySpec, skills: Skills[Any], task: str, tier: int) -> list[Planned]:
    reference = spec.default_policy

    def gate(
        step: Step, name: str, margin: float = demands.SHORTCUT_MARGIN, **options: Any
    ) -> Planned:
        return Planned(step, Gate(task, name, reference, margin, options))

    apart = {reference, *(each.policy.name for each in skills.sub_skills)}
    return [
        Planned("floor", Floor(task, reference, demands.REFERENCE_FLOOR)),
        *(
            gate("shortcut", each.name)
            for each in (*spec.policies, *skills.shortcuts)
            if each.plays(task) and each.name not in apart
        ),
        *(
            gate("blind", blinded_name(part))
            for part in skills.parts
            if tier >= part.first_tier and (part.tasks is None or task in part.tasks)
        ),
        *(
            gate("sub-skill", each.policy.name, each.margin)
            for each in skills.sub_skills
            if tier >= each.first_tier and each.policy.plays(task)
        ),
        *(gate("learner", name) for name in LEARNERS),
        *(gate("learner", name, split="train") for name in LEARNERS),
    ]
