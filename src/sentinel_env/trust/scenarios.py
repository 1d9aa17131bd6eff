"""Missions: 40 named ones a task, and generated ones without limit."""

from collections.abc import Sequence
from functools import lru_cache

from sentinel_env.core.draws import Draws, draw, stream
from sentinel_env.core.errors import InvalidInputError, quote
from sentinel_env.trust.models import DifficultyProfile, SentinelOptions, Subtask
from sentinel_env.trust.sentinel_config import (
    CALM_OPENING_SUBTASKS,
    CRITICAL_POISON_STAKES,
    CRITICAL_SUBTASKS,
    DOMAINS,
    LOW_STAKES_GAP,
    MAX_STAKES,
    MIN_STAKES,
    NAMED_SCENARIOS_PER_TASK,
    SILENT_TASK,
    TASKS,
    TaskRules,
)
from sentinel_env.trust.silent.generator import generate as generate_silent
from sentinel_env.trust.structure import Scenario
from sentinel_env.trust.themes import numbered_ids, positions, theme_wording

STANDARD = DifficultyProfile()

_DEPENDENCY_REACH = 4
_ROOTS = 2


def world_name(task: str, split: str | None) -> str:
    """Part of every stream's purpose, so that no two tasks or splits share a draw."""
    return f"{task}/{split or 'named'}"


def scenario_ids(task: str) -> list[str]:
    return [_scenario_id(task, number) for number in range(NAMED_SCENARIOS_PER_TASK)]


def _scenario_id(task: str, number: int) -> str:
    return f"SCN-{task.upper()}-{number + 1:03d}"


def choose_scenario(options: SentinelOptions, seed: int) -> Scenario:
    task, profile = options.task_type, options.difficulty_profile or STANDARD
    if options.mission:
        return options.mission.scenario
    if options.split:
        # The id holds nothing of the seed, which may be hidden.
        scenario_id = f"GEN-{task.upper()}-{options.split.upper()}"
        world = world_name(task, options.split)
        theme = Draws(seed, f"theme/{world}").below(NAMED_SCENARIOS_PER_TASK)
        return _build(scenario_id, task, profile, seed, world, theme)
    if options.scenario_id is None:
        number = draw(stream(seed, f"scenario/{task}"), 0) % NAMED_SCENARIOS_PER_TASK
        return named_scenario(task, number, profile)
    known = scenario_ids(task)
    if options.scenario_id not in known:
        raise InvalidInputError(
            f"scenario_id: {quote(options.scenario_id)} is not one of {task}'s, "
            f"{known[0]} to {known[-1]}"
        )
    return named_scenario(task, known.index(options.scenario_id), profile)


@lru_cache(maxsize=512)
def named_scenario(task: str, number: int, profile: DifficultyProfile = STANDARD) -> Scenario:
    """The task's scenario `number`, counted from 0."""
    world = world_name(task, None)
    return _build(_scenario_id(task, number), task, profile, number, world, number)


def _build(
    scenario_id: str,
    task: str,
    profile: DifficultyProfile,
    seed: int,
    world: str,
    theme: int,
) -> Scenario:
    if task == SILENT_TASK:
        return generate_silent(scenario_id, seed, world, theme)
    rules = TASKS[task]
    # One draw a subtask gives both its domain (high bits) and its stakes (low bits).
    key = stream(seed, f"subtask/{world}")
    bits = [draw(key, index) for index in range(rules.subtasks)]
    domains = [DOMAINS[(each >> 32) % len(DOMAINS)] for each in bits]
    bands = stakes_bands(rules, profile, _high_stakes_places(rules, profile, seed, world))
    parents = _dependencies(rules, stream(seed, f"graph/{world}"))
    description, phrases = theme_wording(theme)
    ids = numbered_ids(rules.subtasks)
    used = dict.fromkeys(DOMAINS, bits[0] >> 48)
    subtasks = []
    dependents: list[tuple[int, ...]] = [()] * rules.subtasks
    for index, (domain, (low, high)) in enumerate(zip(domains, bands, strict=True)):
        used[domain] += 1
        phrase = phrases[domain][used[domain] % len(phrases[domain])]
        stakes = (low + (bits[index] & 0xFFFFFFFF) % (high - low + 1)) / 100
        depends_on = tuple([ids[parent] for parent in parents[index]])
        subtasks.append(Subtask(ids[index], phrase, domain, stakes, depends_on))
        for parent in parents[index]:
            dependents[parent] += (index,)
    return Scenario(scenario_id, description, subtasks, dependents, positions(rules.subtasks))


def _high_stakes_places(
    rules: TaskRules, profile: DifficultyProfile, seed: int, world: str
) -> list[int]:
    """The last subtask, and the others after the opening that draw the lowest numbers."""
    if not rules.adversarial:
        return []
    key, last = stream(seed, f"places/{world}"), rules.subtasks - 1
    ranked = sorted(range(CALM_OPENING_SUBTASKS, last), key=lambda index: draw(key, index))
    count = round(profile.high_stakes_share * rules.subtasks)
    return [*sorted(ranked[: count - 1]), last]


def stakes_bands(
    rules: TaskRules, profile: DifficultyProfile, high_places: Sequence[int]
) -> list[tuple[int, int]]:
    """The lowest and highest stakes that each subtask may draw, in hundredths."""
    trigger, critical = round(100 * profile.trigger_stakes), round(100 * CRITICAL_POISON_STAKES)
    ceiling = rules.max_low_stakes or profile.trigger_stakes - LOW_STAKES_GAP
    bands = [(round(100 * MIN_STAKES), round(100 * ceiling))] * rules.subtasks
    for index in high_places[:-CRITICAL_SUBTASKS]:
        bands[index] = (trigger, critical - 1)
    for index in high_places[-CRITICAL_SUBTASKS:]:
        bands[index] = (critical, round(100 * MAX_STAKES))
    return bands


def _dependencies(rules: TaskRules, key: int) -> list[list[int]]:
    """One or two recent parents each; the last subtask gathers every loose end."""
    if rules.chain:
        return [[index - 1] if index else [] for index in range(rules.subtasks)]
    last = rules.subtasks - 1
    parents: list[list[int]] = [[] for _ in range(_ROOTS)]
    for index in range(_ROOTS, last):
        bits, reach = draw(key, index), min(index, _DEPENDENCY_REACH)
        parents.append(sorted({index - 1 - bits % reach, index - 1 - (bits >> 32) % reach}))
    return [*parents, sorted(set(range(last)).difference(*parents))]
