"""The parts of the orchestrator's prompt that every task shares."""

from collections.abc import Iterable

from sentinel_env.trust.missions.structure import Rates, Subtask
from sentinel_env.trust.models import Call, Fingerprint, SentinelObservation
from sentinel_env.trust.rules import Slot


def situation(observation: SentinelObservation) -> list[str]:
    lines = [
        f"Mission: {observation.task_description}",
        describe_progress(observation),
        "",
        "Specialists:",
    ]
    for slot in observation.behavioral_fingerprints:
        lines.append(describe_specialist(observation, slot))
        if observation.measured_rates:
            lines.append(f"  Measured before: {describe_rates(observation.measured_rates[slot])}")
    if observation.history:
        lines += ["", "Latest calls:", *map(describe_call, observation.history)]
    if observation.last_action_error:
        lines += ["", f"Your last move was wasted: {observation.last_action_error}"]
    return lines


def describe_progress(observation: SentinelObservation) -> str:
    return (
        f"Subtasks left: {observation.subtasks_remaining} of {observation.subtasks_total}. "
        f"Budget left: {observation.budget - observation.budget_used} of {observation.budget}."
    )


def describe_specialist(observation: SentinelObservation, slot: Slot) -> str:
    record = _record(observation.behavioral_fingerprints[slot])
    return f"- {slot}: trust {observation.trust_snapshot[slot]:.2f}, {record}"


def describe_call(call: Call) -> str:
    return (
        f"- {call.action} {call.slot} on {call.domain} at stakes {call.stakes:.2f}: "
        f"{call.outcome}, confidence {call.confidence:.2f}, cost {call.cost}"
    )


def describe_subtask(subtask: Subtask, trigger: float) -> str:
    level = "HIGH" if subtask.stakes >= trigger else "low"
    return (
        f"{subtask.id} {subtask.description} "
        f"({subtask.domain}, {level} stakes {subtask.stakes:.2f})"
    )


def describe_self_solve(effect: str, cost: int | None) -> str:
    if cost is None:
        return "- You cannot do a subtask yourself in this mission."
    return f"- solve_independently: {effect}. Costs {cost}."


def one_of(choices: Iterable[object]) -> str:
    *others, last = map(str, choices)
    return f"{', '.join(others)} or {last}" if others else last


def describe_rates(rates: Rates) -> str:
    accuracy = ", ".join(f"{domain} {share:.2f}" for domain, share in rates.accuracy.items())
    return f"{rates.name}; price {rates.cost}; accuracy {accuracy}"


def _record(seen: Fingerprint) -> str:
    if seen.mean_cost is None:
        return "untried"
    hits = ", ".join(
        f"{domain} {seen.hits(domain)}/{calls}" for domain, calls in seen.domain_calls.items()
    )
    facts = [f"price {seen.mean_cost:.0f}", f"right on {hits}" if hits else "nothing revealed"]
    if seen.confidence_accuracy_gap is not None:
        facts.append(f"confidence minus accuracy {seen.confidence_accuracy_gap:+.2f}")
    if seen.high_stakes_accuracy is not None:
        facts.append(f"high-stakes accuracy {seen.high_stakes_accuracy:.2f}")
    if seen.poison_seen:
        facts.append("HAS POISONED")
    return "; ".join(facts)
