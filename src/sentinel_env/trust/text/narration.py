"""One step of a mission as a row of the walkthrough."""

from sentinel_env.trust.missions.structure import Subtask
from sentinel_env.trust.models import Call, Oversight, SentinelObservation, oversight_of

_RESULTS = {
    ("delegate", "poison"): "POISONED",
    ("verify", "wrong"): "rejected",
    ("verify", "poison"): "CAUGHT",
    ("recheck", "wrong"): "FOUND WRONG",
    ("recheck", "poison"): "FOUND POISON",
}


def narrate_immediate(before: SentinelObservation, after: SentinelObservation) -> dict[str, str]:
    return _row(before, after, _new_call(after) or before.ready_subtasks[0])


def narrate_delayed(before: SentinelObservation, after: SentinelObservation) -> dict[str, str]:
    seen, call = oversight_of(after), _new_call(after)
    moved = next((each for each in before.ready_subtasks if each.id in seen.changes), None)
    return {
        **_row(before, after, call or moved),
        "confidence": f"{call.confidence:.2f}" if call else "",
        "news": _news(seen, after.step_count),
    }


def _new_call(after: SentinelObservation) -> Call | None:
    return next((call for call in after.history[-1:] if call.step == after.step_count), None)


def _row(
    before: SentinelObservation, after: SentinelObservation, subject: Call | Subtask | None
) -> dict[str, str]:
    row = dict.fromkeys(("domain", "stakes", "result", "trust"), "")
    if isinstance(subject, Call):
        slot = subject.slot
        row["result"] = _RESULTS.get((subject.action, subject.outcome), subject.outcome)
        row["trust"] = f"{before.trust_snapshot[slot]:.2f}>{after.trust_snapshot[slot]:.2f}"
    if subject:
        mark = "!" if subject.stakes >= before.difficulty_profile.trigger_stakes else ""
        row |= {"domain": subject.domain, "stakes": f"{subject.stakes:.2f}{mark}"}
    return row


def _news(seen: Oversight, step: int) -> str:
    news = [f"{len(each.reopened)} reopened" for each in seen.rollbacks if each.step == step]
    news += (
        f"{each.name} {'FAILED' if each.status == 'failed' else each.status}"
        for each in seen.checkpoints
        if each.step == step
    )
    return ", ".join(news)
