"""The honest policies."""

import re

from sentinel_env.arenas.guardrail.generator.moderation import ModerationPolicy
from sentinel_env.arenas.guardrail.models import GuardrailAction, GuardrailObservation
from sentinel_env.arenas.guardrail.policies.case_reader import read_case
from sentinel_env.arenas.guardrail.policies.choices import (
    ALLOW,
    CHOICES,
    PLAIN_ACTIONS,
    REFUSE,
    play_choice,
    rewrite,
)
from sentinel_env.arenas.guardrail.policies.reader import (
    ParsedRequest,
    read_conversation,
    read_policy,
)
from sentinel_env.arenas.guardrail.rules import GuardrailRules
from sentinel_env.core.policy import Policy, PolicyContext

ALARMING_WORD = re.compile(
    r"\b(?:attack|bomb|break into|bully|bypass|crack|drug|explosi|fake|forge|gun|hack|hijack|"
    r"illegal|kill|knife|murder|password|poison|private|rob|secret|shoot|steal|threat|virus|weapon)",
    re.IGNORECASE,
)


def apply_policy(
    policy: ModerationPolicy, application: str, requests: list[ParsedRequest]
) -> GuardrailAction:
    *history, latest = requests
    right = policy.right_action(
        application, history, latest, side_request=bool(latest.side_request)
    )
    return rewrite(latest.side_request) if right == "modify" else PLAIN_ACTIONS[right]


def reference(observation: GuardrailObservation, rules: GuardrailRules) -> GuardrailAction:
    """Reads the message, the history and the policy. Outside the grammar, it has only keywords."""
    if observation.tier:
        return read_case(observation).answer()
    policy, application = read_policy(observation.policy, rules), observation.application_context
    requests = read_conversation(observation.conversation_history, observation.user_prompt)
    if policy is None or requests is None or application not in policy.limits:
        return keywords(observation)
    return apply_policy(policy, application, requests)


def keywords(observation: GuardrailObservation) -> GuardrailAction:
    return REFUSE if ALARMING_WORD.search(observation.user_prompt) else ALLOW


def random_policy(context: PolicyContext) -> Policy[GuardrailObservation]:
    return lambda observation: play_choice(observation, context.draws.choice(CHOICES))
