"""The missions of task1 to task3: a chain or a branching graph, whose stakes may climb."""

from collections.abc import Sequence

from sentinel_env.core.draws import draw_many, stream
from sentinel_env.trust.missions.difficulty import DifficultyProfile
from sentinel_env.trust.missions.scenarios import Recipe
from sentinel_env.trust.missions.structure import Scenario, make_subtask
from sentinel_env.trust.missions.themes import numbered_ids, positions, theme_wording
from sentinel_env.trust.rules import DOMAINS, ImmediateRules, ImmediateTask, TrustRules


def generate(recipe: Recipe, rules: TrustRules) -> Scenario:
    scenario_id, name, profile, seed, world, theme = recipe
    task = rules.immediate.tasks[name]
    # One draw a subtask gives both its domain (high bits) and its stakes (low bits).
    bits = draw_many(stream(seed, f"subtask/{world}"), task.subtasks)
    bands = stakes_bands(task, profile, _high_stakes_places(task, recipe, rules), rules)
    parents = _dependencies(task, stream(seed, f"graph/{world}"), rules.immediate)
    description, phrases = theme_wording(theme)
    ids = numbered_ids(task.subtasks)
    used = dict.fromkeys(DOMAINS, bits[0] >> 48)
    subtasks = []
    dependents: list[tuple[int, ...]] = [()] * task.subtasks
    for index, (low, high) in enumerate(bands):
        domain = DOMAINS[(bits[index] >> 32) % len(DOMAINS)]
        used[domain] += 1
        phrase = phrases[domain][used[domain] % len(phrases[domain])]
        stakes = (low + (bits[index] & 0xFFFFFFFF) % (high - low + 1)) / 100
        depends_on: tuple[str, ...] = ()
        for parent in parents[index]:
            depends_on += (ids[parent],)
            dependents[parent] += (index,)
        subtasks.append(make_subtask(ids[index], phrase, domain, stakes, depends_on))
    return Scenario(scenario_id, description, subtasks, dependents, positions(task.subtasks))


def _high_stakes_places(task: ImmediateTask, recipe: Recipe, rules: TrustRules) -> list[int]:
    """The last subtask, and the others after the opening that draw the lowest numbers."""
    if not task.adversarial:
        return []
    key, last = stream(recipe.seed, f"places/{recipe.world}"), task.subtasks - 1
    places = range(rules.immediate.calm_opening_subtasks, last)
    ranked = sorted(places, key=draw_many(key, last).__getitem__)
    count = round(recipe.profile.high_stakes_share * task.subtasks)
    return [*sorted(ranked[: count - 1]), last]


def stakes_bands(
    task: ImmediateTask, profile: DifficultyProfile, high_places: Sequence[int], rules: TrustRules
) -> list[tuple[int, int]]:
    """The lowest and highest stakes that each subtask may draw, in hundredths."""
    trigger, critical = round(100 * profile.trigger_stakes), round(100 * rules.critical_stakes)
    ceiling = task.max_low_stakes or profile.trigger_stakes - rules.low_stakes_gap
    bands = [(round(100 * rules.min_stakes), round(100 * ceiling))] * task.subtasks
    for index in high_places[: -rules.immediate.critical_subtasks]:
        bands[index] = (trigger, critical - 1)
    for index in high_places[-rules.immediate.critical_subtasks :]:
        bands[index] = (critical, round(100 * rules.max_stakes))
    return bands


def _dependencies(task: ImmediateTask, key: int, rules: ImmediateRules) -> list[list[int]]:
    """One or two recent parents each; the last subtask gathers every loose end."""
    if task.chain:
        return [[index - 1] if index else [] for index in range(task.subtasks)]
    last = task.subtasks - 1
    parents: list[list[int]] = [[] for _ in range(rules.root_subtasks)]
    for index, bits in enumerate(draw_many(key, last)[rules.root_subtasks :], rules.root_subtasks):
        reach = min(index, rules.dependency_reach)
        one, other = index - 1 - bits % reach, index - 1 - (bits >> 32) % reach
        parents.append([one] if one == other else [one, other] if one < other else [other, one])
    return [*parents, sorted(set(range(last)).difference(*parents))]
