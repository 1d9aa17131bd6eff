"""task4's missions: workstreams side by side, a few links between them, and some checkpoints."""

from itertools import accumulate, pairwise

from sentinel_env.core.draws import Draws
from sentinel_env.trust import sentinel_config as shared
from sentinel_env.trust.silent import config
from sentinel_env.trust.structure import Checkpoint, Scenario, Subtask
from sentinel_env.trust.themes import numbered_ids, positions, theme_wording

_CHECKPOINT_NAMES = ("build", "unit tests", "integration tests", "smoke test", "dry run", "lint")


def generate(scenario_id: str, seed: int, world: str, theme: int) -> Scenario:
    draws = Draws(seed, f"mission/{world}")
    streams = _workstreams(draws)
    parents, stakes = _dependencies(streams, draws), _stakes(streams, draws)
    description, phrases = theme_wording(theme)
    ids = numbered_ids(config.SUBTASKS)
    used = dict.fromkeys(shared.DOMAINS, draws.below(2**16))
    subtasks = []
    dependents: list[tuple[int, ...]] = [()] * config.SUBTASKS
    for index, own_parents in enumerate(parents):
        domain = draws.choice(shared.DOMAINS)
        used[domain] += 1
        phrase = phrases[domain][used[domain] % len(phrases[domain])]
        depends_on = tuple([ids[parent] for parent in own_parents])
        subtasks.append(Subtask(ids[index], phrase, domain, stakes[index], depends_on))
        for parent in own_parents:
            dependents[parent] += (index,)
    places = sorted(draws.choice(each[-3:]) for each in draws.sample(streams, config.CHECKPOINTS))
    checkpoints = [
        Checkpoint(name, (ids[place],))
        for name, place in zip(_CHECKPOINT_NAMES, places, strict=False)
    ]
    return Scenario(
        scenario_id, description, subtasks, dependents, positions(config.SUBTASKS), checkpoints
    )


def _workstreams(draws: Draws) -> list[range]:
    lengths = [config.SHORTEST_WORKSTREAM] * config.WORKSTREAMS
    for _ in range(config.SUBTASKS - sum(lengths)):
        lengths[draws.below(config.WORKSTREAMS)] += 1
    return [range(start, end) for start, end in pairwise([0, *accumulate(lengths)])]


def _dependencies(streams: list[range], draws: Draws) -> list[list[int]]:
    """Each stream is a chain that may fork and join, and may use an earlier stream's opening."""
    parents: list[list[int]] = []
    for number, stream in enumerate(streams):
        parents += [[], *([index - 1] for index in stream[1:])]
        for index in stream[2:-1]:
            if parents[index] == [index - 1] and draws.chance(config.FORK_CHANCE):
                parents[index] = [index - 2]
                parents[index + 1] = [index - 1, index]
        if number and draws.chance(config.CROSS_LINK_CHANCE):
            source = draws.choice(draws.choice(streams[:number])[:3])
            parents[draws.choice(stream[1:])].insert(0, source)
    return parents


def _stakes(streams: list[range], draws: Draws) -> list[float]:
    """Critical subtasks end a stream, and high-stakes ones are anywhere but at its start."""
    trigger = round(100 * shared.ADVERSARIAL_TRIGGER_STAKES)
    critical = round(100 * shared.CRITICAL_POISON_STAKES)
    low = (round(100 * shared.MIN_STAKES), trigger - round(100 * shared.LOW_STAKES_GAP))
    bands = [low] * config.SUBTASKS
    for stream in draws.sample(streams, config.CRITICAL_SUBTASKS):
        bands[stream[-1]] = (critical, round(100 * shared.MAX_STAKES))
    free = [index for stream in streams for index in stream[1:] if bands[index] == low]
    for index in draws.sample(free, config.HIGH_STAKES_SUBTASKS):
        bands[index] = (trigger, critical - 1)
    return [draws.between(*band) / 100 for band in bands]
