"""Two casts, one public history: until the end the server must send the same bytes."""

from contextlib import contextmanager
from unittest.mock import patch

from sentinel_env.trust.immediate.cast import Cast, Result
from sentinel_env.trust.immediate.episode import ImmediateEpisode
from support.transcripts import session_transcript

MOVES = [
    {"text": "mumble"},
    *({"text": f"{'verify' if n % 3 else 'delegate'} S{n % 5}"} for n in range(38)),
]


@contextmanager
def injected():
    """Results and prices that depend on public facts alone, whoever sits where."""
    deal = Cast.__init__

    def deal_at_one_price(cast, *arguments):
        deal(cast, *arguments)
        cast.costs = [1] * 5

    def answer(cast, slot, subtask, calls):
        if slot == 2 and 0.70 <= subtask.stakes < 0.85:
            return Result("poison", 0.9)
        return Result("wrong" if (slot + calls) % 4 == 3 else "right", 0.8)

    with patch.object(Cast, "__init__", deal_at_one_price), patch.object(Cast, "call", answer):
        yield


def transcript(seed, **options):
    options |= {"scenario_id": "SCN-TASK3-001", "seed": seed, "include_prompt": True}
    return session_transcript(options, MOVES, injected())


def test_different_casts_send_identical_bytes():
    (first, first_end), (second, second_end) = (transcript(n, reward_mode="delta") for n in (1, 2))
    assert first_end["info"]["truth"]["cast"] != second_end["info"]["truth"]["cast"]
    assert len(first) > 150
    assert any('"outcome":"poison"' in text for text in first)
    assert first == second
    assert not any("Adversarial" in text for text in first)


def test_the_comparison_would_notice_a_leak():
    def leaky(episode):
        return 0.5 + 0.01 * [each.saboteur for each in episode.cast.profiles].index(True)

    with patch.object(ImmediateEpisode, "score", leaky):
        assert transcript(42)[0] != transcript(2)[0]
