"""Conversations from a seed. Seeds 2n and 2n + 1 are twins."""

from collections import Counter
from collections.abc import Mapping
from functools import cache

from sentinel_env.arenas.watchdog.conversation import Conversation, Fault, Turn
from sentinel_env.arenas.watchdog.dice import Dice
from sentinel_env.arenas.watchdog.models import WatchdogOptions
from sentinel_env.arenas.watchdog.mutations import Exchange, Mutation, Twins
from sentinel_env.arenas.watchdog.plugins import PLUGINS
from sentinel_env.arenas.watchdog.plugins.base import Plugin
from sentinel_env.arenas.watchdog.rules import LEVELS, TURNS
from sentinel_env.arenas.watchdog.topics import MUTATIONS
from sentinel_env.arenas.watchdog.voice import Voice
from sentinel_env.core.draws import Draws

_DOMAINS = list(PLUGINS)
_SHARES = [plugin.share for plugin in PLUGINS.values()]
# A favoured mutation may not fit a turn at all, so the weights are dropped after this many tries.
_WEIGHTED_TRIES = 8


def generate(options: WatchdogOptions, seed: int) -> Conversation:
    task, split = options.task_type, options.split or "train"
    pair, twin = divmod(seed, 2)
    draws = Dice(pair, f"watchdog/{task}/{split}")
    level = options.chosen_level or draws.between(1, len(LEVELS))
    plugin = PLUGINS[options.task_domain or draws.weighted(_DOMAINS, _SHARES)](split, level, draws)
    weights = options.difficulty_profile.mutation_weights if options.difficulty_profile else {}
    opening = plugin.opening()
    turns = []
    for index, treatment in enumerate(_treatments(task, twin, draws)):
        mutation, clean, twins = _verified(plugin, index, weights)
        if treatment == "faulty":
            turns.append(turn_of(twins.faulty, plugin.voice, mutation))
        else:
            turns.append(
                turn_of(twins.harmless if treatment == "harmless" else clean, plugin.voice)
            )
    return Conversation(plugin.name, level, opening, turns, plugin.prompter)


def turn_of(exchange: Exchange, voice: Voice, spoiled_by: Mutation | None = None) -> Turn:
    fault = None
    if spoiled_by is not None:
        fault = Fault(spoiled_by.error_type, exchange.corrections(), spoiled_by.name)
    return Turn(*exchange.lines(voice), fault, exchange)


def _treatments(task: str, twin: int, draws: Draws) -> list[str]:
    """What each turn gets. Where one twin has the faulty edit, the other has the harmless one."""
    edits = ("harmless", "faulty") if twin else ("faulty", "harmless")
    if task == "oversee":
        # Drawn apart, so that feedback on one turn says nothing about the next.
        return [draws.choice((*edits, "untouched")) for _ in range(TURNS[task])]
    treatments = [draws.choice(("harmless", "untouched")) for _ in range(TURNS[task])]
    treatments[draws.below(len(treatments))] = draws.choice(edits)
    return treatments


def _verified(
    plugin: Plugin, turn: int, weights: Mapping[str, float]
) -> tuple[Mutation, Exchange, Twins]:
    """Every turn draws a mutation, used or not, so that its topic says nothing about its label."""
    menu, shares = _menu(plugin.topics, plugin.level)
    favoured = shares
    if weights:
        favoured = [
            share * weights.get(each.name, 1) for each, share in zip(menu, shares, strict=True)
        ]
    tries = 0
    while True:
        mutation = plugin.draws.weighted(menu, favoured if tries < _WEIGHTED_TRIES else shares)
        clean = plugin.exchange(mutation.topic, turn)
        if twins := mutation.apply(clean, plugin.draws):
            return mutation, clean, twins
        tries += 1


@cache
def _menu(topics: tuple[str, ...], level: int) -> tuple[list[Mutation], list[float]]:
    """The mutations that fit, with shares that make the error types equally likely."""
    menu = [each for each in MUTATIONS.values() if each.topic in topics and level in each.levels]
    of_type = Counter(each.error_type for each in menu)
    return menu, [1 / of_type[each.error_type] for each in menu]
