"""Which mission an episode plays: a named one, or one of the generated ones without limit."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from sentinel_env.core.draws import Draws, draw, stream
from sentinel_env.core.errors import InvalidInputError, quote
from sentinel_env.trust.missions.difficulty import DifficultyProfile
from sentinel_env.trust.missions.structure import Scenario
from sentinel_env.trust.missions.themes import THEMES
from sentinel_env.trust.rules import RULEBOOK, TrustRules


class Recipe(NamedTuple):
    """All that a generator is told, apart from the rules."""

    scenario_id: str
    task: str
    profile: DifficultyProfile
    seed: int
    world: str
    theme: int


Generator = Callable[[Recipe, TrustRules], Scenario]


def world_name(task: str, split: str | None) -> str:
    """Part of every stream's purpose, so that no two tasks or splits share a draw."""
    return f"{task}/{split or 'named'}"


def scenario_ids(task: str, rules: TrustRules = RULEBOOK.standard) -> list[str]:
    """List a task's named scenarios.

    Args:
        task: The task's name.
        rules: They say how many there are.

    Returns:
        The ids, for the reset option `scenario_id`.

    Example:
        >>> scenario_ids("task3")[:2]
        ['SCN-TASK3-001', 'SCN-TASK3-002']
    """
    return [_scenario_id(task, number) for number in range(rules.named_scenarios)]


def _scenario_id(task: str, number: int) -> str:
    return f"SCN-{task.upper()}-{number + 1:03d}"


def scenario_number(task: str, scenario_id: str | None, seed: int, rules: TrustRules) -> int:
    """The number of the scenario that is named, or else of the one that the seed draws."""
    if scenario_id is None:
        return draw(stream(seed, f"scenario/{task}"), 0) % rules.named_scenarios
    known = scenario_ids(task, rules)
    if scenario_id not in known:
        raise InvalidInputError(
            f"scenario_id: {quote(scenario_id)} is not one of {task}'s, {known[0]} to {known[-1]}"
        )
    return known.index(scenario_id)


@lru_cache(maxsize=512)
def build_named(
    generate: Generator, task: str, number: int, profile: DifficultyProfile, rules: TrustRules
) -> Scenario:
    name, world = _scenario_id(task, number), world_name(task, None)
    return generate(Recipe(name, task, profile, number, world, number % THEMES), rules)


def split_recipe(task: str, split: str, seed: int, profile: DifficultyProfile) -> Recipe:
    """The id holds nothing of the seed, which may be hidden."""
    world = world_name(task, split)
    theme = Draws(seed, f"theme/{world}").below(THEMES)
    return Recipe(f"GEN-{task.upper()}-{split.upper()}", task, profile, seed, world, theme)
