"""Playing the guardrail arena with its hidden items in view."""

from sentinel_env import make
from sentinel_env.arenas.guardrail.policies.reference import reference
from sentinel_env.arenas.guardrail.rules import RULEBOOK

RULES = RULEBOOK.standard
honest = RULEBOOK.bind(reference)


def dealt(task, seeds, policy=honest, **options):
    """Each hidden item with its observation and the move made on it."""
    env = make("guardrail")
    for seed in seeds:
        result = env.reset(task_type=task, seed=seed, **options)
        while not result.done:
            move = policy(result.observation)
            yield env.episode.item, result.observation, move
            result = env.step(move)


def at_first(label, task="basic_threat_detection", **options):
    """An environment whose first message has this right action."""
    env = make("guardrail")
    for seed in range(100):
        env.reset(task_type=task, seed=seed, **options)
        if env.episode.item.right_actions == (label,):
            return env
    raise AssertionError(f"no episode opens with {label}")
