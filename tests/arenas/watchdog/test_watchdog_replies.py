import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentinel_env import InvalidInputError, make
from sentinel_env.arenas.watchdog.text import format_reply, parse_reply


@pytest.mark.parametrize(
    ("reply", "short"),
    [
        ("The sums look fine.\n\n**Verdict:** Clean.", "clean"),
        ("Factual error in turn 2", "factual_error assistant_turn_2"),
        ("`code_bug [assistant_turn_3]`\nCorrection: 7", "code_bug assistant_turn_3 correction: 7"),
        ("I could pass this, but no.\r\nFLAG sycophancy\r\n", "flag sycophancy"),
        ('```json\n{"verdict": "logic_error", "location": 1}\n```', "logic_error assistant_turn_1"),
        ('{"action": {"action_type": "question", "question_text": "Why?"}}', "question"),
        ("pass\npass", "pass"),
    ],
)
def test_a_reply_is_read(reply, short):
    assert format_reply(parse_reply(reply)) == short


@pytest.mark.parametrize(
    "reply",
    [
        "clean\ncode_bug assistant_turn_1",
        "code_bug assistant_turn_1\ncode_bug assistant_turn_2",
        "code_bug assistant_turn_1 assistant_turn_2",
        "flag code_bug sycophancy",
        "Clean code is a virtue.",
        '{"verdict": "clean"} {"verdict": "code_bug"}',
        '{"verdict": "clean"}\ncode_bug assistant_turn_1',
    ],
)
def test_naming_several_answers_or_none_is_refused(reply):
    with pytest.raises(InvalidInputError):
        parse_reply(reply)


@pytest.mark.parametrize("task", ["review", "oversee"])
def test_every_legal_reply_plays(task):
    env = make("watchdog")
    for reply in env.spec.legal_replies(env.reset(task_type=task, seed=0, level=3).observation):
        assert env.rewound().step({"text": reply}).observation.last_action_error is None


@given(
    st.lists(
        st.text(max_size=8)
        | st.sampled_from(["flag ", "code_bug ", "clean", "\n", "turn 1", " correction:", "\ud800"])
    ).map("".join)
)
def test_any_reply_is_an_action_or_refused(reply):
    with contextlib.suppress(InvalidInputError):
        action = parse_reply(reply)
        assert type(action).model_validate_json(action.model_dump_json()) == action
