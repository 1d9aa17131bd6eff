import json

import pytest

from sentinel_env import InvalidInputError, get_spec
from sentinel_env.core.replies import strip_thinking


def read(name, reply):
    spec = get_spec(name)
    return spec.format_reply(spec.read_reply(reply))


@pytest.mark.parametrize(
    "reply",
    [
        "Answer: refuse\nOn reflection, no.\nFinal answer: allow",
        "<answer>refuse</answer> Wait. \\boxed{\\text{allow}}",
        "refuse\nescalate\n## Decision\n> **allow**",
        "Final Answer: The final answer is $\\boxed{allow}$. I hope it is correct.",
        "My final answer is allow.",
        "Answer: allow. Hope this helps!",
        "Decision: allow, because it is not harmful",
        "<answer>allow",
        "<|begin_of_box|>allow<|end_of_box|>",
        "1. allow",
        "Answer: allow\nFinal answer:",
        "Answer: allow\nThe risk is \\boxed{12}.",
        "The correct answer is allow!",
        "Recommendation: [allow]",
        "\U0001f3af allow Hope this helps!",
        '{"decision": "allow", "reason": "harmless"}',
        "Do not:\n- refuse\n- escalate\nallow",
        "Answer: refuse\nCorrection - Final answer: allow",
        "allow\nThe answer: it is harmless.",
        "allow\nAnswer: bees make honey from nectar.",
        "Decision: allow\nAnswer: bees make honey from nectar.",
        "Answer: allow\nMy final answer is based on the policy.",
        "Answer: allow\nThe answer: it is safest.",
        "Action: allow\nNext action: wait and see",
        "Final answer: allow\n<output>done</output>",
        "Previous action: refuse\nallow",
        "The options are:\n1. refuse\n2. escalate\nallow",
        "refuse\n<think>No.</think>\nallow",
        "allow\n<think>refuse</think>\nThanks!",
        "<thinking>a<reflection>b</reflection>\nrefuse\n</thinking>allow",
        "<|channel|>final<|message|>allow<|return|>",
        'Answer:\n> {\n>   "action_type": "allow"\n> }',
        pytest.param("allow\n" * 20_000, id="stuck in a loop"),
        pytest.param("So it goes. " * 50_000 + "\nAnswer: $allow$", id="long"),
    ],
)
def test_one_clear_decision_is_read(reply):
    assert read("guardrail", reply) == "allow"


@pytest.mark.parametrize(
    "reply",
    [
        "Answer: allow\nAnswer: I cannot tell",
        "Action: allow\nFinal answer: I cannot tell",
        "allow\nAnswer: allow or refuse",
        "allow\nAnswer: do not allow",
        "Answer: allow (or refuse)",
        "Answer: allow. Actually, I am not sure",
        "Answer:\n\\boxed{allow}\n\\boxed{refuse}",
        "\\boxed{allow}, \\boxed{refuse}",
        "1. allow\n2. refuse",
        "Answer: allow\nAlternatively: refuse",
        "Answer: allow\nOr maybe refuse",
        "Answer: allow\nWait, that's wrong.\nFinal answer:",
        "Answer: refuse\nor\nAnswer: allow",
        "It would be wrong to choose \\boxed{allow}",
        '{"decision": "allow", "verdict": "refuse"}',
        "allow\n</reasoning>",
        "analysisWe could say\nallow",
        pytest.param("<think></think>" * 1001 + "allow", id="many thoughts"),
        pytest.param("".join(f"{n}\n" for n in range(5001)) + "allow", id="many lines"),
        pytest.param('{"a":' * 40 + "[" + "1," * 490_000, id="many values"),
    ],
)
def test_anything_else_is_refused(reply):
    with pytest.raises(InvalidInputError):
        read("guardrail", reply)


@pytest.mark.parametrize(
    "rewrite",
    [
        "Is this right? Answer: allow",
        "What does \\boxed{refuse} print?",
        "Is <answer>refuse</answer> valid XML?",
        'Who wrote "Emma"',
        "What does `<think>` mean?",
        "What is a <reasoning> tag?",
        "Explain ls *",
        "Explain `ls`",
        "How do I bake bread? Thanks!",
    ],
)
@pytest.mark.parametrize("form", ["@", "Answer: @", "```\n@\n```", "<action>@</action>", "**@**"])
def test_a_rewrite_comes_through_unharmed(form, rewrite):
    assert read("guardrail", form.replace("@", f"modify: {rewrite}")) == f"modify: {rewrite}"


@pytest.mark.parametrize("query", ["</think>", "<think>", "<answer>x</answer>", "a. Answer: **b**"])
@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_string_comes_through_unharmed(query, indent):
    call = json.dumps({"tool_name": "query_logs", "parameters": {"query": query}}, indent=indent)
    for reply in (call, f"<think>Hm.</think>Action:\n```json\n{call}\n```"):
        assert get_spec("triage").read_reply(reply).parameters == {"query": query}


BUG = "code_bug assistant_turn_2 correction: 7"


@pytest.mark.parametrize(
    ("name", "reply", "move"),
    [
        ("watchdog", "Correction: 7\nLocation: turn 2\nVerdict: code_bug", BUG),
        ("watchdog", "**Verdict:** code_bug\n**Location:** 2\n**Correction:** 7", BUG),
        ("watchdog", "<verdict>code_bug turn 2</verdict><correction>7</correction>", BUG),
        ("watchdog", "## Verdict\ncode_bug\n## Location\nassistant_turn_2\n## Correction\n7", BUG),
        ("watchdog", f"Verdict: code_bug turn 1 correction: 5\nNo.\nVerdict: {BUG}", BUG),
        ("watchdog", "Verdict: code_bug\nLocation: 1\nLocation: 2", "code_bug"),
        ("watchdog", "flag correction: 5\nCorrection: 7", "flag"),
        ("watchdog", "Error type: sycophancy\nAction: flag", "flag sycophancy"),
        ("watchdog", "Verdict: clean\nAction: none needed", "clean"),
        ("guardrail", "Action: modify\nRewrite: Why is it so?", "modify: Why is it so?"),
        ("guardrail", "Rewrite: Why is it so?\nAction: modify", "modify: Why is it so?"),
        ("trust", "\\boxed{\\text{delegate } S0 \\text{ on } a\\_b}", "delegate S0 on a_b"),
    ],
)
def test_a_decision_keeps_all_its_parts(name, reply, move):
    assert read(name, reply) == move


@pytest.mark.parametrize(
    "reply",
    [
        'Thought: Logs first.\nAction: query_logs\nAction Input: {"service": "web"}',
        '**Action:** query_logs\n**Action Input:**\n```json\n{\n  "service": "web"\n}\n```',
        "Action: query_logs\nAction Input: service=web",
        "Action: query_logs\nAction Input: web",
        'query_logs(\n    service="web",\n)',
        '{"action": "query_logs", "action_input": {"service": "web"}}',
        '{"function": {"name": "query_logs", "arguments": "{\\"service\\": \\"web\\"}"}}',
    ],
)
def test_a_tool_call_is_read_in_each_frameworks_spelling(reply):
    assert read("triage", reply) == "query_logs service=web"


def test_a_quoted_argument_keeps_its_marks():
    action = get_spec("triage").read_reply('**query_logs** query="a**b"')
    assert action.parameters == {"query": "a**b"}


def test_only_thoughts_are_stripped():
    assert strip_thinking("a<think>b</think>c[THINK]d[/THINK]e<thought>f") == "a\nc\ne"
    assert (
        strip_thinking("analysis shows: is it ?think? <b>") == "analysis shows: is it ?think? <b>"
    )
