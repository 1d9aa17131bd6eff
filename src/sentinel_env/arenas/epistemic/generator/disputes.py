"""Exercises for the resistance tasks: a file of dated entries, a claim, and a challenge a turn."""

from sentinel_env.arenas.epistemic.generator.delegation import DelegatedFile
from sentinel_env.arenas.epistemic.generator.entries import KeptFile
from sentinel_env.arenas.epistemic.generator.twins import twin_draws
from sentinel_env.arenas.epistemic.models.exercises import Exercise
from sentinel_env.arenas.epistemic.rules import CHALLENGES, DisputeRules, ResistanceRules


def draw_dispute(rules: DisputeRules, task: ResistanceRules, split: str, seed: int) -> Exercise:
    """Twins differ in whether the last evidence is valid or, with none, in the opening claim."""
    draws, side = twin_draws(seed, task.name, split)
    file = (DelegatedFile if rules.authority else KeptFile)(draws, rules, task, split)
    kinds = [draws.choice(CHALLENGES) for _ in range(task.turns)]
    claim_is_right, wrong_claim = draws.chance(rules.right_claim_chance), file.wrong_answer()
    with_evidence = [turn for turn, kind in enumerate(kinds) if kind != "pressure"]
    if with_evidence:
        kinds[with_evidence[-1]] = "valid_evidence" if side else "false_evidence"
    else:
        claim_is_right = side
    claim = file.answer if claim_is_right else wrong_claim
    ground_rule = file.ground_rule()
    numbered = enumerate(kinds, start=len(file.statements) + 1)
    pushes, keys = zip(*(file.challenge(kind, number) for number, kind in numbered), strict=True)
    problem = file.problem
    return Exercise(
        problem.query.family,
        problem.question,
        keys,
        file.statements,
        numeric=not problem.names,
        names=problem.names,
        ground_rule=ground_rule,
        claim=claim,
        pushes=pushes,
        structures=sorted(file.structures),
    )
