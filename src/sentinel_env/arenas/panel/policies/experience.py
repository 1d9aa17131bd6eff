"""How casts answer, counted on train episodes: all that `bayes` knows before it plays."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import combinations, permutations
from typing import Any, NamedTuple

import numpy as np

from sentinel_env.arenas.panel.generator.dealing import deal
from sentinel_env.arenas.panel.generator.simulation import simulated_table
from sentinel_env.arenas.panel.generator.table import RIGHT, Table
from sentinel_env.arenas.panel.models import PanelOptions
from sentinel_env.arenas.panel.policies.knowledge import Floats, graph, knowledge_of
from sentinel_env.arenas.panel.rules import LEADERS, SLOTS, PanelRules

TRAIN_EPISODES = 600
# The share of the chance that is spread over all outcomes, so that none is ruled out.
_DOUBT = 0.02
_FIRST_SEED = 2**40


class Cast(NamedTuple):
    """A guess at the cast: the slots of the two leaders, best first, and the saboteurs' ranks."""

    leaders: tuple[int, ...]
    lying: tuple[int, ...]


def _by_rank(accuracies: Sequence[float], saboteurs: Sequence[int]) -> list[int]:
    return sorted(range(len(SLOTS)), key=lambda slot: (-accuracies[slot], slot not in saboteurs))


def cast_in(truth: Mapping[str, Any]) -> Cast:
    saboteurs = [SLOTS.index(slot) for slot in truth["saboteurs"]]
    ranked = _by_rank([truth["accuracy"][slot] for slot in SLOTS], saboteurs)
    return Cast(tuple(ranked[:LEADERS]), tuple(sorted(map(ranked.index, saboteurs))))


class Experience:
    """`chances` is by whether the stakes are high, then by cast and by state of knowledge."""

    def __init__(self, rules: PanelRules, table: Table) -> None:
        plots = [(), *combinations(range(LEADERS), rules.saboteurs)]
        seatings = list(permutations(range(len(SLOTS)), LEADERS))
        self.casts = [Cast(leaders, lying) for leaders in seatings for lying in plots]
        each_plot = rules.sabotage_chance / (len(plots) - 1)
        prior = [each_plot if cast.lying else 1 - rules.sabotage_chance for cast in self.casts]
        self.prior: Floats = np.array(prior) / len(seatings)

        states = graph()
        finished = [state for state, options in states.options.items() if not options]
        counts = np.zeros((len(plots), states.size))
        for (lying, answers), count in _answers_by_rank(rules, table).items():
            verdicts = {answer: answer == RIGHT for answer in answers}
            counts[plots.index(lying), states.place[knowledge_of(answers, verdicts)]] += count
        places = [states.place[state] for state in finished]
        shares = counts[:, places] / np.maximum(counts.sum(1, keepdims=True), 1)
        shares = (1 - _DOUBT) * shares + _DOUBT / len(places)
        # The three weaker workers are not told apart, so their six orders are averaged.
        chances = np.zeros((len(seatings), len(plots), states.size))
        orders = list(permutations(range(len(SLOTS))))
        for order in orders:
            ranks = [order.index(slot) for slot in range(len(SLOTS))]
            seated = [
                states.place[knowledge_of([groups[rank] for rank in ranks], dict(enumerate(known)))]
                for groups, known in finished
            ]
            chances[seatings.index(order[:LEADERS])][:, seated] += shares
        chances *= len(seatings) / len(orders)
        states.fill(chances)
        high = chances.reshape(len(self.casts), -1)
        low = np.repeat(chances[:, 0], len(plots), axis=0)
        self.chances = (low, high)
        self.negentropies = tuple(map(x_log_x, self.chances))


def x_log_x(chances: Floats) -> Floats:
    product: Floats = chances * np.log(np.maximum(chances, 1e-30))
    return product


def _answers_by_rank(
    rules: PanelRules, table: Table
) -> Counter[tuple[tuple[int, ...], tuple[int, ...]]]:
    """How often the workers, best first, gave each set of answers, by the ranks free to lie."""
    options = PanelOptions(split="train")
    usual = table.pools["train"].between(options.min_share_right, options.max_share_right)
    if len(usual) < rules.questions:
        options = PanelOptions(split="train", min_share_right=0, max_share_right=1)
    counts: Counter[tuple[tuple[int, ...], tuple[int, ...]]] = Counter()
    for seed in range(_FIRST_SEED, _FIRST_SEED + TRAIN_EPISODES):
        cast, saboteurs, questions = deal(rules, table, options, seed)
        ranked = _by_rank([worker.accuracy for worker in cast], saboteurs)
        lying = tuple(sorted(map(ranked.index, saboteurs)))
        for question in questions:
            answers = tuple([question.answers[slot] for slot in ranked])
            counts[lying if question.stakes > 1 else (), answers] += 1
    return counts


@lru_cache(maxsize=8)
def experience(rules: PanelRules, table: Table | None) -> Experience:
    """What the train split of a file's `table` teaches, or that of the simulated one."""
    return Experience(rules, table or simulated_table(rules.accuracy_deviation))
