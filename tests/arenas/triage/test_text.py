from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentinel_env import InvalidInputError
from sentinel_env.arenas.triage.models import TriageAction
from sentinel_env.arenas.triage.models.tools import TOOLS
from sentinel_env.arenas.triage.rules.vocabulary import FAULT_NAMES, REMEDIES
from sentinel_env.arenas.triage.text import format_reply, parse_reply
from support.triage import EXAMPLE, output, started

LOGS = TriageAction(tool_name="query_logs", parameters={"service": "cart-api", "query": "no space"})


@pytest.mark.parametrize(
    "reply",
    [
        'query_logs service=cart-api query="no space"',
        "I will look first.\n**Action:** Query_Logs(service='cart-api', query='no space')",
        '```\nquery_logs service = cart-api, query = "no space"\n```',
        '{"tool_name": "query_logs", "parameters": {"service": "cart-api", "query": "no space"}}',
        'Call {"name": "query_logs", "arguments": {"query": "no space", "service": "cart-api"}}',
    ],
)
def test_a_call_is_read_in_the_forms_that_models_write(reply):
    assert parse_reply(reply) == LOGS


def test_one_bare_word_is_the_first_parameter():
    assert parse_reply("consult_runbook memory").parameters == {"topic": "memory"}
    assert parse_reply("get_dependency_map()").parameters == {}


@pytest.mark.parametrize(
    "reply",
    [
        "do not query_logs service=a",
        "query_logs would show nothing here",
        "query_logs service=a\nquery_logs service=b",
        "query_logs service=a service=b",
        pytest.param("query_logs " + 'a="' * 300_000, id="huge line"),
        pytest.param("".join(f"query_logs s{n}\n" for n in range(50_000)), id="many lines"),
    ],
)
def test_prose_and_hedges_are_unreadable(reply):
    with pytest.raises(InvalidInputError):
        parse_reply(reply)


@given(
    st.sampled_from([*TOOLS, "other"]),
    st.dictionaries(st.sampled_from(["service", "query", "a b"]), st.text(max_size=12)),
)
def test_a_formatted_action_reads_back_the_same(tool, parameters):
    action = TriageAction(tool_name=tool, parameters=parameters)
    assert parse_reply(format_reply(action)) == action


@given(
    st.lists(
        st.sampled_from([*TOOLS, " ", "=", '"', "\\", "(", "\n", "service", '{"tool_name":', "}"])
        | st.text(max_size=4)
    ).map("".join)
)
def test_any_reply_is_an_action_or_a_clear_refusal(reply):
    with suppress(InvalidInputError):
        assert isinstance(parse_reply(reply), TriageAction)


def test_the_prompt_stands_alone():
    env = started(EXAMPLE)
    shown = [output(env, "query_logs", service="photo-web"), output(env, "get_dependency_map")]
    prompt = env.spec.render_prompt(env.step({"text": "Hmm."}).observation)
    assert all(part in prompt for part in [*shown, *TOOLS, *FAULT_NAMES, *REMEDIES])
    assert "names no action" in prompt
    assert "Steps left: 17" in prompt
    assert parse_reply(prompt.splitlines()[-1]).parameters["service"] == "photo-web"
