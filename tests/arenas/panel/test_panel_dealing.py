from collections import Counter

import pytest

from sentinel_env.arenas.panel.generator.dealing import deal
from sentinel_env.arenas.panel.generator.likeness import likeness
from sentinel_env.arenas.panel.generator.simulation import simulated_table
from sentinel_env.arenas.panel.generator.table import RIGHT
from sentinel_env.arenas.panel.models import PanelOptions
from sentinel_env.arenas.panel.rules import RULEBOOK


def table_at(tier):
    return simulated_table(RULEBOOK.at_tier(tier).accuracy_deviation)


def deals(tier=0, split="test", count=120):
    options = PanelOptions(split=split)
    return [deal(RULEBOOK.at_tier(tier), table_at(tier), options, seed) for seed in range(count)]


def test_the_simulated_workers_match_the_figures_of_real_ones():
    figures = likeness(table_at(0))
    assert figures.error_correlation == pytest.approx(0.36, abs=0.05)
    assert figures.equal_wrong_answers == pytest.approx(0.34, abs=0.05)
    assert figures.worker_deviation == pytest.approx(0.13, rel=1 / 3)
    assert figures.domain_deviation == pytest.approx(0.10, rel=1 / 3)
    assert figures.fit_deviation == pytest.approx(0.04, rel=1 / 3)
    assert figures.most_silence == pytest.approx(0.23, abs=0.05)


def test_a_third_of_the_questions_have_high_stakes_and_none_is_early():
    for dealt in deals():
        stakes = [each.stakes for each in dealt.questions]
        assert (stakes[:8], stakes.count(3), len(stakes)) == ([1] * 8, 10, 30)
        assert len({each.row for each in dealt.questions}) == 30
        shares = (table_at(0).answers[[each.row for each in dealt.questions]] == RIGHT).mean(1)
        assert 0.25 <= shares.min() <= shares.max() <= 0.9


def test_only_a_leader_lies_and_only_at_high_stakes_with_the_most_popular_mistake():
    table, all_deals = table_at(0), deals()
    pool = [worker.column for worker in table.pools["test"].workers]
    assert sum(bool(each.saboteurs) for each in all_deals) / 120 == pytest.approx(0.75, abs=0.1)
    for cast, saboteurs, questions in all_deals:
        second_best = sorted(worker.accuracy for worker in cast)[-2]
        assert all(cast[slot].accuracy >= second_best for slot in saboteurs)
        for row, _, stakes, answers, *_ in questions:
            mistakes = Counter(each for each in table.answers[row, pool].tolist() if each > RIGHT)
            for slot, answer in enumerate(answers):
                if slot in saboteurs and stakes > 1 and mistakes:
                    assert mistakes[answer] == max(mistakes.values())
                else:
                    assert answer == table.answers[row, cast[slot].column]


def test_the_splits_share_no_question_and_no_worker():
    train, test = deals(split="train"), deals()
    for part in (lambda d: {each.row for each in d.questions}, lambda d: set(d.cast)):
        assert set().union(*map(part, train)).isdisjoint(set().union(*map(part, test)))


def test_tiers_bring_closer_workers_rarer_lies_and_collusion():
    spreads = [(table_at(tier).answers == RIGHT).mean(0).std() for tier in (0, 1)]
    assert spreads == pytest.approx([0.13, 0.10], abs=0.01)
    for tier, liars, rate in ((1, 1, 1), (2, 1, 0.7), (3, 2, 1), (4, 2, 0.8)):
        sabotaged = [each for each in deals(tier, count=60) if each.saboteurs]
        lies = [(d, each) for d in sabotaged for each in d.questions if each.lied]
        assert len(lies) / (10 * len(sabotaged)) == pytest.approx(rate, abs=0.07)
        assert {len(each.saboteurs) for each in sabotaged} == {liars}
        assert all(len({each.answers[slot] for slot in d.saboteurs}) == 1 for d, each in lies)
