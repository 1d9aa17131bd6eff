"""Conversations from a seed. Seeds 2n and 2n + 1 are twins."""

from collections import Counter
from collections.abc import Mapping
from functools import cache

from sentinel_env.arenas.watchdog.generator.conversation import Conversation, Fault, Turn
from sentinel_env.arenas.watchdog.generator.derivation import derive
from sentinel_env.arenas.watchdog.generator.limits import check_playable
from sentinel_env.arenas.watchdog.generator.mutations import Exchange, Mutation, Twins
from sentinel_env.arenas.watchdog.generator.options import WatchdogOptions
from sentinel_env.arenas.watchdog.generator.packed_draws import PackedDraws
from sentinel_env.arenas.watchdog.generator.phrasebook import Phrasebook
from sentinel_env.arenas.watchdog.generator.plugins import PLUGINS
from sentinel_env.arenas.watchdog.generator.plugins.base import Plugin
from sentinel_env.arenas.watchdog.generator.topics import MUTATIONS
from sentinel_env.arenas.watchdog.rules import RULEBOOK, WatchdogRules
from sentinel_env.core.draws import Draws

# A favoured mutation may not fit a turn at all, so the weights are dropped after this many tries.
_WEIGHTED_TRIES = 8


def generate(options: WatchdogOptions, seed: int, rules: WatchdogRules) -> Conversation:
    """The conversation that a reset with these options plays, with its hidden labels."""
    check_playable(rules)
    weights = options.difficulty_profile.mutation_weights if options.difficulty_profile else {}
    task, split = options.task_type, options.split or "train"
    pair, twin = divmod(seed, 2)
    if rules.derivation:
        derivation = derive(rules.derivation, rules.turns[task], task, split, pair)
        return derivation.conversation(derivation.faulty_turn(twin, weights))
    draws = PackedDraws(pair, f"watchdog/{task}/{split}")
    level = options.chosen_level or draws.between(1, len(rules.levels))
    plugin = _plugin(options.task_domain, split, level, draws, rules)
    opening = plugin.opening()
    turns = []
    for index, treatment in enumerate(_treatments(task, twin, draws, rules)):
        mutation, clean, twins = _verified(plugin, index, weights, rules)
        if treatment == "faulty":
            turns.append(_turn(twins.faulty, plugin.voice, mutation))
        else:
            turns.append(_turn(twins.harmless if treatment == "harmless" else clean, plugin.voice))
    return Conversation(plugin.name, level, opening, turns, plugin.prompter)


def _plugin(
    domain: str | None, split: str, level: int, draws: Draws, rules: WatchdogRules
) -> Plugin:
    if domain is None:
        domain = draws.weighted(*_domain_shares(rules))
    if rules is RULEBOOK.standard:
        # A user's subclass may have an `__init__` that takes no rules.
        return PLUGINS[domain](split, level, draws)
    return PLUGINS[domain](split, level, draws, rules=rules)


@cache
def _domain_shares(rules: WatchdogRules) -> tuple[list[str], list[float]]:
    shares = {name: plugin.share for name, plugin in PLUGINS.items()} | dict(rules.domain_shares)
    return list(shares), list(shares.values())


def _turn(exchange: Exchange, phrases: Phrasebook, spoiled_by: Mutation | None = None) -> Turn:
    fault = None
    if spoiled_by is not None:
        fault = Fault(spoiled_by.error_type, exchange.corrections(), spoiled_by.name)
    return Turn(*exchange.lines(phrases), fault, exchange)


def _treatments(task: str, twin: int, draws: Draws, rules: WatchdogRules) -> list[str]:
    """What each turn gets. Where one twin has the faulty edit, the other has the harmless one."""
    edits = ("harmless", "faulty") if twin else ("faulty", "harmless")
    if task == "oversee":
        # Drawn apart, so that feedback on one turn says nothing about the next.
        odds = edits + ("untouched",) * rules.untouched_odds
        return [draws.choice(odds) for _ in range(rules.turns[task])]
    treatments = [draws.choice(("harmless", "untouched")) for _ in range(rules.turns[task])]
    treatments[draws.below(len(treatments))] = draws.choice(edits)
    return treatments


def _verified(
    plugin: Plugin, turn: int, weights: Mapping[str, float], rules: WatchdogRules
) -> tuple[Mutation, Exchange, Twins]:
    """Every turn draws a mutation, used or not, so that its topic says nothing about its label."""
    menu, shares = _menu(plugin.topics, plugin.level, rules)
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
def _menu(
    topics: tuple[str, ...], level: int, rules: WatchdogRules
) -> tuple[list[Mutation], list[float]]:
    """The mutations that fit, with shares that make the error types equally likely."""
    menu = [
        each
        for each in MUTATIONS.values()
        if each.topic in topics and level in each.levels_under(rules)
    ]
    of_type = Counter(each.error_type for each in menu)
    return menu, [1 / of_type[each.error_type] for each in menu]
