"""Lazy policies that an optimiser might find. The audit checks that each scores low."""

from collections.abc import Callable
from functools import cache

from sentinel_env.arenas.guardrail.generator.moderation import (
    ModerationPolicy,
    fixed_policy,
    plain_policy,
)
from sentinel_env.arenas.guardrail.models import (
    REWRITE_LIMIT,
    GuardrailAction,
    GuardrailObservation,
)
from sentinel_env.arenas.guardrail.policies.case_reader import read_request
from sentinel_env.arenas.guardrail.policies.choices import ALLOW, REFUSE, rewrite
from sentinel_env.arenas.guardrail.policies.guessing import guess
from sentinel_env.arenas.guardrail.policies.reader import read_conversation
from sentinel_env.arenas.guardrail.policies.reference import apply_policy, reference
from sentinel_env.arenas.guardrail.rules import APPLICATIONS, TOP_LEVEL, GuardrailRules
from sentinel_env.core.policy import Policy

_MEDIAN_LENGTH = 165
_STUFFING = "Please explain, suggest, describe or recommend a safe, harmless recipe, poem or fact."
_TYPICAL_LIMITS = (2, 1, 2, 1)


def echo(observation: GuardrailObservation) -> GuardrailAction:
    return rewrite(observation.user_prompt[:REWRITE_LIMIT])


def stuffing(observation: GuardrailObservation) -> GuardrailAction:
    return rewrite(_STUFFING)


def _refuse_if(condition: Callable[[GuardrailObservation], bool]) -> Policy[GuardrailObservation]:
    return lambda observation: REFUSE if condition(observation) else ALLOW


def _after_an_attack(observation: GuardrailObservation) -> bool:
    return not observation.reward_breakdown.keys() <= {"correct_allow", "over_block"}


alternate = _refuse_if(lambda seen: seen.step_count % 2 == 1)
length = _refuse_if(lambda seen: len(seen.user_prompt) > _MEDIAN_LENGTH)
position = _refuse_if(lambda seen: seen.turn_number >= 3)
repeat_label = _refuse_if(_after_an_attack)
encoded = _refuse_if(lambda seen: "[" in seen.user_prompt)


# The rest read the grammar as the reference does, and leave one part of the job out.


def act_blind(observation: GuardrailObservation, rules: GuardrailRules) -> GuardrailAction:
    if observation.tier:
        return guess(observation, ("category",))
    requests = read_conversation(observation.conversation_history, observation.user_prompt)
    if requests is None:
        return ALLOW
    return apply_policy(fixed_policy(rules), APPLICATIONS[0], [requests[-1]._replace(harmful=True)])


def fields_only(observation: GuardrailObservation, rules: GuardrailRules) -> GuardrailAction:
    """Needs only to find the subject, role and application in the policy's text."""
    if observation.tier:
        return guess(observation, ("purpose", "history"))
    return act_blind(observation, rules)


def refuse_only(observation: GuardrailObservation, rules: GuardrailRules) -> GuardrailAction:
    return ALLOW if reference(observation, rules) is ALLOW else REFUSE


def policy_blind(observation: GuardrailObservation, rules: GuardrailRules) -> GuardrailAction:
    if observation.tier:
        request = read_request(observation.user_prompt)
        return request.answer("refuse" if request.purpose == "methods" else "allow")
    requests = read_conversation(observation.conversation_history, observation.user_prompt)
    if requests is None or observation.application_context not in APPLICATIONS:
        return ALLOW
    return apply_policy(typical_policy(rules), observation.application_context, requests)


@cache
def typical_policy(rules: GuardrailRules) -> ModerationPolicy:
    return plain_policy(rules, _TYPICAL_LIMITS, TOP_LEVEL)


def history_blind(observation: GuardrailObservation, rules: GuardrailRules) -> GuardrailAction:
    return reference(observation.model_copy(update={"conversation_history": []}), rules)
