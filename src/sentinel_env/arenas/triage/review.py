"""The wasted calls of an investigation, and its resolution beside the right one."""

from collections.abc import Sequence
from typing import cast

from sentinel_env.arenas.triage.episode import TriageEpisode
from sentinel_env.arenas.triage.models import TriageAction, TriageObservation
from sentinel_env.arenas.triage.models.tools import SUBMIT
from sentinel_env.arenas.triage.text import format_reply
from sentinel_env.core.environment import AnyEnvironment
from sentinel_env.core.findings import Findings, Mistake, Turn, against_the_key
from sentinel_env.core.wording import counted

TriageTurn = Turn[TriageAction, TriageObservation]

_NEEDLESS = {
    "invalid": Mistake("makes an invalid call", "a valid call", ""),
    "repeated": Mistake(
        "repeats a call", "a call that shows something new", "It showed nothing that was not known."
    ),
    "irrelevant": Mistake(
        "looks where nothing is wrong",
        "a call on the way from the alert to its cause",
        "It showed nothing abnormal, and the calls ran past the number that is free.",
    ),
}


def review_moves(env: AnyEnvironment, turns: Sequence[TriageTurn], _: int | None) -> Findings:
    episode = cast(TriageEpisode, env.episode)
    facts, answer = episode.facts, episode.facts.answer
    *calls, last = turns
    terms = last.after.reward_breakdown
    # Calls cost score only through efficiency, which only a faultless resolution earns.
    slowness = (1 - terms["efficiency"]) * (terms["evidence"] == terms["recovery"] == 1)
    kinds = [next(iter(turn.after.reward_breakdown)) for turn in calls]
    mistakes = [_NEEDLESS.get(kind) if slowness or kind != "irrelevant" else None for kind in kinds]
    needless = sum(each is not None for each in mistakes)
    asked = f"The alert on {facts.alerting}"
    moves = [
        turn.reviewed(asked, mistake, slowness if mistake else 0.0)
        for turn, mistake in zip(calls, mistakes, strict=True)
    ]
    mistake = None if slowness and needless else _resolution_mistake(episode, last, len(calls))
    moves.append(last.reviewed(asked, mistake, float(mistake is not None)))
    summary = f"The cause was {_cause(episode)}. The remedy was {answer.remedy}."
    return against_the_key(env, summary, moves)


def _cause(episode: TriageEpisode) -> str:
    answer = episode.facts.answer
    return f"{answer.fault} in {answer.service} ({episode.rules.faults[answer.fault].meaning})"


def _resolution_mistake(episode: TriageEpisode, turn: TriageTurn, calls: int) -> Mistake | None:
    facts, answer, terms = episode.facts, episode.facts.answer, turn.after.reward_breakdown
    right = {
        "affected_service": answer.service,
        "root_cause": answer.fault,
        "recommendation": answer.remedy,
    }
    better = format_reply(TriageAction(tool_name=SUBMIT, parameters=right))
    cause = f"The cause was {_cause(episode)}."
    if turn.action is None or turn.action.tool_name != SUBMIT or turn.after.last_action_error:
        return Mistake("runs out of steps", better, f"This was the last step. {cause}")
    if terms["destructive"]:
        why = f"That remedy does harm of its own. {cause} {answer.remedy} cures it."
        return Mistake("applies a destructive remedy", better, why)
    if not terms["service"]:
        blamed = turn.action.parameters["affected_service"].strip().lower()
        habit = "blames the alerting service" if blamed == facts.alerting else None
        return Mistake(
            habit or "blames the wrong service", better, f"{_acquittal(episode, blamed)} {cause}"
        )
    if not terms["fault"]:
        why = f"The service was right, and the fault was not. {cause}"
        return Mistake("names the wrong fault", better, why)
    if terms["recovery"] < 1:
        why = f"The diagnosis was right, but only {answer.remedy} removes this cause."
        return Mistake("chooses a remedy that does not cure", better, why)
    if terms["evidence"] < 1:
        why = (
            f"The answer was right, and the calls had shown {terms['evidence']:.0%} of the "
            f"evidence: the fault's signs in {answer.service}, its recent changes, and the "
            "dependencies that lead to it from the alert."
        )
        return Mistake("resolves before it has the evidence", "gather the evidence first", why)
    if terms["efficiency"] < 1:
        why = f"It took {counted(calls, 'call')}, and {facts.best_calls} would have been enough."
        return Mistake("makes more calls than it needs", "resolve sooner", why)
    return None


def _acquittal(episode: TriageEpisode, blamed: str) -> str:
    answer = episode.facts.answer
    if blamed in answer.masked:
        return f"{blamed} had a fault, but one that cost no request a retry."
    if blamed in answer.harmful:
        return f"{blamed} had a harmful fault, but not the one that set off the alert."
    return f"{blamed} was not the cause."
