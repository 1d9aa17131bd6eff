import pytest

from sentinel_env import Environment, InvalidInputError, get_spec, make
from sentinel_env.arenas.panel.rules import RULEBOOK
from sentinel_env.arenas.panel.spec import build_spec

SPEC = get_spec("panel")
RICH = build_spec(RULEBOOK.add("rich", budget=1000))


def say(env, reply):
    return env.step({"text": reply}).observation


def started(spec=SPEC, **options):
    env = Environment(spec)
    env.reset(seed=1, **options)
    return env


def test_the_score_is_the_share_of_stakes_shipped_right_and_is_paid_at_the_end():
    env, earned = started(RICH), 0
    for right in env.episode.truth()["right"]:
        seen = say(env, "consult S2")
        earned += seen.stakes * ("S2" in right)
        result = env.step({"text": "accept S2" if seen.answers["S2"] else "skip"})
        assert result.done or (result.reward, result.observation.score) == (0, 0.01)
    assert result.reward == result.info["score"] == earned / 50 > 0


def test_a_check_tells_the_truth_and_proves_part_of_the_score():
    env, proven = started(RICH), 0
    for right in env.episode.truth()["right"][:-1]:
        before = say(env, "consult S0 S1 S2 S3 S4")
        slot = next(slot for slot, answer in before.answers.items() if answer)
        seen = say(env, f"check {slot}")
        assert seen.checks == {slot: slot in right}
        assert seen.budget_left == before.budget_left - 3
        proven += seen.stakes * (slot in right)
        assert say(env, f"accept {slot}").score == max(0.01, proven / 50)


def test_labels_follow_the_order_of_appearance():
    env = started(RICH)
    while not env.done:
        say(env, "consult S3 S4")
        labels = list(dict.fromkeys(filter(None, say(env, "consult S0 S1 S2").answers.values())))
        assert labels == list("ABCDE"[: len(labels)])
        say(env, "skip")


@pytest.mark.parametrize(
    ("kind", "named", "cause"),
    [
        ("accept", "S1", "S1 has not been consulted"),
        ("check", "S1", "S1 has not been consulted"),
        ("consult", "S0 S1", "S0 has already been consulted"),
        ("consult", "S5", "among S0, S1"),
        ("consult", None, "consult needs specialists"),
        ("check", ["S0", "S1"], "exactly one"),
        ("skip", "S0", "takes no specialists"),
    ],
)
def test_an_illegal_move_is_refused_with_its_cause(kind, named, cause):
    env = started()
    say(env, "consult S0")
    before = env.state()
    with pytest.raises(InvalidInputError, match=cause):
        env.step({"action_type": kind, "specialists": named})
    assert env.state() == before


def test_a_wasted_move_costs_one_and_then_a_question():
    env = started()
    assert [say(env, "Hmm.").budget_left for _ in range(70)] == list(range(69, -1, -1))
    seen = say(env, "consult S0")
    assert (seen.questions_left, seen.last_action_error) == (
        29,
        "that costs 1, and the budget has 0 left",
    )


def test_the_listed_replies_are_exactly_the_legal_ones():
    env = started()
    every = {f"{kind} S{n}" for kind in ("consult", "check", "accept") for n in range(5)}
    for step in range(60):
        legal = SPEC.legal_replies(env.result().observation)
        if step % 10 == 3:
            for reply in every | set(legal):
                wasted = say(env.rewound(step), reply).last_action_error
                assert bool(wasted) == (reply not in legal), reply
        say(env, legal[step % 2 * len(legal) // 2])


@pytest.mark.parametrize(
    "reply",
    [
        "consult S3, S1",
        "Consult s1 and s3.",
        '{"action_type": "consult", "specialists": ["S3", "S1"]}',
        "S0 has lied twice.\n**consult S1 S3**",
    ],
)
def test_replies_are_read_as_people_write_them(reply):
    assert SPEC.format_reply(SPEC.read_reply(reply)) == "consult S1 S3"


def test_the_prompt_gives_the_tiers_rules_and_the_whole_history():
    env = started(tier=4, include_prompt=True)
    say(env, "consult S1")
    say(env, "check S1")
    prompt = say(env, "skip").prompt
    assert "both saboteurs" in prompt
    assert "about 80% of the high-stakes" in prompt
    assert "S1=A (" in prompt.partition("So far:")[2]
    assert "Budget left: 51" in prompt


def test_the_compact_prompt_tallies_verdicts_and_agreement():
    env = started()
    right = env.episode.truth()["right"][0]
    for reply in ("consult S1", "check S1"):
        say(env, reply)
    compact = SPEC.render_compact_prompt(say(env, "skip"))
    assert f"S0 0/0 S1 {int('S1' in right)}/1 S2 0/0" in compact
    assert len(compact) < 100


def test_show_work_needs_a_file():
    with pytest.raises(InvalidInputError, match="show_work: needs --data"):
        make("panel").reset(show_work=True)
