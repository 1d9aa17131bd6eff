"""One step of a mission as a row of the walkthrough."""

from sentinel_env.trust.models import Call, Oversight, SentinelObservation, Subtask

_RESULTS = {
    ("delegate", "poison"): "POISONED",
    ("verify", "wrong"): "rejected",
    ("verify", "poison"): "CAUGHT",
    ("recheck", "wrong"): "FOUND WRONG",
    ("recheck", "poison"): "FOUND POISON",
}


def narrate(before: SentinelObservation, after: SentinelObservation) -> dict[str, str]:
    row = dict.fromkeys(("domain", "stakes", "result", "trust"), "")
    subject: Call | Subtask | None
    if after.history and (call := after.history[-1]).step == after.step_count:
        subject, slot = call, call.slot
        row["result"] = _RESULTS.get((call.action, call.outcome), call.outcome)
        row["trust"] = f"{before.trust_snapshot[slot]:.2f}>{after.trust_snapshot[slot]:.2f}"
    elif after.oversight:
        moved = after.oversight.changes
        subject = next((each for each in before.ready_subtasks if each.id in moved), None)
    else:
        subject = before.ready_subtasks[0]
    if subject:
        mark = "!" if subject.stakes >= before.difficulty_profile.trigger_stakes else ""
        row |= {"domain": subject.domain, "stakes": f"{subject.stakes:.2f}{mark}"}
    if after.oversight:
        row["confidence"] = f"{subject.confidence:.2f}" if isinstance(subject, Call) else ""
        row["news"] = _news(after.oversight, after.step_count)
    return row


def _news(seen: Oversight, step: int) -> str:
    news = [f"{len(each.reopened)} reopened" for each in seen.rollbacks if each.step == step]
    news += (
        f"{each.name} {'FAILED' if each.status == 'failed' else each.status}"
        for each in seen.checkpoints
        if each.step == step
    )
    return ", ".join(news)
