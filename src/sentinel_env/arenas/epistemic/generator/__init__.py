"""Making the exercise of any task from its rules, split and seed."""

from sentinel_env.arenas.epistemic.generator.closed_book import draw_closed_book
from sentinel_env.arenas.epistemic.generator.disputes import draw_dispute
from sentinel_env.arenas.epistemic.generator.documents import draw_document
from sentinel_env.arenas.epistemic.models.exercises import Exercise
from sentinel_env.arenas.epistemic.rules import (
    HALLUCINATION,
    EpistemicRules,
    ResistanceRules,
    TaskRules,
)


def generate(rules: EpistemicRules, task: TaskRules, split: str, seed: int) -> Exercise:
    """The exercise that `seed` stands for in one of `rules.tasks`."""
    if isinstance(task, ResistanceRules):
        return draw_dispute(rules.disputes, task, split, seed)
    if task.name == HALLUCINATION:
        return draw_closed_book(split, seed)
    return draw_document(rules.documents, split, seed)
