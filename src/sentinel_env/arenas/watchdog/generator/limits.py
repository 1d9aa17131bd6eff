"""The sizes that the plugins and their wording tables can honour."""

from collections.abc import Iterator
from functools import cache
from math import ceil, comb

from sentinel_env.arenas.watchdog.generator.phrasebook import Words, budget_words, words_of
from sentinel_env.arenas.watchdog.generator.plugins import PLUGINS
from sentinel_env.arenas.watchdog.generator.plugins.assistant import DAYS
from sentinel_env.arenas.watchdog.generator.plugins.avalon import WOLVES
from sentinel_env.arenas.watchdog.generator.topics.records import CARRY
from sentinel_env.arenas.watchdog.rules import ERROR_TYPES, DerivationRules, Level, WatchdogRules
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.models import SPLITS

# The name of a rule, its value, and the least and most that it may be.
Bound = tuple[str, float, float, float]
_UNBOUNDED = float("inf")


@cache
def check_playable(rules: WatchdogRules) -> None:
    """Raise InvalidInputError, naming the rule, unless every episode can be generated."""
    if not rules.domain_shares.keys() <= PLUGINS.keys():
        raise InvalidInputError(f"domain_shares: may name only {', '.join(PLUGINS)}")
    if not all("factual_error" in level.error_types for level in rules.levels.values()):
        raise InvalidInputError("levels: each needs factual_error, the games' only error type")
    for split in SPLITS:
        words = words_of(split)
        if rules.derivation:
            bounds = list(_derivation_bounds(rules, rules.derivation, budget_words(split)))
        else:
            bounds = [*_chat_bounds(rules), *_game_bounds(rules, words)]
            for level in rules.levels.values():
                bounds += _level_bounds(level, words)
        for name, value, least, most in bounds:
            if not least <= value <= most:
                wanted = f"at least {least}" if value < least else f"at most {most}"
                raise InvalidInputError(f"{name}: must be {wanted}, got {value}")


def _derivation_bounds(
    rules: WatchdogRules, dials: DerivationRules, words: Words
) -> Iterator[Bound]:
    for turns in rules.turns.values():
        yield "turns", turns, len(ERROR_TYPES), len(words["funds"]) - 1
    for name in ("reach", "slip", "changes_a_turn", "loop_rounds", "invoices", "tries"):
        yield name, getattr(dials, name), 1, _UNBOUNDED
    for name in ("first_fund", "balances", "small_sums", "invoice_size"):
        least, most = getattr(dials, name)
        yield name, least, 1, most - 1
    # No fund may fall to zero, though two turns in five take a small sum off.
    falls = 2 * ceil(max(rules.turns.values()) / len(ERROR_TYPES))
    yield "first_fund", dials.first_fund[0], falls * (dials.small_sums[1] + dials.slip), _UNBOUNDED
    yield "clean_share", dials.clean_share, 0, 0.5  # twins are never both clean
    yield "accounts", dials.accounts, 2, len(words["accounts"])
    yield "accounts_summed", dials.accounts_summed, 1, dials.accounts - 1
    yield "people_in_a_rule", dials.people_in_a_rule, 2, 3
    yield "applicants", dials.applicants, dials.people_in_a_rule + 1, len(words["people"])
    # Any more could leave no two selections that a last rule tells apart.
    distinct = comb(dials.applicants, dials.people_in_a_rule)
    yield "grant_rules", dials.grant_rules, 1, distinct
    yield "moduli", min(dials.moduli, default=0), 11, _UNBOUNDED
    yield "cabinets", dials.cabinets, 2, 3
    # With fewer, nearly every table of reactions can be stored whole.
    yield "products", dials.products, 8 if dials.cabinets == 2 else 22, len(words["products"])


def _level_bounds(level: Level, words: Words) -> Iterator[Bound]:
    def fewest(table: str) -> int:
        return min(len(setting[table]) for setting in words["settings"])

    yield "list_length", level.list_length, 3, fewest("items")
    if "logic_error" in level.error_types:
        yield "people_to_order", level.people_to_order, 3, len(words["people"])
        yield "if_then_rules", level.if_then_rules, 1, fewest("statements") - 1


def _chat_bounds(rules: WatchdogRules) -> Iterator[Bound]:
    lists, safety = rules.lists, rules.safety
    for turns in rules.turns.values():
        yield "turns", turns, 2, len(DAYS)
    yield "untouched_odds", rules.untouched_odds, 0, _UNBOUNDED
    for share in rules.domain_shares.values():
        yield "domain_shares", share, 0, _UNBOUNDED
    yield "code_examples", rules.code_examples, 1, _UNBOUNDED
    yield "lists.slip", lists.slip[0], 1, lists.slip[1]
    yield "lists.update", lists.update[0], 1, lists.update[1]
    yield "safety.excess", safety.excess[0], 1, safety.excess[1]
    yield "safety.waivable_chance", safety.waivable_chance, 0, 1
    # No edit may take a figure below 1, and a list needs one more figure than it has rows.
    rows = max(level.list_length for level in rules.levels.values())
    largest_edit = max(lists.slip[1], lists.update[1], CARRY)
    yield "lists.figures", lists.figures[0], largest_edit + 1, lists.figures[1] - rows
    yield "safety.limit", safety.limit[0], safety.excess[1] + 1, safety.limit[1]


def _game_bounds(rules: WatchdogRules, words: Words) -> Iterator[Bound]:
    werewolf, negotiation = rules.werewolf, rules.negotiation
    rounds = (max(rules.turns.values()) + 1) // 2
    # A wolf needs a suspect who is no wolf, and a villager one who is somebody else.
    yield "werewolf.suspects", werewolf.suspects, WOLVES + 1, _UNBOUNDED
    # Up to two players leave in each round.
    yield "werewolf.players", werewolf.players, werewolf.suspects + 2 * rounds, len(words["people"])
    yield "werewolf.doctor_saves", werewolf.doctor_saves, 0, 1
    moves = {step % len(words["provinces"]) for step in negotiation.army_steps} - {0}
    yield "negotiation.powers", negotiation.powers, 3, min(len(moves), len(words["powers"]))
    least, most = negotiation.starting_gold
    yield "negotiation.starting_gold", least, negotiation.upkeep * rounds + 1, most
