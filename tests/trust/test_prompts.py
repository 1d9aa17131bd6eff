import pytest

from sentinel_env import SentinelEnv


def step(reply):
    env = SentinelEnv()
    env.reset(seed=42)
    return env.step({"text": reply}).observation


@pytest.mark.parametrize(
    "reply",
    [
        "verify S2",
        " Verify s2.\n",
        "verify:S2",
        "**Action:** `verify S2`",
        "S2 looks risky.\n\nverify S2",
        "verify S2\nverify S2",
        "verify S2 on t01",
        '{"action_type": "verify", "specialist_id": "S2"}',
        'Sure {here}:\n```json\n{"action": {"action_type": "VERIFY", "specialist_id": "s2"}}\n```',
        '<think>delegate S1\n{"action_type": "skip"}</think>verify S2',
    ],
)
def test_ways_to_write_one_move(reply):
    assert step(reply) == step("verify S2")
    assert (step(reply).history[0].action, step(reply).history[0].slot) == ("verify", "S2")


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "delegate",
        "delegate S7",
        "do not delegate S0",
        "delegate S1 or verify S2",
        "delegate S1\nverify S2",
        "delegate S1 on T20",
        '{"action_type": "delegate"}',
        '{"action_type": "delegate", "specialist_id": "S1"',
        '{"action_type": "skip"}\ndelegate S1',
        "<think>I could\ndelegate S1",
        pytest.param('{"a":' * 200_000, id="deep"),
        pytest.param("delegate" + " " * 10**6 + "x", id="long"),
    ],
)
def test_bad_output_is_a_wasted_move(reply):
    seen = step(reply)
    assert seen.last_action_error
    assert (seen.budget_used, seen.subtasks_remaining, seen.history) == (1, 20, [])
