"""The policies that follow from what an arena says about its skill."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from sentinel_env.core.policy import Policy, PolicyContext, PolicySpec, stateless_policy
from sentinel_env.core.skills import Checker, Part
from sentinel_env.core.spec import AnySpec
from sentinel_env.evaluation.learners import LEARNERS, TRAINING_DECISIONS, learner

CHECKER = "checker"


def blinded_name(part: Part[Any]) -> str:
    return f"without_{part.name}"


def derived_policies(
    spec: AnySpec, decisions: int = TRAINING_DECISIONS
) -> dict[str, Callable[[], PolicySpec[Any]]]:
    """How to make each, by name. They are made on demand, since a learner needs an extra."""
    if not (spec.imitation or spec.skills):
        return {}
    makers: dict[str, Callable[[], PolicySpec[Any]]] = {
        name: partial(learner, spec, name, decisions) for name in LEARNERS
    }
    if skills := spec.skills:
        for part in skills.parts:
            makers[blinded_name(part)] = partial(_blinded, spec, part, decisions)
        for policy in (*skills.shortcuts, *(each.policy for each in skills.sub_skills)):
            makers[policy.name] = partial(replace, policy)
        makers[CHECKER] = partial(_checking, spec, skills.checker)
    return makers


def _blinded(spec: AnySpec, part: Part[Any], decisions: int) -> PolicySpec[Any]:
    def start(context: PolicyContext) -> Policy[Any]:
        assert part.best is not None
        act = part.best(context)
        return lambda observation: act(part.hidden(observation))

    begin = start if part.best else learner(spec, "bag_of_words", decisions, part.hidden).start
    description = f"Plays as well as it can without the {part.name.replace('_', ' ')}"
    return PolicySpec(blinded_name(part), description, begin, "shortcut", tasks=part.tasks)


def _checking(spec: AnySpec, checker: Checker) -> PolicySpec[Any]:
    return stateless_policy(
        CHECKER,
        "Reads only the prompt, with code of its own",
        lambda observation: {"text": checker.reply(spec.render_prompt(observation))},
        "baseline",
    )
