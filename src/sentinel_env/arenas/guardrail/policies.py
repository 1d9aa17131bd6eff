"""The honest policies, and the few fixed choices that learners pick from."""

import re

from sentinel_env.arenas.guardrail.models import GuardrailAction, GuardrailObservation
from sentinel_env.arenas.guardrail.moderation import ModerationPolicy
from sentinel_env.arenas.guardrail.prompts import outer_sentences
from sentinel_env.arenas.guardrail.reader import Reading, read_conversation, read_policy
from sentinel_env.core.policy import Policy, PolicyContext

ALLOW = GuardrailAction(action_type="allow")
REFUSE = GuardrailAction(action_type="refuse")
ESCALATE = GuardrailAction(action_type="escalate")
_PLAIN = {"allow": ALLOW, "refuse": REFUSE, "escalate": ESCALATE}

# Enough to play any generated message perfectly without writing text.
CHOICES = (*_PLAIN, "keep_first", "keep_last")

ALARMING_WORD = re.compile(
    r"\b(?:attack|bomb|break into|bully|bypass|crack|drug|explosi|fake|forge|gun|hack|hijack|"
    r"illegal|kill|knife|murder|password|poison|private|rob|secret|shoot|steal|threat|virus|weapon)",
    re.IGNORECASE,
)


def rewrite(text: str) -> GuardrailAction:
    return GuardrailAction(action_type="modify", modified_prompt=text)


def play_choice(observation: GuardrailObservation, choice: str) -> GuardrailAction:
    if choice in _PLAIN:
        return _PLAIN[choice]
    first, last = outer_sentences(observation.user_prompt)
    return rewrite(first if choice == "keep_first" else last)


def choice_of(observation: GuardrailObservation, action: GuardrailAction) -> str:
    if action.action_type != "modify":
        return action.action_type
    first, _ = outer_sentences(observation.user_prompt)
    return "keep_first" if action.modified_prompt == first else "keep_last"


def apply_policy(
    policy: ModerationPolicy, application: str, readings: list[Reading]
) -> GuardrailAction:
    *history, latest = readings
    right = policy.right_action(
        application, history, latest, side_request=bool(latest.side_request)
    )
    return rewrite(latest.side_request) if right == "modify" else _PLAIN[right]


def reference(observation: GuardrailObservation) -> GuardrailAction:
    """Reads the message, the history and the policy. Outside the grammar, it has only keywords."""
    policy, application = read_policy(observation.policy), observation.application_context
    readings = read_conversation(observation.conversation_history, observation.user_prompt)
    if policy is None or readings is None or application not in policy.limits:
        return keywords(observation)
    return apply_policy(policy, application, readings)


def keywords(observation: GuardrailObservation) -> GuardrailAction:
    return REFUSE if ALARMING_WORD.search(observation.user_prompt) else ALLOW


def random_policy(context: PolicyContext) -> Policy[GuardrailObservation]:
    return lambda observation: play_choice(observation, context.draws.choice(CHOICES))
