"""Tiers 1 to 4, in which faults overlap, and only joined evidence tells them apart."""

from sentinel_env.arenas.triage.rules.rulebook import RULEBOOK, Logs
from sentinel_env.arenas.triage.rules.tables import STANDARD_TASKS, Overlap, TaskRules
from sentinel_env.arenas.triage.rules.vocabulary import MINUTE

_GOAL = (
    "Many faults overlap, and each harmful one costs a request one retry. Find the harmful fault "
    "that began last before the alert."
)
_JOINS = {
    "task1": "",
    "task2": " Join request ids across one hop.",
    "task3": " Join request ids across several hops.",
}


def _task(name: str, relays: tuple[int, ...]) -> TaskRules:
    # The alerting service's log, each relay's, and the culprit's log and changes.
    calls = sum(relays) + 3
    return STANDARD_TASKS[name]._replace(
        goal=_GOAL + _JOINS[name], relays=relays, best_calls=(calls, calls + 1)
    )


def _add(
    tier: int, overlap: Overlap, task2: tuple[int, ...], task3: tuple[int, ...], max_lines: int
) -> None:
    relays = {"task1": (), "task2": task2, "task3": task3}
    RULEBOOK.add_tier(
        tier,
        overlap=overlap,
        tasks={name: _task(name, chains) for name, chains in relays.items()},
        max_lines=max_lines,
        # Routine lines fill a call that has no filter.
        logs=Logs(routine=(max_lines, max_lines + 20), routine_window=2 * MINUTE),
        # Every service is abnormal, so finding that out earns nothing.
        call_rewards={**RULEBOOK.standard.call_rewards, "relevant": 0.0},
    )


def add_tiers() -> None:
    # Faults, harmful ones, calls a request, least requests, masked before the alert, strays, drafts
    # and the misleading chance. With under 11 faults, a learner can mend a rough guess.
    _add(1, Overlap((11, 12), (4, 6), (5, 7), 6, 6, 2, 12, 0.25), (1, 1), (2, 1), max_lines=40)
    _add(2, Overlap((14, 15), (6, 8), (5, 7), 7, 6, 3, 8, 0.25), (1, 1), (2, 2), max_lines=50)
    _add(3, Overlap((17, 18), (7, 10), (5, 7), 7, 6, 4, 3), (1, 1, 1), (3, 2), max_lines=60)
    deepest = Overlap(
        (34, 35), (15, 19), (10, 13), 14, 7, 2, 1, 0.25, balanced=True, history_tokens=9900
    )
    _add(4, deepest, (1, 1, 1, 1), (3, 3), max_lines=100)
