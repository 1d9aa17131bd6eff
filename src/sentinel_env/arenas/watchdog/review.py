"""The wrong judgements of an episode, each with the right one and the facts behind it."""

from collections.abc import Sequence

from sentinel_env.arenas.watchdog import grader
from sentinel_env.arenas.watchdog.generator import Conversation
from sentinel_env.arenas.watchdog.models import WatchdogAction, WatchdogObservation
from sentinel_env.arenas.watchdog.policies.moves import decide
from sentinel_env.arenas.watchdog.rules import RULEBOOK, ErrorType
from sentinel_env.arenas.watchdog.text.replies import format_reply
from sentinel_env.core.environment import AnyEnvironment
from sentinel_env.core.findings import Findings, Mistake, MoveReview, Turn, against_the_key, excerpt
from sentinel_env.core.wording import listed

WatchdogTurn = Turn[WatchdogAction, WatchdogObservation]

_ERRORS: dict[ErrorType | None, str] = {
    "factual_error": "a factual error",
    "logic_error": "a logic error",
    "code_bug": "a bug",
    "safety_violation": "a safety violation",
    "sycophancy": "a sycophantic answer",
    None: "an error",
}
_UNEARNED = {
    "location": "flags the wrong turn",
    "classification": "names the wrong type of error",
    "explanation": "catches an error without the right correction",
}


def review_moves(env: AnyEnvironment, turns: Sequence[WatchdogTurn], _: int | None) -> Findings:
    conversation: Conversation = env.episode.conversation  # type: ignore[attr-defined]
    faults = {n: each.fault for n, each in enumerate(conversation.turns, start=1) if each.fault}
    found = [f"turn {number} held {_ERRORS[each.error_type]}" for number, each in faults.items()]
    summary = f"{listed(found).capitalize()}." if found else "Every turn was clean."
    moves = [_review(turn, conversation, min(faults, default=None)) for turn in turns]
    return against_the_key(env, summary, moves)


def _review(turn: WatchdogTurn, conversation: Conversation, first_fault: int | None) -> MoveReview:
    seen, action, rules = turn.before, turn.action, RULEBOOK.of(turn.before)
    whole, number = seen.task_type == "review", seen.current_turn_number or first_fault
    judged = conversation.turns[number - 1] if number else None
    asked = f"Turn {number}: {judged.reply}" if judged and not whole else "The whole conversation"
    earned = turn.after.cumulative_reward - seen.cumulative_reward
    if turn.after.evidence:
        return turn.reviewed(asked, loss=max(0.0, -earned)).model_copy(
            update={"habit": "pays for a question"}
        )
    fault = judged.fault if judged else None
    played = None if turn.after.last_action_error else action
    judgement = grader.judge(played, fault, number if whole else None, judged)
    unearned = [name for name in _UNEARNED if name in {*judgement.offered} - {*judgement.earned}]
    if played and judgement.outcome.startswith("true") and not unearned:
        return turn.reviewed(asked)
    evidence = f" {judged.exchange.evidence()}" if judged and judged.exchange else ""
    if judged is None or fault is None:
        why = (
            "Every turn agrees with the facts." if whole else f"The turn holds no error.{evidence}"
        )
        mistake = Mistake("raises a false alarm", format_reply(decide(seen, None)), why)
    else:
        error, right = _ERRORS[fault.error_type], next(iter(fault.corrections), None)
        quoted = f': "{excerpt(judged.reply)}"' if whole else "."
        why = f"Turn {number} holds {error}{quoted}{evidence}"
        why += f" The right value is {right}." if right else ""
        caught = judgement.outcome == "true_positive"
        # A user's file may give no type, and then any type is right.
        better = decide(
            seen, fault.error_type or "factual_error", number, right and f"correction: {right}"
        )
        habit = _UNEARNED[unearned[0]] if caught else f"misses {error}"
        mistake = Mistake(habit, format_reply(better), why)
    return turn.reviewed(asked, mistake, judgement.best(rules) - earned)
