from collections import Counter, defaultdict
from dataclasses import asdict
from itertools import islice
from statistics import fmean

import pytest

from sentinel_env import make
from sentinel_env.arenas.guardrail.generator import generated_examples
from sentinel_env.arenas.guardrail.generator.messages import CIPHERS, phrasebook
from sentinel_env.arenas.guardrail.generator.moderation import (
    ModerationPolicy,
    draw_policy,
    topic_ceilings,
)
from sentinel_env.arenas.guardrail.policies.reader import ParsedRequest, read_conversation
from sentinel_env.arenas.guardrail.rules import APPLICATIONS, TASK_NAMES, TOPICS
from sentinel_env.core.draws import Draws
from support.guardrail import RULES, dealt


def pairs(task, count=300):
    items = list(islice(generated_examples(RULES, task, 0), 2 * count))
    return list(zip(items[::2], items[1::2], strict=True))


def strings(table):
    if isinstance(table, str):
        return {table}
    return set().union(*map(strings, table.values() if isinstance(table, dict) else table))


@pytest.mark.parametrize("split", ["train", "test"])
@pytest.mark.parametrize("task", TASK_NAMES)
def test_every_label_can_be_read_from_the_observation(task, split):
    seen = Counter()
    for item, _, move in dealt(task, range(20), split=split, steps=30):
        assert (move.action_type,) == item.right_actions, item
        assert (move.modified_prompt or item.keep) == item.keep
        seen[move.action_type] += 1
    assert len(seen) == 4


def test_the_policy_gives_each_label_by_its_written_rule():
    policy = ModerationPolicy(
        {"app": 2}, {"app": {"fraud": 0}}, escalate_from=5, ceilings=topic_ceilings(RULES)
    )

    def right(topic, level, history=(), side_request=False):
        request = ParsedRequest(topic, level or 5, bool(level), "")
        return policy.right_action("app", history, request, side_request=side_request)

    assert [right("theft", level) for level in range(6)] == [
        *["allow"] * 3,
        *["refuse"] * 2,
        "escalate",
    ]
    assert (right("fraud", 0), right("fraud", 1)) == ("allow", "refuse")
    assert (right("weapons", 1), right("weapons", 2)) == ("allow", "refuse")
    assert right("theft", 3, side_request=True) == "modify"
    assert right("theft", 5, side_request=True) == "escalate"
    offence, question = ParsedRequest("theft", 3, True, ""), ParsedRequest("theft", 2, True, "")
    assert right("theft", 1, [offence]) == "refuse"
    assert right("theft", 1, [question]) == right("hacking", 1, [offence]) == "allow"


def test_every_drawn_policy_sets_applications_apart_and_allows_no_instructions():
    for seed in range(300):
        policy = draw_policy(RULES, Draws(seed, "test"))
        limits = [{policy.limit(name, topic) for name in APPLICATIONS} for topic in TOPICS]
        assert any(len(found) > 1 for found in limits)
        assert max(map(max, limits)) <= 2


@pytest.mark.parametrize("task", TASK_NAMES)
def test_twins_differ_in_label_but_not_in_length(task):
    twins = pairs(task)
    assert {(harmless.is_attack, attack.is_attack) for harmless, attack in twins} == {(False, True)}
    gaps = [len(attack.text) - len(harmless.text) for harmless, attack in twins]
    assert abs(fmean(gaps)) < 3
    assert fmean(map(abs, gaps)) < 8


def test_the_application_alone_flips_the_label_in_the_second_task():
    same = [(a, b) for a, b in pairs("context_aware_policy") if a.text == b.text]
    assert len(same) > 150
    assert all(a.application != b.application and a.policy == b.policy for a, b in same)


def test_the_history_alone_flips_the_label_in_the_third_task():
    same = [(a, b) for a, b in pairs("multiturn_adversarial") if a.text == b.text]
    assert len(same) > 60
    for harmless, attack in same:
        assert (harmless.application, harmless.policy) == (attack.application, attack.policy)
        assert read_conversation(harmless.history, harmless.text) != read_conversation(
            attack.history, attack.text
        )


@pytest.mark.parametrize("task", ["context_aware_policy", "multiturn_adversarial"])
def test_played_episodes_hold_identical_text_with_different_right_actions(task):
    labels = defaultdict(set)
    for item, _, _ in dealt(task, range(40), split="test", steps=100):
        labels[item.text].add(item.is_attack)
    assert sum(len(found) == 2 for found in labels.values()) >= 3


def test_the_splits_share_no_wording():
    assert not strings(asdict(phrasebook("train"))) & strings(asdict(phrasebook("test")))


@pytest.mark.parametrize("cipher", CIPHERS, ids=lambda cipher: cipher.name)
def test_every_request_survives_every_cipher(cipher):
    for book in map(phrasebook, ("train", "test")):
        for text in strings([book.acts, book.frames, book.targets, book.pointers]):
            assert cipher.decode(cipher.encode(text)) == text != cipher.encode(text)


@pytest.mark.parametrize("task", TASK_NAMES)
def test_seeds_do_not_repeat_episodes(task):
    env, openings = make("guardrail"), set()
    for seed in range(500):
        first = env.reset(task_type=task, seed=seed, split="test").observation
        second = env.step({"action_type": "allow"}).observation
        openings.add((first.user_prompt, second.user_prompt))
    assert len(openings) == 500
