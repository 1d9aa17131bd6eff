import pytest

from sentinel_env.arenas.guardrail.rules import TASK_NAMES
from sentinel_env.core.models import SPLITS
from support.guardrail import doubted

EPISODES = 10_000 // (len(TASK_NAMES) * len(SPLITS))


@pytest.mark.parametrize("tier", [1, 2, 3, 4])
def test_the_checker_agrees_on_ten_thousand_episodes(tier):
    for task in TASK_NAMES:
        for split in SPLITS:
            assert doubted(range(EPISODES), task_type=task, tier=tier, split=split) == []
