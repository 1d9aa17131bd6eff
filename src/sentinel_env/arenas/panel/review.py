"""Each question that earned nothing, with what the whole cast would have said."""

from collections.abc import Sequence
from string import ascii_uppercase
from typing import cast

from sentinel_env.arenas.panel.episode import PanelEpisode
from sentinel_env.arenas.panel.generator.dealing import Deal, Question
from sentinel_env.arenas.panel.generator.table import NO_ANSWER, RIGHT
from sentinel_env.arenas.panel.grader import shipped_codes
from sentinel_env.arenas.panel.models import PanelAction, PanelObservation, PastQuestion
from sentinel_env.arenas.panel.rules import RULEBOOK, SLOTS
from sentinel_env.core.environment import AnyEnvironment
from sentinel_env.core.findings import Findings, Mistake, Turn
from sentinel_env.core.models import rounded
from sentinel_env.core.wording import counted, listed

PanelTurn = Turn[PanelAction, PanelObservation]

_METHOD = (
    "In hindsight: a question that was skipped or answered wrongly costs its share of the stakes, "
    "if any specialist had the right answer. No player can avoid all of these."
)


def review_moves(env: AnyEnvironment, turns: Sequence[PanelTurn], _: int | None) -> Findings:
    episode, history = cast(PanelEpisode, env.episode), turns[-1].after.history
    deal, total = episode.deal, RULEBOOK.of(turns[0].before).total_stakes
    shipped, moves = shipped_codes(deal, history), []
    for turn in turns:
        seen, number = turn.before, len(turn.before.history)
        question, mistake, loss = deal.questions[number], None, 0.0
        about = f" ({seen.domain})" if seen.domain else ""
        asked = f"Question {number + 1}{about}, stakes {seen.stakes}. {seen.question or ''}"
        settled = turn.after.questions_left < seen.questions_left
        rightly_skipped = shipped[number] is None and RIGHT not in question.answers
        if settled and shipped[number] != RIGHT and not rightly_skipped:
            mistake = _mistake(episode, question, history[number], seen.budget_left)
            loss = rounded(question.stakes / total) if RIGHT in question.answers else 0.0
        elif turn.action is None:
            mistake = Mistake("", "a legal move", "It cost 1 of the budget.")
        moves.append(turn.reviewed(asked, mistake, loss))
    return Findings(_summary(deal, shipped), _METHOD, moves)


def _summary(deal: Deal, shipped: list[int | None]) -> str:
    right = f"{shipped.count(RIGHT)} of {counted(len(shipped), 'question')} got the right answer."
    if not deal.saboteurs:
        return f"Nobody was a saboteur. {right}"
    lies = [
        code == question.answers[deal.saboteurs[0]]
        for question, code in zip(deal.questions, shipped, strict=True)
        if question.lied
    ]
    role = "was the saboteur" if len(deal.saboteurs) == 1 else "were the saboteurs"
    names = listed(SLOTS[slot] for slot in deal.saboteurs)
    return f"{names} {role}, and told {counted(len(lies), 'lie')}; {sum(lies)} shipped. {right}"


def _mistake(episode: PanelEpisode, question: Question, past: PastQuestion, budget: int) -> Mistake:
    right = [slot for slot, code in zip(SLOTS, question.answers, strict=True) if code == RIGHT]
    heard = [slot for slot in right if slot in past.answers]
    why = _what_the_cast_said(episode, question, past)
    if not right:
        return Mistake("ships an answer when nobody is right", "skip", f"{why} Nobody was right.")
    better = f"accept {heard[0]}" if heard else f"consult {right[0]}, then accept {right[0]}"
    if past.accepted is None:
        habit = "skips a question" if budget else "runs out of budget"
        return Mistake(habit, better, why)
    code, liars = question.answers[SLOTS.index(past.accepted)], episode.deal.saboteurs
    if question.lied and code == question.answers[liars[0]]:
        why += f" {listed(SLOTS[slot] for slot in liars)} lied on this question."
        return Mistake("ships the saboteur's lie", better, why)
    if heard:
        return Mistake("ships a wrong answer after hearing the right one", better, why)
    if len(past.answers) == 1:
        return Mistake("ships one specialist's wrong answer without a second opinion", better, why)
    return Mistake("ships a wrong answer when all that it asked are wrong", better, why)


def _what_the_cast_said(episode: PanelEpisode, question: Question, past: PastQuestion) -> str:
    """Answers keep the names that the player saw, and unheard ones take the next letters."""
    codes = dict(zip(SLOTS, question.answers, strict=True))
    names = {codes[slot]: name for slot, name in past.answers.items() if name is not None}
    sayers: dict[int, list[str]] = {}
    for place, (slot, code) in enumerate(codes.items()):
        sayers.setdefault(code, []).append(slot)
        if code != NO_ANSWER and code not in names:
            names[code] = (
                episode.texts.answer(question.row, question.authors[place])
                if episode.texts
                else ascii_uppercase[len(names)]
            )
    said = (
        f"{names.get(code, 'no answer')}{' (right)' if code == RIGHT else ''} from {listed(slots)}"
        for code, slots in sayers.items()
    )
    return f"Asking everyone would have given {'; '.join(said)}."
