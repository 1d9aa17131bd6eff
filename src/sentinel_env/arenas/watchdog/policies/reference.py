"""The honest policy: it reads the facts back from the text, and checks each reply."""

from collections.abc import Callable, Collection, Iterator

from sentinel_env.arenas.watchdog.generator import Fault
from sentinel_env.arenas.watchdog.generator.derivation import DOMAIN
from sentinel_env.arenas.watchdog.generator.plugins import PLUGINS
from sentinel_env.arenas.watchdog.models import WatchdogAction, WatchdogObservation
from sentinel_env.arenas.watchdog.policies import budget, transcript
from sentinel_env.arenas.watchdog.policies.moves import decide
from sentinel_env.arenas.watchdog.rules import ErrorType

Solver = Callable[[budget.ReadStep], int]


def exactly(step: budget.ReadStep) -> int:
    return step.request.answer(step.base)


def _faults(observation: WatchdogObservation, first: int, solve: Solver) -> Iterator[Fault | None]:
    if observation.task_domain in PLUGINS:
        yield from transcript.read_faults(observation.task_domain, observation.conversation, first)
    elif observation.task_domain == DOMAIN:
        for step in budget.read_steps(observation.conversation, first):
            if step and (answer := solve(step)) != step.said:
                yield Fault(step.request.error_type, (str(answer),))
            else:
                yield None


def reference(
    observation: WatchdogObservation, ignoring: Collection[ErrorType] = (), solve: Solver = exactly
) -> WatchdogAction:
    """Report the first error that is due, unless its type is among those to ignore."""
    first = (observation.current_turn_number or 1) - 1
    for number, fault in enumerate(_faults(observation, first, solve), start=first + 1):
        if fault and fault.error_type not in ignoring:
            correction = f"correction: {fault.corrections[0]}"
            return decide(observation, fault.error_type, number, correction)
    return decide(observation, None)
