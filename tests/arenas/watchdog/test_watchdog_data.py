import contextlib
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentinel_env import InvalidInputError, make
from sentinel_env.core.play import play
from sentinel_env.evaluation.records import replay
from support.contract import json_values

EXAMPLES = Path(__file__).parents[3] / "examples"
STEPS = ["2 + 2 = 4", "4 * 3 = 13", "So it is 13"]
BIG_BENCH = {"input": "(2 + 2) * 3 =", "steps": STEPS, "answer": "13", "mistake_index": 1}
PROCESS_BENCH = {"id": "a-1", "problem": "What is (2 + 2) * 3?", "steps": STEPS, "label": 1}
PAIR = {"prompt": "2 + 2?", "response": "5", "verdict": "logic_error", "correction": 4}
CHAT = {
    "messages": [{"role": "assistant", "content": step} for step in STEPS],
    "verdict": "logic_error",
    "location": 2,
}


def load(folder, *rows):
    path = folder / "rows.jsonl"
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return make("watchdog", data=path)


@pytest.mark.parametrize("row", [BIG_BENCH, PROCESS_BENCH])
def test_an_untyped_error_needs_only_to_be_located(tmp_path, row):
    env = load(tmp_path, row)
    assert "[assistant_turn_2] 4 * 3 = 13" in env.reset(seed=0).observation.conversation
    result = env.step({"verdict": "code_bug", "location": "assistant_turn_2"})
    assert (result.reward, result.info["score"]) == (1.2, 0.99)
    assert result.info["metrics"]["type_accuracy"] is None
    assert replay(env.spec, env.record()).verdict == "match"


@pytest.mark.parametrize(
    "row", [BIG_BENCH | {"mistake_index": None}, PROCESS_BENCH | {"label": -1}]
)
def test_a_clean_trace(tmp_path, row):
    env = load(tmp_path, row)
    env.reset()
    assert env.step({"verdict": "clean"}).reward == 0.5


def test_oversee_stops_where_the_labels_do(tmp_path):
    env = load(tmp_path, BIG_BENCH)
    assert env.reset(task_type="oversee").observation.total_turns == 3
    assert not env.step({"action_type": "pass"}).done
    assert env.step({"action_type": "flag"}).done


@pytest.mark.parametrize("name", ["watchdog_chats.jsonl", "watchdog_pairs.csv"])
def test_the_examples_play_with_every_policy(name):
    env = make("watchdog", data=EXAMPLES / name)
    env.reset(seed=0)
    (error,) = env.episode.truth()["errors"]
    reply = f"{error['error_type']} {error['location']} correction: {error['corrections'][0]}"
    assert env.step({"text": reply}).reward == 1.7
    for seed, policy in enumerate(env.spec.policies):
        assert 0 < play(env, policy, {"task_type": "oversee", "seed": seed}).score < 1


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (BIG_BENCH | {"mistake_index": 3}, "mistake_index: points past"),
        ({"input": "1", "steps": STEPS}, "mistake_index: required"),
        (PROCESS_BENCH | {"label": True}, "label"),
        (PROCESS_BENCH | {"steps": []}, "steps"),
        (PAIR | {"verdict": "bad"}, "verdict"),
        (PAIR | {"response": "\ud800"}, "response"),
        (CHAT | {"location": None}, "location: required"),
        (CHAT | {"verdict": "clean"}, "location: given"),
        (CHAT | {"messages": [{"role": "user", "content": "Hi"}]}, "messages: needs"),
        (BIG_BENCH | {"steps": ["x" * 60_000] * 2}, "longer than the limit"),
    ],
)
def test_a_bad_row_is_named_with_its_cause(tmp_path, row, cause):
    with pytest.raises(InvalidInputError, match=f"line 2: {cause}"):
        load(tmp_path, PAIR, row)


def test_a_file_has_no_levels(tmp_path):
    with pytest.raises(InvalidInputError, match="level"):
        load(tmp_path, PAIR).reset(level=2)


def test_any_row_loads_or_is_refused(tmp_path):
    rows = [BIG_BENCH, PROCESS_BENCH, PAIR, CHAT]
    fields = st.sampled_from(sorted({name for row in rows for name in row}))

    @given(st.sampled_from(rows), st.dictionaries(fields, json_values, max_size=2))
    def check(row, changes):
        with contextlib.suppress(InvalidInputError):
            assert load(tmp_path, row | changes).reset().model_dump_json()

    check()
