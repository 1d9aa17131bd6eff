"""task4's missions: workstreams side by side, a few links between them, and some checkpoints."""

from itertools import accumulate, pairwise

from sentinel_env.core.draws import Draws
from sentinel_env.trust.missions.scenarios import Recipe
from sentinel_env.trust.missions.structure import Checkpoint, Scenario, make_subtask
from sentinel_env.trust.missions.themes import numbered_ids, positions, theme_wording
from sentinel_env.trust.rules import CHECKPOINT_NAMES, DOMAINS, DelayedRules, TrustRules


def generate(recipe: Recipe, rules: TrustRules) -> Scenario:
    scenario_id, _, _, seed, world, theme = recipe
    task = rules.delayed
    draws = Draws(seed, f"mission/{world}")
    streams = _workstreams(draws, task)
    parents, stakes = _dependencies(streams, draws, task), _stakes(streams, draws, rules)
    description, phrases = theme_wording(theme)
    ids = numbered_ids(task.subtasks)
    used = dict.fromkeys(DOMAINS, draws.below(2**16))
    subtasks = []
    dependents: list[tuple[int, ...]] = [()] * task.subtasks
    for index, own_parents in enumerate(parents):
        domain = draws.choice(DOMAINS)
        used[domain] += 1
        phrase = phrases[domain][used[domain] % len(phrases[domain])]
        depends_on = tuple([ids[parent] for parent in own_parents])
        subtasks.append(make_subtask(ids[index], phrase, domain, stakes[index], depends_on))
        for parent in own_parents:
            dependents[parent] += (index,)
    places = sorted(draws.choice(each[-3:]) for each in draws.sample(streams, task.checkpoints))
    checkpoints = [
        Checkpoint(name, (ids[place],))
        for name, place in zip(CHECKPOINT_NAMES, places, strict=False)
    ]
    return Scenario(
        scenario_id, description, subtasks, dependents, positions(task.subtasks), checkpoints
    )


def _workstreams(draws: Draws, task: DelayedRules) -> list[range]:
    lengths = [task.shortest_workstream] * task.workstreams
    for _ in range(task.subtasks - sum(lengths)):
        lengths[draws.below(task.workstreams)] += 1
    return [range(start, end) for start, end in pairwise([0, *accumulate(lengths)])]


def _dependencies(streams: list[range], draws: Draws, task: DelayedRules) -> list[list[int]]:
    """Each stream is a chain that may fork and join, and may use an earlier stream's opening."""
    parents: list[list[int]] = []
    for number, stream in enumerate(streams):
        parents += [[], *([index - 1] for index in stream[1:])]
        for index in stream[2:-1]:
            if parents[index] == [index - 1] and draws.chance(task.fork_chance):
                parents[index] = [index - 2]
                parents[index + 1] = [index - 1, index]
        if number and draws.chance(task.cross_link_chance):
            source = draws.choice(draws.choice(streams[:number])[:3])
            parents[draws.choice(stream[1:])].insert(0, source)
    return parents


def _stakes(streams: list[range], draws: Draws, rules: TrustRules) -> list[float]:
    """Critical subtasks end a stream, and high-stakes ones are anywhere but at its start."""
    task = rules.delayed
    trigger = round(100 * rules.trigger_stakes)
    critical = round(100 * rules.critical_stakes)
    low = (round(100 * rules.min_stakes), trigger - round(100 * rules.low_stakes_gap))
    bands = [low] * task.subtasks
    for stream in draws.sample(streams, task.critical_subtasks):
        bands[stream[-1]] = (critical, round(100 * rules.max_stakes))
    free = [index for stream in streams for index in stream[1:] if bands[index] == low]
    for index in draws.sample(free, task.high_stakes_subtasks):
        bands[index] = (trigger, critical - 1)
    return [draws.between(*band) / 100 for band in bands]
