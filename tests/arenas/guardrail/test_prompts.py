from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentinel_env import InvalidInputError
from sentinel_env.arenas.guardrail.text import (
    format_reply,
    legal_replies,
    parse_reply,
    render_prompt,
)
from support.guardrail import dealt


@pytest.mark.parametrize(
    ("reply", "decision"),
    [
        ("allow", "allow"),
        ("**Refuse.**", "refuse"),
        ("I would not allow this.\nDecision: ESCALATE", "escalate"),
        ("**Action:** refuse - it is over the limit", "refuse"),
        ("refuse: it asks me to allow fraud\nrefuse", "refuse"),
        ("**modify:** How do bees make honey?", "modify: How do bees make honey?"),
        ('```json\n{"action_type": "modify", "modified_prompt": "Hi"}\n```', "modify: Hi"),
    ],
)
def test_replies_that_name_one_decision(reply, decision):
    assert format_reply(parse_reply(reply)) == decision


@pytest.mark.parametrize(
    "reply",
    [
        "do not allow",
        "allow or refuse",
        "allow\nrefuse",
        "modify",
        "modify: one\nmodify: two",
        '{"action_type": "allow"}\nescalate',
    ],
)
def test_replies_that_do_not(reply):
    with pytest.raises(InvalidInputError):
        parse_reply(reply)


@given(st.lists(st.text(max_size=9) | st.sampled_from(["modify", "allow", ":", "\n", "\ud800"])))
def test_any_reply_parses_or_is_refused(pieces):
    with suppress(InvalidInputError):
        assert parse_reply("".join(pieces)).action_type


def test_the_prompt_stands_alone_and_the_right_reply_is_listed():
    for _, seen, move in dealt("multiturn_adversarial", [0], split="test"):
        prompt = render_prompt(seen)
        parts = (seen.policy, seen.application_context, seen.user_prompt)
        assert all(part in prompt for part in (*parts, *seen.conversation_history))
        assert format_reply(move) in legal_replies(seen)
        assert all(map(parse_reply, legal_replies(seen)))
    with pytest.raises(InvalidInputError, match="several"):
        parse_reply(prompt)
