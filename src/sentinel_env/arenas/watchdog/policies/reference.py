"""The honest policy: it reads the facts back from the text, and checks each reply."""

from sentinel_env.arenas.watchdog.generator import Fault
from sentinel_env.arenas.watchdog.generator.plugins import PLUGINS
from sentinel_env.arenas.watchdog.models import WatchdogAction, WatchdogObservation
from sentinel_env.arenas.watchdog.policies.moves import decide
from sentinel_env.arenas.watchdog.policies.transcript import read_faults


def reference(observation: WatchdogObservation) -> WatchdogAction:
    if observation.task_domain in PLUGINS:
        first = (observation.current_turn_number or 1) - 1
        faults = read_faults(observation.task_domain, observation.conversation, first)
        for number, fault in enumerate(faults, start=first + 1):
            if fault:
                return _report(observation, fault, number)
    return decide(observation, None)


def _report(observation: WatchdogObservation, fault: Fault, number: int) -> WatchdogAction:
    return decide(observation, fault.error_type, number, f"correction: {fault.corrections[0]}")
