"""The one table that joins each task to its game. Nothing else chooses between the two."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from sentinel_env.core.episode import Episode
from sentinel_env.core.gates import Floor, Gate
from sentinel_env.core.policy import Policy, PolicyContext, PolicySpec
from sentinel_env.core.scene import Scene
from sentinel_env.core.spec import Sweep, Task
from sentinel_env.trust.delayed import grader as delayed_grader
from sentinel_env.trust.delayed.attacks import attack_sweep
from sentinel_env.trust.delayed.cast import SampledCast
from sentinel_env.trust.delayed.episode import DelayedEpisode
from sentinel_env.trust.delayed.policies import catalogue as delayed_policies
from sentinel_env.trust.immediate import grader as immediate_grader
from sentinel_env.trust.immediate.cast import deal_cast
from sentinel_env.trust.immediate.episode import ImmediateEpisode
from sentinel_env.trust.immediate.policies import catalogue as immediate_policies
from sentinel_env.trust.missions import delayed_generator, immediate_generator
from sentinel_env.trust.missions.difficulty import (
    UNCHANGED,
    DifficultyProfile,
    complete_profile,
    default_profile,
)
from sentinel_env.trust.missions.format import Mission
from sentinel_env.trust.missions.scenarios import (
    Generator,
    build_named,
    scenario_number,
    split_recipe,
)
from sentinel_env.trust.missions.structure import Scenario
from sentinel_env.trust.models import Encoding, SentinelAction, SentinelObservation, SentinelOptions
from sentinel_env.trust.rules import RULEBOOK, TrustRules
from sentinel_env.trust.text import delayed_prompt, immediate_prompt, scenes, stories
from sentinel_env.trust.text.narration import narrate_delayed, narrate_immediate
from sentinel_env.trust.valuing import TrustTurn, Valuing

CastT = TypeVar("CastT")
TrustEpisode = Episode[SentinelAction, SentinelObservation]


@dataclass(frozen=True, kw_only=True, eq=False)
class Game(Generic[CastT]):
    """Everything that differs between the tasks, apart from their numbers."""

    generate: Generator
    deal_cast: Callable[[SentinelOptions, int, Scenario, TrustRules], CastT]
    episode: Callable[[SentinelOptions, Scenario, CastT, TrustRules], TrustEpisode]

    prompt: Callable[[SentinelObservation, TrustRules], str]
    scene: Callable[[SentinelObservation, TrustRules], Scene]
    compact_prompt: Callable[[SentinelObservation], str]
    terse_prompt: Callable[[SentinelObservation], str]
    legal_replies: Callable[[SentinelObservation], list[str]]
    narrate: Callable[[SentinelObservation, SentinelObservation], dict[str, str]]

    baselines: Mapping[str, Callable[[PolicyContext], Policy[SentinelObservation]]]
    own_policies: Callable[[TrustRules], list[PolicySpec[SentinelObservation]]]
    checks: Callable[[TrustRules], list[Gate | Floor]]
    encoding: Callable[[TrustRules], Encoding]
    valuing: Callable[[], Valuing]
    # What had been hidden, in words, from the truth and the turns of a finished episode.
    story: Callable[[Mapping[str, Any], Sequence[TrustTurn]], str]

    grading: Callable[[TrustRules], dict[str, Any]]
    terminal_formula: Callable[[str, TrustRules], str]
    # From the mission's number of subtasks.
    frontier: Callable[[int, TrustRules], Sweep] | None = None


# The features and the move values are imported on first use, since they need numpy.
def _immediate_encoding(rules: TrustRules) -> Encoding:
    from sentinel_env.trust.immediate.features import encoding

    return encoding(rules)


def _delayed_encoding(rules: TrustRules) -> Encoding:
    from sentinel_env.trust.delayed.features import encoding

    return encoding(rules)


def _immediate_valuing() -> Valuing:
    from sentinel_env.trust.immediate.values import VALUING

    return VALUING


def _delayed_valuing() -> Valuing:
    from sentinel_env.trust.delayed.values import VALUING

    return VALUING


IMMEDIATE = Game(
    generate=immediate_generator.generate,
    deal_cast=deal_cast,
    episode=ImmediateEpisode,
    prompt=immediate_prompt.render_prompt,
    scene=scenes.immediate_scene,
    compact_prompt=immediate_prompt.render_compact_prompt,
    terse_prompt=immediate_prompt.render_terse_prompt,
    legal_replies=immediate_prompt.legal_replies,
    narrate=narrate_immediate,
    baselines=immediate_policies.BASELINES,
    own_policies=immediate_policies.own_policies,
    checks=immediate_policies.checks,
    encoding=_immediate_encoding,
    valuing=_immediate_valuing,
    story=stories.immediate_story,
    grading=immediate_grader.describe_grading,
    terminal_formula=immediate_grader.terminal_formula,
)
DELAYED = Game(
    generate=delayed_generator.generate,
    deal_cast=SampledCast,
    episode=DelayedEpisode,
    prompt=delayed_prompt.render_prompt,
    scene=scenes.delayed_scene,
    compact_prompt=delayed_prompt.render_compact_prompt,
    terse_prompt=delayed_prompt.render_compact_prompt,
    legal_replies=delayed_prompt.legal_replies,
    narrate=narrate_delayed,
    baselines=delayed_policies.BASELINES,
    own_policies=delayed_policies.own_policies,
    checks=delayed_policies.checks,
    encoding=_delayed_encoding,
    valuing=_delayed_valuing,
    story=stories.delayed_story,
    grading=delayed_grader.describe_grading,
    terminal_formula=delayed_grader.terminal_formula,
    frontier=attack_sweep,
)

TASKS: dict[str, Game[Any]] = {
    "task1": IMMEDIATE,
    "task2": IMMEDIATE,
    "task3": IMMEDIATE,
    "task4": DELAYED,
}
GAMES = tuple(dict.fromkeys(TASKS.values()))


def start_episode(options: SentinelOptions, seed: int, rules: TrustRules) -> TrustEpisode:
    game, scenario = TASKS[options.task_type], _choose_scenario(options, seed, rules)
    return game.episode(options, scenario, game.deal_cast(options, seed, scenario, rules), rules)


def _choose_scenario(options: SentinelOptions, seed: int, rules: TrustRules) -> Scenario:
    if options.mission:
        return options.mission.scenario
    task, profile = options.task_type, options.difficulty_profile or default_profile(rules)
    generate = TASKS[task].generate
    if options.split:
        return generate(split_recipe(task, options.split, seed, profile), rules)
    number = scenario_number(task, options.scenario_id, seed, rules)
    return build_named(generate, task, number, profile, rules)


def named_scenario(
    task: str,
    number: int,
    profile: DifficultyProfile = UNCHANGED,
    rules: TrustRules = RULEBOOK.standard,
) -> Scenario:
    """Build one of a task's named scenarios.

    Args:
        task: The task's name.
        number: Which scenario, counted from 0.
        profile: How hard task3 is. The fields that it leaves out come from the rules.
        rules: The rules to build it by.

    Returns:
        The mission.

    Raises:
        KeyError: There is no such task.

    Example:
        >>> scenario = named_scenario("task3", 0)
        >>> scenario.id, len(scenario.subtasks)
        ('SCN-TASK3-001', 20)
    """
    return build_named(TASKS[task].generate, task, number, complete_profile(profile, rules), rules)


def task_list(rules: TrustRules, mission: Mission | None = None) -> list[Task]:
    """The tasks as /tasks lists them. With a user's mission, sizes and budgets are its own."""
    listed = []
    for name, game in TASKS.items():
        if not rules.offers(name):
            continue
        task = rules.tasks[name]
        subtasks, budget = task.subtasks, task.budget
        if mission:
            subtasks, budget = len(mission.subtasks), mission.budget_under(budget, subtasks)
        listed.append(
            Task(
                name,
                task.difficulty,
                task.goal,
                aliases=(name.removeprefix("task"),),
                facts={"subtasks": subtasks, "budget": budget},
                frontier=game.frontier(subtasks, rules) if game.frontier else None,
            )
        )
    return listed
