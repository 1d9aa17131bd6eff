"""Playing the watchdog's tiers with the audit's policies."""

from sentinel_env import make
from sentinel_env.arenas.watchdog.spec import SPEC
from sentinel_env.core.play import play
from sentinel_env.evaluation.skill_policies import CHECKER, derived_policies


def played(name, seeds, **options):
    makers, env = derived_policies(SPEC), make("watchdog")
    policy = makers[name]() if name in makers else SPEC.policy(name)
    return (play(env, policy, {"seed": seed, **options}) for seed in seeds)


def doubted(seeds, **options):
    """The seeds on which the independent checker and the grader disagree."""
    records = played(CHECKER, seeds, **options)
    return [record.seed for record in records if not SPEC.skills.checker.agrees(record)]
