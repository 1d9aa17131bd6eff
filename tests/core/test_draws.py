from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sentinel_env.core.draws import Draws, draw, draw_many, stream
from sentinel_env.core.models import rounded


def test_the_mix_is_splitmix64():
    assert [draw(0, index) for index in range(2)] == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4]


@given(st.lists(st.integers(0, 2**63 - 1), min_size=1, max_size=5), st.integers(0, 10**6))
def test_arrays_draw_what_ints_draw(seeds, index):
    keys = stream(np.array(seeds, dtype=np.uint64), "purpose")
    assert draw(keys, index).tolist() == [draw(stream(seed, "purpose"), index) for seed in seeds]


@given(st.integers(0, 2**64 - 1), st.integers(0, 40), st.integers(0, 10**9))
def test_many_draws_at_once_are_the_same_draws(key, count, first):
    assert draw_many(key, count, first) == tuple(draw(key, first + each) for each in range(count))


def test_nearby_seeds_purposes_and_indices_share_nothing():
    streams = [Draws(seed, name, part) for seed in range(20) for name in "ab" for part in range(3)]
    values = [draws.below(2**60) for draws in streams for _ in range(20)]
    assert len(set(values)) == len(values)


def test_choices_follow_their_weights():
    draws = Draws(1, "weights")
    counts = Counter(draws.weighted("abc", [3, 0, 1]) for _ in range(4000))
    assert counts["b"] == 0
    assert 2850 < counts["a"] < 3150


def test_every_order_is_equally_likely():
    counts = Counter(tuple(Draws(seed, "order").shuffled("abc")) for seed in range(3000))
    assert len(counts) == 6
    assert all(420 < count < 580 for count in counts.values())


def test_a_tie_rounds_up_whatever_its_last_bit():
    assert rounded(np.nextafter(0.01875, 0)) == rounded(np.nextafter(0.01875, 1)) == 0.0188
