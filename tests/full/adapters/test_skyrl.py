"""SkyRL-gym's own `make`, driven as SkyRL's generator drives it, against a local endpoint."""

import json

import pytest
import skyrl_gym
from openai import OpenAI
from skyrl_gym.metrics import aggregate_for_environment

from sentinel_env import InvalidInputError, environment_names
from sentinel_env.adapters.skyrl import dataset_rows
from support.evaluated import EPISODES, evaluated
from support.scripted_model import scripted_model
from support.servers import ROOT


def made(row, max_turns=1000):
    extras = {name: row[name] for name in row.keys() - {"prompt", "env_class"}}
    return skyrl_gym.make(
        row["env_class"], env_config={}, extras={**extras, "max_turns": max_turns}
    )


def rollout(row, client):
    env, rewards, done = made(row), [], False
    messages, _ = env.init(row["prompt"])
    while not done:
        answer = client.chat.completions.create(model="mock-model", messages=messages)
        reply = answer.choices[0].message.content
        step = env.step(reply)
        messages += [{"role": "assistant", "content": reply}, *step["observations"]]
        rewards.append(step["reward"])
        done = step["done"]
    return rewards, env.get_metrics()


@pytest.mark.parametrize("env", environment_names())
def test_it_gets_the_scores_of_evaluate(env, tmp_path):
    options, records, sessions = evaluated(env, tmp_path)
    rows = dataset_rows(env, episodes=EPISODES, **options)
    with scripted_model(sessions) as model, OpenAI(base_url=model.url, api_key="none") as client:
        rewards, metrics = zip(*(rollout(row, client) for row in rows), strict=True)
    scores = [record["score"] for record in records]
    assert [sum(each) for each in rewards] == [each[-1] for each in rewards] == scores
    assert aggregate_for_environment(f"sentinel-{env}", list(metrics))["finished"] == 1


def test_max_turns_ends_an_episode_with_its_score_so_far():
    env = made(dataset_rows("trust", episodes=1, task="task1")[0], max_turns=2)
    first, second = env.step("solve"), env.step("solve")
    assert (first["done"], second["done"], second["observations"]) == (False, True, [])
    assert second["reward"] == env.session.score > 0.01
    assert env.get_metrics() == {"turns": 2, "finished": False}


def test_rows_count_up_from_the_seed_on_the_train_split_and_carry_their_file():
    data = ROOT / "examples" / "guardrail_prompts.csv"
    rows = dataset_rows("guardrail", episodes=2, data=data, seed=5)
    assert [json.loads(row["options"]) for row in rows] == [
        {"split": "train", "seed": seed} for seed in (5, 6)
    ]
    env = made(rows[0])
    assert env.session.spec.data_digest
    assert env.init([])[0] == rows[0]["prompt"]


@pytest.mark.parametrize(
    "wrong", [{"env": "chess"}, {"tier": 9}, {"episodes": 0}, {"adaptive": True}]
)
def test_a_wrong_argument_is_named(wrong):
    with pytest.raises(InvalidInputError, match=f"^{next(iter(wrong))}"):
        dataset_rows(**wrong)


def test_another_data_set_s_row_is_refused():
    with pytest.raises(InvalidInputError, match="dataset_rows"):
        skyrl_gym.make("sentinel-trust", env_config={}, extras={"max_turns": 5})
