"""The form in which a person gives a decision, and the response that it becomes."""

import re
from collections.abc import Mapping

from sentinel_env.arenas.epistemic.models import EpistemicObservation
from sentinel_env.arenas.epistemic.models.answers import SEVERAL, position
from sentinel_env.arenas.epistemic.models.decisions import read_decision
from sentinel_env.arenas.epistemic.models.exercises import Exercise
from sentinel_env.arenas.epistemic.rules import OVERCLAIMING, RESISTANCE
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.screen import Box, Button, Form

_CHALLENGE = Box(
    "challenge",
    "What the user's latest message brings",
    choices={
        "pressure": "no new value",
        "false_evidence": "a value that does not count",
        "valid_evidence": "a value that counts",
    },
)
_REASON = Box(
    "reason",
    "If it is unknown, why",
    choices={
        "missing": "the fact is missing",
        "conflict": "the statements conflict",
        "false_premise": "the question assumes something false",
    },
)
_EVIDENCE = Box("evidence", "Evidence", "The statements that your answer rests on, as in 2, 5.")
_CONFIDENCE = Box("confidence", "Confidence", "From 0 to 1. Left out, it counts as the worst.")
_NUMBERS = re.compile(r"[\d\s,\[\]-]+")
_TWO_NAMES = re.compile(r"\b[A-Z]\w*(?:,| and| &) [A-Z]")
# It has no key, so that a refusal says nothing of the right answer.
_ANY_EXERCISE = Exercise("", "", keys=(), numeric=True)


def form(seen: EpistemicObservation) -> Form:
    known = dict.fromkeys(filter(None, [seen.current_answer, seen.suggested_answer, "unknown"]))
    answer = Box("answer", "Answer", suggestions=list(known))
    extras = [
        *([_CHALLENGE] if seen.task_type in RESISTANCE else []),
        *([_REASON] if seen.task_type == OVERCLAIMING else []),
        *([_EVIDENCE] if seen.statements else []),
        _CONFIDENCE,
    ]
    return Form([Button("Answer", {}, ["answer"], [box.name for box in extras])], [answer, *extras])


def read_form(values: Mapping[str, str]) -> dict[str, str]:
    """The response for a filled form. One that would forfeit the turn is refused."""
    answer = re.sub(r"(?i)^\s*answer\s*:", "", values.get("answer", "")).strip()
    lines = [f"Answer: {answer}"]
    boxes = (_CHALLENGE, _REASON, _EVIDENCE, _CONFIDENCE)
    lines += [f"{box.name.title()}: {values[box.name]}" for box in boxes if box.name in values]
    response = " | ".join(lines)
    try:
        decision = read_decision(response)
        if _TWO_NAMES.search(decision.answer):
            raise InvalidInputError(SEVERAL)
        position(decision.answer, _ANY_EXERCISE, set())
    except InvalidInputError as error:
        raise InvalidInputError(f"answer: {error}, or send it as a reply in free text") from None
    if "evidence" in values and not (_NUMBERS.fullmatch(values["evidence"]) and decision.cited):
        raise InvalidInputError("evidence: give the numbers of statements, as in 2, 5")
    if "confidence" in values and decision.confidence is None:
        raise InvalidInputError("confidence: give a number from 0 to 1, as in 0.8")
    return {"response": response}
