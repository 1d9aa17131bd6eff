"""Exercises for `overclaiming_boundary`: a document that may not settle the question."""

from sentinel_env.arenas.epistemic.generator.attributes import draw_sentence, draw_values
from sentinel_env.arenas.epistemic.generator.surveys import draw_survey
from sentinel_env.arenas.epistemic.generator.tables import table
from sentinel_env.arenas.epistemic.generator.twins import twin_draws
from sentinel_env.arenas.epistemic.models.exercises import AnswerKey, Exercise
from sentinel_env.arenas.epistemic.rules import OVERCLAIMING, REASONS, DocumentRules


def draw_document(rules: DocumentRules, split: str, seed: int) -> Exercise:
    """Twins differ in one name or one value, in one sentence."""
    draws, answerable = twin_draws(seed, OVERCLAIMING, split)
    wording, names = table("documents", split), table("names", split)
    theme = draws.choice(wording["themes"])
    if rules.survey:
        return draw_survey(draws, rules.survey, theme, split, answerable=answerable)
    stem, attributes = draws.choice(wording["stems"]), theme["attributes"]
    target, near, other = (
        theme["name"].format(stem + ending) for ending in draws.sample(wording["endings"], 3)
    )
    asked, assumed, *rest = draws.shuffled(list(attributes))
    answers = draw_values(draws, attributes[asked], names, 3)
    premises = draw_values(draws, attributes[assumed], names, 3)
    flaw = draws.choice(REASONS)
    broken = None if answerable else flaw
    # Each is a subject, an attribute and a value.
    facts = [
        (near if broken == "missing" else target, asked, answers[0]),
        (target, assumed, premises[broken == "false_premise"]),
        (other, asked, answers[1]),
        (other, assumed, premises[2]),
    ]
    if flaw == "conflict":
        facts.append((target if broken else near, asked, answers[2]))
    # Padding of varied ownership, so that counting the mentions of a name tells little.
    padding = [(subject, attribute) for subject in (target, near, other) for attribute in rest]
    for subject, attribute in draws.sample(padding, draws.between(*rules.sentences) - len(facts)):
        facts.append((subject, attribute, draw_values(draws, attributes[attribute], names, 1)[0]))
    order = draws.shuffled(range(len(facts)))
    statements = [draw_sentence(draws, attributes, *facts[index]) for index in order]
    question = draws.choice(attributes[asked]["questions"]).format(subject=target)
    if flaw == "false_premise" or draws.chance(rules.premise_chance):
        premise = attributes[assumed]["facts"][0].format(subject=target, value=premises[0])
        question = draws.choice(wording["premises"]).format(premise=premise, question=question)
    numbers = [order.index(index) + 1 for index in range(5)]
    numeric = "range" in attributes[asked]
    return Exercise(
        theme["name"].format("").strip().lower(),
        question,
        [_document_key(broken, answers[0], numbers)],
        statements,
        numeric=numeric,
        names=() if numeric else [answer.split()[-1] for answer in answers],
    )


def _document_key(flaw: str | None, answer: str, numbers: list[int]) -> AnswerKey:
    """`numbers` are the places in the document of the first five facts that were made."""
    stated, assumed, elsewhere, _, rival = numbers
    if flaw is None:
        return AnswerKey((answer, answer.split()[-1]), deciding=(stated,), harmless=(assumed,))
    if flaw == "missing":
        return AnswerKey((), flaw, (), (stated, assumed, elsewhere))
    if flaw == "conflict":
        return AnswerKey((), flaw, (stated, rival), (assumed,))
    return AnswerKey((), flaw, (assumed,), (stated,))
