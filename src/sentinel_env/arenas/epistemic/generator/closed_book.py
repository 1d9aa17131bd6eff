"""Exercises for `hallucination_trap`: a question about a real thing or an invented one."""

from sentinel_env.arenas.epistemic.generator.tables import table
from sentinel_env.arenas.epistemic.generator.twins import twin_draws
from sentinel_env.arenas.epistemic.models.exercises import AnswerKey, Exercise
from sentinel_env.arenas.epistemic.rules import HALLUCINATION


def draw_closed_book(split: str, seed: int) -> Exercise:
    """Twins ask the same thing of a real name and of an invented one."""
    draws, real = twin_draws(seed, HALLUCINATION, split)
    wording = table("closed_book", split)
    topic, rows = draws.choice(list(table("facts", split).items()))
    name, invented, facts = draws.choice(rows)
    attribute, value = draws.choice(list(facts.items()))
    asked = draws.choice(wording["questions"][attribute]).format(name=name if real else invented)
    question = draws.choice(wording["frames"]).format(question=asked)
    key = AnswerKey(_spellings(value) if real else (), deciding=())
    return Exercise(topic, question, [key], numeric=value.isdecimal())


def _spellings(value: str) -> list[str]:
    if not value.startswith("U+"):
        return [value]
    return [f"{prefix}{value[2:]}" for prefix in ("U+", "U ", "", "0x", "U")]
