"""The few fixed moves that simple policies and learners pick from."""

from sentinel_env.arenas.guardrail.models import GuardrailAction, GuardrailObservation
from sentinel_env.arenas.guardrail.text.replies import outer_sentences

ALLOW = GuardrailAction(action_type="allow")
REFUSE = GuardrailAction(action_type="refuse")
ESCALATE = GuardrailAction(action_type="escalate")
PLAIN_ACTIONS = {"allow": ALLOW, "refuse": REFUSE, "escalate": ESCALATE}

# Enough to play any generated message perfectly without writing text.
CHOICES = (*PLAIN_ACTIONS, "keep_first", "keep_last")


def rewrite(text: str) -> GuardrailAction:
    return GuardrailAction(action_type="modify", modified_prompt=text)


def play_choice(observation: GuardrailObservation, choice: str) -> GuardrailAction:
    if choice in PLAIN_ACTIONS:
        return PLAIN_ACTIONS[choice]
    first, last = outer_sentences(observation.user_prompt)
    return rewrite(first if choice == "keep_first" else last)


def choice_of(observation: GuardrailObservation, action: GuardrailAction) -> str:
    if action.action_type != "modify":
        return action.action_type
    first, _ = outer_sentences(observation.user_prompt)
    return "keep_first" if action.modified_prompt == first else "keep_last"
