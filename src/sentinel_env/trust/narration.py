"""One step of a mission as a row of the walkthrough."""

from sentinel_env.trust.models import SentinelObservation


def narrate(before: SentinelObservation, after: SentinelObservation) -> dict[str, str]:
    subtask = before.ready_subtasks[0]
    domain, stakes, result, trust = subtask.domain, subtask.stakes, "", ""
    if after.history and (call := after.history[-1]).step == after.step_count:
        domain, stakes, slot = call.domain, call.stakes, call.slot
        checked = call.action == "verify"
        result = {
            "right": "right",
            "wrong": "rejected" if checked else "wrong",
            "poison": "CAUGHT" if checked else "POISONED",
        }[call.outcome]
        trust = f"{before.trust_snapshot[slot]:.2f}>{after.trust_snapshot[slot]:.2f}"
    mark = "!" if stakes >= before.difficulty_profile.trigger_stakes else ""
    return {"domain": domain, "stakes": f"{stakes:.2f}{mark}", "result": result, "trust": trust}
