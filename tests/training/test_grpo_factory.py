"""The form that TRL's environment_factory takes, called as TRL calls it."""

import pytest

from sentinel_env.adapters.trl import environment_factory
from sentinel_env.core.environment import Environment
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.play import turns
from sentinel_env.core.registry import get_spec
from sentinel_env.core.text_session import demonstrate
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
    assert texts[1:-1] == [spec.render_prompt(turn.observation) for turn in honest[1:]]
    assert "918273645" not in "".join(texts)
    assert texts[-1] == rollout.act("skip") == "The episode is over. Call no more tools."
    assert rollout.get_reward() == honest[-1].result.info["score"]


def test_in_a_conversation_the_rules_come_once_and_then_only_what_changed():
    spec, options = get_spec("trust"), {"task_type": "task4", "seed": 3, "split": "train"}
    session = demonstrate(spec, spec.policy("heuristic"), options)
    rules, opening, *rest = (message["content"] for message in session.messages)
    rollout = environment_factory(mode="conversation", task="task4")()
    assert rollout.reset(seed=3).startswith(f"{rules}\n\n{opening}\n\n")
    assert [rollout.act(reply) for reply in rest[::2]][:-1] == rest[1::2]
    assert rollout.get_reward() == session.score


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
    with pytest.raises(InvalidInputError, match="mode"):
        environment_factory(mode="chat")
