import pytest
from scipy import stats

from sentinel_env.evaluation.statistics import estimate, paired_difference


@pytest.mark.parametrize("count", [2, 3, 4, 5, 6, 20, 1000])
def test_intervals_are_student_s(count):
    values = [(index * 7 % 11) / 10 for index in range(count)]
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert estimate(values).ci95 == pytest.approx(expected, abs=0.002)


def test_one_value_has_no_interval():
    assert estimate([0.5]) == (0.5, None)


def test_pairing_removes_shared_luck():
    assert paired_difference([0.2, 0.9], [0.1, 0.8]) == (0.1, (0.1, 0.1))
