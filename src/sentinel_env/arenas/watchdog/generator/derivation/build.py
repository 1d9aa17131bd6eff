"""A whole derivation from a seed. Twins share every reply, and differ in where the error is."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from operator import ne
from typing import NamedTuple

from sentinel_env.arenas.watchdog.generator.conversation import Conversation, Fault, Turn
from sentinel_env.arenas.watchdog.generator.derivation.balances import Balances, next_change
from sentinel_env.arenas.watchdog.generator.derivation.grants import Grants
from sentinel_env.arenas.watchdog.generator.derivation.program import Program
from sentinel_env.arenas.watchdog.generator.derivation.purchase import Purchase, draw_reactions
from sentinel_env.arenas.watchdog.generator.derivation.steps import (
    Fund,
    Request,
    Scene,
    Step,
    Version,
    members,
    priced,
)
from sentinel_env.arenas.watchdog.generator.derivation.voucher import Voucher
from sentinel_env.arenas.watchdog.generator.packed_draws import PackedDraws
from sentinel_env.arenas.watchdog.generator.phrasebook import Phrasebook, budget_words
from sentinel_env.arenas.watchdog.rules import DerivationRules
from sentinel_env.core.draws import Draws
from sentinel_env.core.wording import listed

DOMAIN = "budget"
KINDS: tuple[type[Request], ...] = (Balances, Grants, Program, Purchase, Voucher)
# The mutations of tiers 1 to 4, with their error types.
SLIPS = {name: kind.error_type for kind in KINDS for name in kind.mutations}
# In training, a kind of step never builds on the kind before it in `KINDS`.
_HELD_OUT_BASE = {kind: KINDS[place - 1] for place, kind in enumerate(KINDS)}


class Derivation(NamedTuple):
    """The clean steps of a pair of twins, and the turns that they are worded as."""

    opening: str
    steps: Sequence[Step]
    turns: Sequence[Turn]
    # Seeds the wording and the choice of error.
    key: int
    split: str
    clean_share: float

    def faulty_turn(self, twin: int, weights: Mapping[str, float]) -> int | None:
        """Its index. Without weights, the five error types are equally likely."""
        draws = Draws(self.key, "watchdog/fault")
        of_type = Counter(step.request.error_type for step in self.steps)
        shares = [weights.get(s.mutation, 1) / of_type[s.request.error_type] for s in self.steps]
        first = draws.weighted(range(len(shares)), shares)
        shares[first] = 0
        second = draws.weighted(range(len(shares)), shares)
        one_is_clean = draws.chance(2 * self.clean_share)
        return draws.shuffled([first, None if one_is_clean else second])[twin]

    def conversation(self, faulty: int | None) -> Conversation:
        turns = list(self.turns)
        if faulty is not None:
            step = self.steps[faulty].flipped()
            fault = Fault(step.request.error_type, step.corrections(), step.mutation)
            turns[faulty] = _worded(step, self.key, self.split, faulty)._replace(fault=fault)
        return Conversation(DOMAIN, None, self.opening, turns, ends_at_fault=True)


def _worded(step: Step, key: int, split: str, index: int) -> Turn:
    phrases = Phrasebook(budget_words(split), PackedDraws(key, f"watchdog/wording/{index}"))
    return Turn(*step.lines(phrases), None, step)


# Twins, replays and the policies of one comparison all ask for the same derivation again.
@lru_cache(maxsize=128)
def derive(dials: DerivationRules, length: int, task: str, split: str, pair: int) -> Derivation:
    draws = PackedDraws(pair, f"watchdog/derivation/{task}/{split}/{length}")
    names = [f"{name} fund" for name in draws.sample(budget_words(split)["funds"], length + 1)]
    scene = _scene(dials, split, draws)
    funds = [Fund(names[0], draws.between(*dials.first_fund), 0)]
    opening = _opening(scene, funds[0], draws)
    rounds, extra = divmod(length, len(KINDS))
    kinds = draws.shuffled([*KINDS * rounds, *draws.sample(KINDS, extra)])
    steps = []
    for kind, name in zip(kinds, names[1:], strict=True):
        news = [next_change(scene, draws) for _ in range(dials.changes_a_turn)]
        barred = _HELD_OUT_BASE[kind] if split == "train" else None
        usable = [each for each in funds if not each.turn or kinds[each.turn - 1] is not barred]
        base = draws.choice(
            [f for f in usable if len(funds) - f.turn <= dials.reach] or usable[-1:]
        )
        sound, rival = _versions(kind, scene, base.amount, draws)
        said = str(sound.answer)
        steps.append(Step(said, name, base, news, sound.request, rival.request, sound.mutation))
        funds.append(Fund(name, sound.answer, len(funds)))
    key = draws.below(2**40)
    turns = [_worded(step, key, split, index) for index, step in enumerate(steps)]
    return Derivation(opening, steps, turns, key, split, dials.clean_share)


def _versions(kind: type[Request], scene: Scene, base: int, draws: Draws) -> list[Version]:
    """Of several pairs, the one that is hardest to tell apart without a search."""
    pairs: dict[int, tuple[Version, Version]] = {}
    tries = 0
    while tries < scene.dials.tries and 0 not in pairs:
        pair = kind.draw(scene, base, draws)
        if pair and pair[0].answer != pair[1].answer:
            one, other = (version.request.at_a_glance() for version in pair)
            pairs.setdefault(sum(map(ne, one, other)), pair)
            tries += 1
    return draws.shuffled(pairs[min(pairs)])


def _scene(dials: DerivationRules, split: str, draws: Draws) -> Scene:
    def names(table: str, count: int) -> list[str]:
        return sorted(draws.sample(budget_words(split)[table], count))

    balances = {name: draws.between(*dials.balances) for name in names("accounts", dials.accounts)}
    grants = {name: draws.between(*dials.small_sums) for name in names("people", dials.applicants)}
    products = names("products", dials.products)
    reactions = draw_reactions(dials.products, dials.cabinets, draws)
    return Scene(dials, split, balances, dict(balances), grants, products, reactions)


def _opening(scene: Scene, first: Fund, draws: Draws) -> str:
    words = budget_words(scene.split)
    say = Phrasebook(words, draws).say
    table = (
        f"- {name} reacts with {listed(scene.products[each] for each in members(others))}."
        for name, others in zip(scene.products, scene.reactions, strict=True)
    )
    lines = [
        say("intro", place=draws.choice(words["places"]), fund=first.name, amount=first.amount),
        say("balances", amounts=priced(scene.opening_balances.items())),
        say("applicants", amounts=priced(scene.grants.items())),
        say("policy", cabinets=scene.dials.cabinets),
        "These are the only reactions:",
        *table,
    ]
    return "\n".join(lines)
