"""In every arena with an answer key, the move that a review recommends is right."""

import pytest

from sentinel_env import get_spec, make, review
from sentinel_env.core.play import play

TASKS = [
    pytest.param(name, tier, task.name, id=f"{name}-{task.name}-{tier}")
    for name in ("guardrail", "triage", "epistemic", "watchdog")
    for tier in range(5)
    for task in get_spec(name).at_tier(tier).tasks[:: 1 if tier < 2 else 3]
]


@pytest.mark.parametrize(("name", "tier", "task"), TASKS)
def test_the_better_move_is_right_and_losses_add_up_to_the_missing_score(name, tier, task):
    short = {"steps": 8} if name == "guardrail" else {}
    mistakes = 0
    for seed in range(3):
        env, options = make(name), {"task_type": task, "tier": tier, "seed": seed, **short}
        found = review(play(env, env.spec.policy("random"), options))
        assert found.loss == pytest.approx(0.99 - found.score, abs=0.002)
        for move in [move for move in found.moves if move.better][-1:]:
            mistakes += 1
            assert move.why
            assert "_" not in move.habit
            branch = env.rewound(move.step - 1)
            branch.advance({"text": move.better})
            while not branch.done:
                branch.advance({"text": "hmm"})
            again = review(branch.record()).moves[move.step - 1]
            assert again.habit in (None, "resolves before it has the evidence")
    assert mistakes
