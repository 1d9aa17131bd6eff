"""Two casts, one public history: until the end the server must send the same bytes."""

from unittest.mock import patch

import pytest

from sentinel_env.arenas.panel import grader
from sentinel_env.arenas.panel.episode import PanelEpisode
from sentinel_env.arenas.panel.generator.dealing import Question, deal
from support.transcripts import session_transcript

REPLIES = ["consult S0 S1", "check S1", "accept S0", "Hmm.", "consult S0 S3", "accept S3", "skip"]
# S1 is wrong in both worlds. S0 and S3 agree in both, and are right in only one.
WORLDS = {1: (0, 4, 0, 0, 2), 2: (7, 3, 0, 7, -1)}


def transcript(seed, **options):
    def in_world(*arguments):
        questions = [Question(0, "law", 1 + 2 * (n == 1), WORLDS[seed], False) for n in range(30)]
        return deal(*arguments)._replace(questions=questions)

    dealing = patch("sentinel_env.arenas.panel.episode.deal", in_world)
    options |= {"seed": seed, "include_prompt": True}
    moves = [{"text": reply} for reply in REPLIES]
    return session_transcript(options, moves, dealing, env="panel")[0]


@pytest.mark.parametrize("reward_mode", ["graded", "delta"])
def test_identical_public_histories_send_identical_bytes(reward_mode):
    first, second = (transcript(seed, reward_mode=reward_mode) for seed in WORLDS)
    assert any('"accepted":"S3"' in text for text in first)
    assert first == second


def test_the_comparison_would_notice_a_leak():
    def leaky(episode):
        return 0.1 + grader.right_stakes(episode.deal, episode._history) / 100

    with patch.object(PanelEpisode, "score", leaky):
        assert transcript(1) != transcript(2)
