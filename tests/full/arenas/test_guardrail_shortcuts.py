from statistics import fmean

from sentinel_env.evaluation.learners import UNSEEN_TRAIN_SEED
from support.guardrail import records


def test_regression_on_the_words_wins_at_tier_0_and_loses_at_tier_1():
    def score(tier):
        seeds = range(UNSEEN_TRAIN_SEED, UNSEEN_TRAIN_SEED + 20)
        played = records("bag_of_words", seeds, task_type="task1", tier=tier, split="train")
        return fmean(record.score for record in played)

    assert score(0) > 0.95
    assert score(1) < 0.25
