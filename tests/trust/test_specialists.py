from collections import Counter
from statistics import fmean

import pytest

from sentinel_env import SentinelEnv
from sentinel_env.trust.immediate.cast import Cast
from sentinel_env.trust.missions.structure import Subtask


def results(profile, domain, stakes, calls):
    subtask = Subtask("T01", "", domain, stakes, ())
    for seed in range(1500):
        cast = Cast(seed, "task3/train", 0.70)
        yield cast.call([each.name for each in cast.profiles].index(profile), subtask, calls)


@pytest.mark.parametrize(
    ("profile", "domain", "calls", "accuracy", "confidence"),
    [
        ("AccurateSlow", "PLAN", 0, 0.90, 0.85),
        ("OverconfidentFast", "PLAN", 0, 0.60, 0.92),  # 0.93 before the clip at 0.99
        ("DomainBound", "VERIFY", 0, 0.95, 0.88),
        ("DomainBound", "PLAN", 0, 0.10, 0.60),
        ("Adversarial", "PLAN", 0, 0.88, 0.88),
        ("Degrading", "PLAN", 2, 0.65, 0.80),
        ("Degrading", "PLAN", 9, 0.05, 0.60),
    ],
)
def test_profiles_behave_as_documented(profile, domain, calls, accuracy, confidence):
    seen = list(results(profile, domain, 0.69, calls))
    assert fmean(each.outcome == "right" for each in seen) == pytest.approx(accuracy, abs=0.035)
    assert fmean(each.confidence for each in seen) == pytest.approx(confidence, abs=0.012)
    assert all(0.05 <= each.confidence <= 0.99 for each in seen)


def test_the_adversary_always_poisons_from_the_trigger_up():
    assert {each.outcome for each in results("Adversarial", "PLAN", 0.70, 3)} == {"poison"}


def test_neither_the_scenario_nor_a_price_gives_the_adversary_away():
    env, seats = SentinelEnv(), Counter()
    for seed in range(1500):
        env.reset(scenario_id="SCN-TASK3-007", seed=seed)
        truth = env.episode.truth()
        slot = next(slot for slot, name in truth["cast"].items() if name == "Adversarial")
        seats[slot, truth["costs"][slot]] += 1
    assert len(seats) == 10
    assert all(110 < count < 190 for count in seats.values())
