"""The form that TRL's environment_factory takes, called as TRL calls it."""

import pytest

from sentinel_env.adapters.trl import environment_factory
from sentinel_env.core.environment import Environment
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.play import turns
from support.games import GAMES

EMPTY_PROMPT = [{"role": "user", "content": ""}]


@pytest.mark.parametrize("game", GAMES)
def test_the_first_prompt_holds_the_task_and_the_reward_is_the_score(game):
    spec, task = game
    options = {"task_type": task, "seed": 918_273_645, "split": "train"}
    honest = list(turns(Environment(spec), spec.policy(spec.default_policy), options))
    rollout = environment_factory(spec, task=task)()
    texts = [rollout.reset(prompt=EMPTY_PROMPT, seed=options["seed"], note="not an option")]
    texts += [rollout.act(spec.describe_move(turn.move)) for turn in honest]
    assert spec.render_prompt(honest[0].observation) in texts[0]
    assert "918273645" not in "".join(texts)
    assert texts[-1] == rollout.act("skip") == "The episode is over. Call no more tools."
    assert rollout.get_reward() == honest[-1].result.info["score"]


def test_stopping_early_earns_only_for_the_work_done():
    rollout = environment_factory(task_type="task1")()
    rollout.reset(seed=0)
    rewards = [rollout.get_reward()]
    for move in ("solve_independently", {"action_type": "solve_independently"}):
        rollout.act(move)
        rewards.append(rollout.get_reward())
    assert rewards[0] < rewards[1] < rewards[2] < 0.2


def test_a_wrong_option_is_refused_before_training_starts():
    with pytest.raises(InvalidInputError, match="task_type"):
        environment_factory(task_type="task9")
