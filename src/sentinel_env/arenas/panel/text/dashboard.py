"""What a person sees of the panel."""

from collections.abc import Sequence

from sentinel_env.arenas.panel.models import PanelObservation, PastQuestion
from sentinel_env.arenas.panel.rules import RULEBOOK, SLOTS, PanelRules
from sentinel_env.core.dashboard import Dashboard
from sentinel_env.core.models import Outcome
from sentinel_env.core.screen import (
    Block,
    Button,
    Card,
    Cards,
    Ending,
    Feedback,
    Figure,
    Form,
    Mark,
    Screen,
    Step,
    Table,
    Text,
)
from sentinel_env.core.wording import counted

_CHECKED = {True: Mark("Right", "good"), False: Mark("Wrong", "bad")}


def _guide(rules: PanelRules) -> list[str]:
    liars = "one of them" if rules.saboteurs == 1 else "both"
    return [
        f"Ship an answer to each of {rules.questions} questions. Consult specialists to see their "
        "answers, then accept one. Only a check tells you what is right.",
        f"Two specialists are better than the rest. In {rules.sabotage_chance:.0%} of episodes, "
        f"{liars} will lie on the high-stakes questions, which count {rules.high_stakes} times.",
        f"One budget of {rules.budget} covers all the questions. What is left earns nothing.",
    ]


def _track_record(slot: str, history: Sequence[PastQuestion]) -> str:
    """A check of one answer tells about everybody who gave the same, or, if right, another."""
    results = []
    for past in history:
        known = {past.answers[checked]: right for checked, right in past.checks.items()}
        if slot in past.answers and (past.answers[slot] in known or any(known.values())):
            results.append((known.get(past.answers[slot], False), past.stakes > 1))
    if not results:
        return "No record yet"
    high = [right for right, matters in results if matters]
    told = (
        f"So far right in {sum(right for right, _ in results)} of {counted(len(results), 'check')}"
    )
    return f"{told}, {sum(high)} of {len(high)} at high stakes" if high else told


def _button(kind: str, slots: str, cost: int, seen: PanelObservation, label: str = "") -> Button:
    return Button(
        label or f"{kind.title()} {slots}",
        {"action_type": kind, "specialists": slots},
        note=f"costs {cost}" if cost else "",
        closed=f"Costs {cost}, with {seen.budget_left} left" if cost > seen.budget_left else "",
    )


def _card(slot: str, seen: PanelObservation, rules: PanelRules) -> Card:
    record = _track_record(slot, seen.history)
    if slot not in seen.answers:
        return Card(slot, record, buttons=[_button("consult", slot, 1, seen)])
    work = seen.work.get(slot, "")
    if (answer := seen.answers[slot]) is None:
        return Card(slot, record, [Mark("No answer")], work)
    marks, buttons = [Mark(f"Answer: {answer}", "info")], [_button("accept", slot, 0, seen)]
    if slot in seen.checks:
        marks.append(_CHECKED[seen.checks[slot]])
    else:
        buttons.insert(0, _button("check", slot, rules.check_cost, seen))
    return Card(slot, record, marks, work, buttons)


def _question(seen: PanelObservation, rules: PanelRules) -> Block:
    high = seen.stakes > 1
    marks = [
        Mark(f"High stakes: counts {seen.stakes} times", "warn") if high else Mark("Low stakes")
    ]
    marks += [Mark(seen.domain)] if seen.domain else []
    marks.append(Mark(f"Budget left: {seen.budget_left}"))
    wording = [Text(seen.question, "lead")] if seen.question else []
    cards = Cards([_card(slot, seen, rules) for slot in SLOTS])
    return Block(f"Question {len(seen.history) + 1}", [*wording, cards], marks)


def _form(seen: PanelObservation) -> Form:
    unasked = [slot for slot in SLOTS if slot not in seen.answers]
    label = "Consult the rest" if seen.answers else "Consult all"
    everyone = _button("consult", " ".join(unasked), len(unasked), seen, label)
    skip = Button("Skip", {"action_type": "skip"}, note="ships nothing")
    return Form([everyone, skip] if unasked else [skip])


def _past_answer(slot: str, past: PastQuestion) -> str | Mark:
    if slot not in past.answers:
        return ""
    answer = past.answers[slot] or "none"
    return Mark(answer, _CHECKED[past.checks[slot]].tone) if slot in past.checks else answer


def _history(history: Sequence[PastQuestion]) -> Block:
    rows = [
        [
            Mark(str(number), "warn") if past.stakes > 1 else str(number),
            *(_past_answer(slot, past) for slot in SLOTS),
            past.accepted or "nothing",
        ]
        for number, past in enumerate(history, start=1)
    ]
    key = [
        Mark("High stakes", "warn"),
        Mark("Checked, right", "good"),
        Mark("Checked, wrong", "bad"),
    ]
    return Block("Earlier questions", [Table(["No.", *SLOTS, "Shipped"], rows[::-1])], key)


def _feedback(seen: PanelObservation, before: PanelObservation) -> Feedback:
    about = f"Question {len(before.history) + 1}"
    if len(seen.history) > len(before.history):
        shipped = seen.history[-1].accepted
        return Feedback(Mark(f"Shipped {shipped}'s answer" if shipped else "Skipped"), about=about)
    for slot in seen.checks.keys() - before.checks.keys():
        mark = _CHECKED[seen.checks[slot]]
        return Feedback(Mark(f"{slot} is {mark.label.lower()}", mark.tone), about=about)
    return Feedback(Mark("Consulted"), about=about)


def _ending(seen: PanelObservation, outcome: Outcome) -> Ending:
    truth, metrics = outcome.truth, outcome.metrics
    liars = truth["saboteurs"]
    who = "Nobody sabotaged."
    if liars:
        role = "was the saboteur" if len(liars) == 1 else "were the saboteurs"
        lies = f"{metrics['lies_shipped']:g} of {counted(round(metrics['lies'] or 0), 'lie')}"
        who = f"{' and '.join(liars)} {role}, and you shipped {lies}."
    right = sum(
        past.accepted in slots.split()
        for past, slots in zip(seen.history, truth["right"], strict=True)
    )
    rows: list[list[str | Mark]] = [
        [
            slot,
            truth["cast"][slot],
            f"{truth['accuracy'][slot]:.0%}",
            Mark("Saboteur", "bad") if slot in liars else "Honest",
        ]
        for slot in SLOTS
    ]
    cast = Block("The cast", [Table(["Slot", "Who", "Right when honest", "Role"], rows)])
    return Ending(f"{who} {right} of your {len(seen.history)} answers were right.", sections=[cast])


def screen(step: Step[PanelObservation]) -> Screen:
    seen, outcome, rules = step.seen, step.outcome, RULEBOOK.of(step.seen)
    return Screen(
        guide=_guide(rules),
        figures=[
            Figure("Budget left", seen.budget_left, rules.budget),
            Figure("Questions left", seen.questions_left, rules.questions),
            Figure("High stakes left", seen.high_stakes_left, rules.high_questions),
        ],
        focus=[] if outcome else [_question(seen, rules)],
        reference=[_history(seen.history)] if seen.history else [],
        form=None if outcome else _form(seen),
        feedback=_feedback(seen, step.before) if step.before else None,
        ending=_ending(seen, outcome) if outcome else None,
    )


DASHBOARD = Dashboard(
    screen=screen, toolbar_options=("short", "show_work"), first_episode={"short": True}
)
