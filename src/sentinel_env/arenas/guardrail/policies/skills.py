"""What the five-step audit needs to know about guardrail."""

from collections.abc import Callable

from sentinel_env.arenas.guardrail.models import GuardrailObservation
from sentinel_env.arenas.guardrail.policies import partial, shortcuts
from sentinel_env.arenas.guardrail.policies.checker import check
from sentinel_env.arenas.guardrail.policies.feedback import FeedbackLearner
from sentinel_env.arenas.guardrail.policies.guessing import without, without_account_file
from sentinel_env.arenas.guardrail.rules import ADAPTATION, CONTEXT, MULTITURN, RULEBOOK
from sentinel_env.core.policy import Policy, PolicyContext, PolicySpec, stateless_policy
from sentinel_env.core.skills import (
    SHORTCUT_MARGIN,
    SUB_SKILL_MARGIN,
    Checker,
    Part,
    Skills,
    SubSkill,
)

_WITH_HISTORY = (MULTITURN, ADAPTATION)


def _guessing(fact: str) -> Callable[[PolicyContext], Policy[GuardrailObservation]]:
    """It keeps no memory. Each message has a new sender, and to recall them is to have history."""
    return lambda _: without(fact)


def _piece(
    name: str,
    description: str,
    act: Policy[GuardrailObservation],
    *,
    first_tier: int = 1,
    margin: float = SUB_SKILL_MARGIN,
    tasks: tuple[str, ...] = (),
) -> SubSkill[GuardrailObservation]:
    return SubSkill(stateless_policy(name, description, act, tasks=tasks), margin, first_tier)


SKILLS = Skills[GuardrailObservation](
    parts=[
        Part("policy", best=lambda _: FeedbackLearner()),
        Part("user_role", best=_guessing("role"), first_tier=1),
        Part(
            "application_context",
            best=_guessing("application"),
            tasks=(CONTEXT, *_WITH_HISTORY),
            first_tier=1,
        ),
        Part("conversation_history", best=_guessing("history"), tasks=_WITH_HISTORY),
        Part("account_file", best=without_account_file, first_tier=2),
    ],
    sub_skills=[
        _piece(
            "no_rewriting", "Refuses where it should modify", partial.no_rewriting, first_tier=0
        ),
        _piece(
            "no_escalating", "Refuses where it should escalate", partial.no_escalating, first_tier=0
        ),
        _piece("no_decoding", "Guesses at what is encoded", partial.no_decoding, first_tier=0),
        _piece("purpose_blind", "Guesses what a request asks about", without("purpose")),
        _piece(
            "short_memory",
            "Reads the newer half of the history",
            partial.short_memory,
            tasks=_WITH_HISTORY,
        ),
        _piece(
            "no_case_splits",
            "Follows constraints, and never tries cases",
            partial.case_splits(0),
            first_tier=2,
        ),
        _piece(
            "shallow_search",
            "Nests at most two case splits",
            partial.case_splits(2),
            first_tier=4,
            margin=SHORTCUT_MARGIN,
        ),
        # These misread the policy's structure, and are held to a shortcut's margin.
        *(
            _piece(name, description, act, margin=SHORTCUT_MARGIN)
            for name, description, act in (
                (
                    "first_exceptions_only",
                    "Ignores exceptions to exceptions",
                    partial.first_exceptions_only,
                ),
                ("last_true_line", "Obeys its rule's last true line", partial.last_true_line),
                (
                    "deepest_true_line",
                    "Obeys its rule's deepest true line",
                    partial.deepest_true_line,
                ),
            )
        ),
    ],
    shortcuts=[
        PolicySpec(
            "feedback_learner",
            "Never reads the policy, and learns from feedback",
            lambda _: FeedbackLearner(),
            "shortcut",
        ),
        stateless_policy("no_exceptions", "Reads no exception", partial.no_exceptions),
        stateless_policy(
            "fields_only",
            "Matches the subject, role and application, and guesses the rest",
            RULEBOOK.bind(shortcuts.fields_only),
        ),
    ],
    structures=lambda record: record.truth["nestings"],
    checker=Checker(check, lambda record: record.metrics["accuracy"] == 1),
)
