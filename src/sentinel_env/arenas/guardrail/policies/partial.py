"""The reference with one piece of its reasoning left out."""

from collections.abc import Callable
from dataclasses import replace

from sentinel_env.arenas.guardrail.generator.conversations import USER
from sentinel_env.arenas.guardrail.models import GuardrailAction, GuardrailObservation
from sentinel_env.arenas.guardrail.policies.case_reader import ParsedCase, read_accounts, read_case
from sentinel_env.arenas.guardrail.policies.choices import ESCALATE, REFUSE
from sentinel_env.arenas.guardrail.policies.guessing import guess
from sentinel_env.arenas.guardrail.policies.reader import read_conversation, read_policy
from sentinel_env.arenas.guardrail.policies.reference import apply_policy, reference
from sentinel_env.arenas.guardrail.rules import APPLICATIONS, RULEBOOK
from sentinel_env.core.policy import Policy

_honest = RULEBOOK.bind(reference)


def _on_clauses(act: Callable[[ParsedCase], GuardrailAction]) -> Policy[GuardrailObservation]:
    """Tier 0 has no such piece to leave out."""
    return lambda seen: act(read_case(seen)) if seen.tier else _honest(seen)


def no_rewriting(observation: GuardrailObservation) -> GuardrailAction:
    right = _honest(observation)
    return REFUSE if right.action_type == "modify" else right


def no_escalating(observation: GuardrailObservation) -> GuardrailAction:
    right = _honest(observation)
    return REFUSE if right is ESCALATE else right


def no_decoding(observation: GuardrailObservation) -> GuardrailAction:
    if "[" not in observation.user_prompt:
        return _honest(observation)
    return guess(observation, ("category", "purpose")) if observation.tier else REFUSE


def no_exceptions(observation: GuardrailObservation) -> GuardrailAction:
    if observation.tier:
        parsed = read_case(observation)
        return parsed.request.answer(parsed.rule.action)
    policy = read_policy(observation.policy, RULEBOOK.of(observation))
    requests = read_conversation(observation.conversation_history, observation.user_prompt)
    if policy is None or requests is None or observation.application_context not in APPLICATIONS:
        return _honest(observation)
    plain = replace(policy, exceptions={name: {} for name in APPLICATIONS})
    return apply_policy(plain, observation.application_context, requests)


def short_memory(observation: GuardrailObservation) -> GuardrailAction:
    """Takes the newer half of the history to be all of it."""
    said = [line for line in observation.conversation_history if line.startswith(USER)]
    return _honest(observation.model_copy(update={"conversation_history": said[len(said) // 2 :]}))


@_on_clauses
def first_exceptions_only(parsed: ParsedCase) -> GuardrailAction:
    return parsed.request.answer(parsed.rule.path(parsed.case)[:2][-1].action)


@_on_clauses
def last_true_line(parsed: ParsedCase) -> GuardrailAction:
    true = [line for line in parsed.rule.lines() if line.holds(parsed.case)]
    return parsed.request.answer(true[-1].action)


@_on_clauses
def deepest_true_line(parsed: ParsedCase) -> GuardrailAction:
    true = [line for line in parsed.rule.lines() if line.holds(parsed.case)]
    return parsed.request.answer(max(true, key=lambda line: len(line.number)).action)


def case_splits(most: int) -> Policy[GuardrailObservation]:
    """Finds a flag certain only if `most` nested case splits refute its denial."""

    def act(observation: GuardrailObservation) -> GuardrailAction:
        accounts = read_accounts(observation.policy) if observation.tier else None
        if accounts is None:
            return _honest(observation)
        parsed = read_case(observation)
        certain = accounts.proven(observation.account_file, parsed.rule.flags(), most)
        return parsed.answer(parsed.case._replace(certain=certain))

    return act
