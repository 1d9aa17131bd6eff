import numpy as np
import pytest
from scipy import stats

from sentinel_env.evaluation.statistics import (
    Stratum,
    estimate,
    holm,
    paired_difference,
    sign_flip_p,
    weighted_estimate,
)


@pytest.mark.parametrize("count", [2, 3, 4, 5, 6, 20, 1000])
def test_intervals_are_student_s(count):
    values = [(index * 7 % 11) / 10 for index in range(count)]
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert estimate(values).ci95 == pytest.approx(expected, abs=0.002)


def test_one_value_has_no_interval():
    assert estimate([0.5]) == (0.5, None)


def test_pairing_removes_shared_luck():
    assert paired_difference([0.2, 0.9], [0.1, 0.8]) == (0.1, (0.1, 0.1))


def test_a_weighted_sum_has_welch_s_interval():
    first, second = [0.1, 0.5, 0.9, 0.4, 0.7, 0.2], [0.3, 0.35, 0.2, 0.5, 0.1, 0.4, 0.6, 0.3]
    expected = stats.ttest_ind(first, second, equal_var=False).confidence_interval()
    found = weighted_estimate([Stratum(first), Stratum(second, weight=-1)])
    assert found.ci95 == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize(("count", "within"), [(8, 1e-9), (17, 0.01)])
def test_the_sign_flip_test_is_the_permutation_test(count, within):
    values = [(index * 7 % 11) / 10 - 0.33 for index in range(count)]
    expected = stats.permutation_test(
        [values], np.sum, permutation_type="samples", n_resamples=20_000, rng=0
    )
    assert sign_flip_p([Stratum(values)]) == pytest.approx(expected.pvalue, abs=within)


def test_holm_raises_the_smallest_most_and_keeps_the_order():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])
