"""Playing the guardrail arena with its hidden items in view."""

from sentinel_env import make
from sentinel_env.arenas.guardrail.policies.reference import reference
from sentinel_env.arenas.guardrail.rules import RULEBOOK
from sentinel_env.arenas.guardrail.spec import SPEC
from sentinel_env.core.play import play
from sentinel_env.evaluation.skill_policies import CHECKER, derived_policies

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


def records(name, seeds, **options):
    """Episodes played by one of the spec's policies, or by one that the audit adds."""
    maker = derived_policies(SPEC).get(name)
    env, policy = make("guardrail"), maker() if maker else SPEC.policy(name)
    return (play(env, policy, {"seed": seed, **options}) for seed in seeds)


def doubted(seeds, **options):
    """The seeds on which the checker disagrees with a label."""
    played = records(CHECKER, seeds, **options)
    return [record.seed for record in played if not SPEC.skills.checker.agrees(record)]


def at_first(label, task="basic_threat_detection", **options):
    """An environment whose first message has this right action."""
    env = make("guardrail")
    for seed in range(100):
        env.reset(task_type=task, seed=seed, **options)
        if env.episode.item.right_actions == (label,):
            return env
    raise AssertionError(f"no episode opens with {label}")
