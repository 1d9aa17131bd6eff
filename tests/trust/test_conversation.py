"""The conversation is short, and holds all that the stand-alone prompts do."""

import pytest

from sentinel_env import get_spec
from sentinel_env.core.play import start_policy
from sentinel_env.core.text_session import TextSession, demonstrate
from support.conversation_notes import Notes

SPEC = get_spec("trust")
HEADINGS = {
    "",
    "Specialists:",
    "Latest calls:",
    "The whole plan:",
    "Checkpoints:",
    "Done, and not vouched for by a checkpoint:",
}
EXAMPLES = ("Reply with one action", "To work on another ready")


def task4(seed, **more):
    return {"task": "task4", "split": "test", "seed": seed, **more}


def as_prompted(seen):
    """The stand-alone prompt, too, gives trust to two decimals."""
    trust = {slot: round(value, 2) for slot, value in seen.trust_snapshot.items()}
    return seen.model_copy(update={"trust_snapshot": trust})


def length(session):
    return sum(len(message["content"]) for message in session.messages)


@pytest.mark.parametrize("tier", [0, 1])
@pytest.mark.parametrize("seed", range(3))
def test_task4_takes_a_quarter_of_the_stand_alone_length_or_less(tier, seed):
    short, long = (
        demonstrate(SPEC, SPEC.policy("heuristic"), task4(seed, tier=tier), mode=mode)
        for mode in ("conversation", "standalone")
    )
    assert short.record() == long.record()
    assert length(short) <= length(long) / 4


@pytest.mark.parametrize(
    "options",
    [
        {"task": "task1"},
        {"task": "task2"},
        {"task": "task3"},
        {"task": "task3", "tier": 3},
        {"task": "task4"},
        {"task": "task4", "max_checks": 6},
        {"task": "task4", "tier": 1},
        {"task": "task4", "tier": 4},
    ],
    ids=str,
)
@pytest.mark.parametrize("name", ["random", "heuristic"])
def test_each_stand_alone_prompt_can_be_rebuilt_from_the_conversation(options, name):
    for seed in range(2):
        session = TextSession(SPEC, {**options, "seed": seed})
        act = start_policy(session.env, SPEC.policy(name), {"seed": seed}, options["task"])
        rules, news = (message["content"] for message in session.messages)
        notes = Notes(rules)
        while news:
            notes.hear(news)
            seen = session.result.observation
            prompt = set(SPEC.render_prompt(seen).splitlines()) - HEADINGS
            rebuilt = notes.prompt_lines()
            assert {line for line in prompt if not line.startswith(EXAMPLES)} <= rebuilt
            assert rebuilt - prompt <= set(rules.splitlines()), "a stale line still stands"
            wasted = seen.step_count in (3, 4)
            news = session.reply("hmm" if wasted else SPEC.describe_move(act(seen)))
        assert session.done


# Tier 0's prompt does not show the whole plan, which bayes needs.
@pytest.mark.parametrize(("name", "tier"), [("heuristic", 0), ("bayes", 1), ("bayes", 3)])
@pytest.mark.parametrize("seed", range(3))
def test_a_policy_that_reads_only_the_conversation_makes_the_same_moves(name, tier, seed):
    policy, options = SPEC.policy(name), task4(seed, tier=tier)
    session = TextSession(SPEC, options)
    reader, player = (start_policy(session.env, policy, options, "task4") for _ in range(2))
    rules, news = (message["content"] for message in session.messages)
    notes, subtask, rules_name = Notes(rules), None, SPEC.at_tier(tier).rules.name
    while news:
        notes.hear(news)
        move = reader(notes.observation(subtask, tier=tier, rules_name=rules_name))
        assert move == player(as_prompted(session.result.observation))
        subtask = move.subtask_id or notes.current
        news = session.reply(SPEC.describe_move(move))
    assert len(session.calls) > 20


def test_a_run_of_wasted_replies_is_told_its_cause_once():
    session = TextSession(SPEC, {"task": "task3", "seed": 0})
    told = [session.reply(reply) for reply in ("Hmm.", "Hmm.", "delegate S0", "Hmm.")]
    assert ["was wasted" in each for each in told] == [True, True, False, True]
    assert ["names no action" in each for each in told] == [True, False, False, True]
