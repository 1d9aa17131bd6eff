import pytest

from sentinel_env import make
from sentinel_env.arenas.watchdog.generator.topics import MUTATIONS
from support.watchdog import compare_labels


def test_a_second_opinion_agrees_on_ten_thousand_conversations():
    seen = compare_labels(range(10_000))
    assert seen.total() == 45_000
    assert min(seen[name] for name in MUTATIONS) >= 50


@pytest.mark.parametrize("task", ["review", "oversee"])
def test_ten_thousand_episodes_are_distinct(task):
    env, texts = make("watchdog"), set()
    for seed in range(10_100):
        env.reset(task_type=task, seed=seed, split="test")
        conversation = env.episode.conversation
        texts.add(conversation.text(len(conversation.turns)))
    assert len(texts) >= 10_000
