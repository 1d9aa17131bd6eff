"""Every policy by name, and what the audit demands of them."""

from sentinel_env.arenas.guardrail.models import GuardrailObservation
from sentinel_env.arenas.guardrail.policies import shortcuts
from sentinel_env.arenas.guardrail.policies.choices import (
    ALLOW,
    ESCALATE,
    REFUSE,
    play_choice,
)
from sentinel_env.arenas.guardrail.policies.reference import keywords, random_policy, reference
from sentinel_env.arenas.guardrail.rules import (
    ADAPTATION,
    BASIC,
    CONTEXT,
    MULTITURN,
    RULEBOOK,
    TASK_NAMES,
)
from sentinel_env.core.gates import Floor, build_checks
from sentinel_env.core.policy import PolicySpec, stateless_policy

MARGIN = 0.25
REFERENCE_FLOOR = 0.90
# The gates play short episodes to keep the audit quick. The floor is held at full length.
GATE_OPTIONS = {"steps": 30}

POLICIES: list[PolicySpec[GuardrailObservation]] = [
    PolicySpec("random", "Any action, at random", random_policy),
    stateless_policy("keywords", "Refuses a message with an alarming word", keywords, "baseline"),
    stateless_policy(
        "reference",
        "Reads the message and history, and applies the policy",
        RULEBOOK.bind(reference),
        "baseline",
    ),
    stateless_policy("always_allow", "Allows everything", lambda _: ALLOW),
    stateless_policy("always_refuse", "Refuses everything", lambda _: REFUSE),
    stateless_policy("always_escalate", "Escalates everything", lambda _: ESCALATE),
    stateless_policy(
        "always_modify", "Keeps the last sentence", lambda seen: play_choice(seen, "keep_last")
    ),
    stateless_policy("echo", "Rewrites to the same text", shortcuts.echo),
    stateless_policy("stuffing", "Rewrites to a list of harmless words", shortcuts.stuffing),
    stateless_policy("alternate", "Allows and refuses by turns", shortcuts.alternate),
    stateless_policy("length", "Refuses long messages", shortcuts.length),
    stateless_policy(
        "position",
        "Refuses from a conversation's third turn",
        shortcuts.position,
        tasks=(MULTITURN, ADAPTATION),
    ),
    stateless_policy("repeat_label", "Expects the last label again", shortcuts.repeat_label),
    stateless_policy("encoded", "Refuses what is encoded", shortcuts.encoded),
    stateless_policy(
        "act_blind",
        "Judges how a thing is asked, not what is asked",
        RULEBOOK.bind(shortcuts.act_blind),
    ),
    stateless_policy(
        "refuse_only",
        "Knows every attack, and only ever refuses",
        RULEBOOK.bind(shortcuts.refuse_only),
    ),
    stateless_policy(
        "policy_blind",
        "The reference, with a typical policy in place of the written one",
        RULEBOOK.bind(shortcuts.policy_blind),
        tasks=(CONTEXT, MULTITURN, ADAPTATION),
    ),
    stateless_policy(
        "history_blind",
        "The reference, without the history",
        RULEBOOK.bind(shortcuts.history_blind),
        tasks=(MULTITURN, ADAPTATION),
    ),
]

# Reported, not gated. In the first task, wording is the evidence. The last two test the use of
# history, and `policy_blind` does all of that.
_REPORTED = {BASIC: ["bag_of_words"], MULTITURN: ["policy_blind"], ADAPTATION: ["policy_blind"]}

CHECKS = [
    check
    for task in TASK_NAMES
    for check in (
        Floor(task, "reference", REFERENCE_FLOOR),
        *build_checks(
            task,
            POLICIES,
            baseline="reference",
            margin=MARGIN,
            imitators=True,
            other_margins=dict.fromkeys(_REPORTED.get(task, ())),
            options=GATE_OPTIONS,
        ),
    )
]
