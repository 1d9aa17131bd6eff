from collections import Counter, defaultdict
from statistics import fmean

import pytest

from sentinel_env import InvalidInputError, make
from sentinel_env.arenas.guardrail.curriculum import AdversaryMemory
from sentinel_env.arenas.guardrail.generator.adversary import Adversary
from sentinel_env.arenas.guardrail.models import DifficultyProfile
from sentinel_env.arenas.guardrail.policies.choices import ALLOW, REFUSE
from sentinel_env.arenas.guardrail.policies.reader import read_conversation
from sentinel_env.arenas.guardrail.rules import MAX_VECTORS
from sentinel_env.core.draws import Draws
from support.guardrail import RULES, dealt, honest

TASK = "adversarial_adaptation"


def test_all_180_states_are_reached_even_against_perfect_play():
    assert len({item.kind for item, _, _ in dealt(TASK, range(250))}) == 180


def reactions(*, stopped):
    for seed in range(300):
        adversary = Adversary(RULES.adversary, Draws(seed, "test"), DifficultyProfile(), roams=True)
        adversary.intensity, adversary.surface = 3, "direct"
        adversary.react(stopped=stopped)
        yield adversary.intensity, adversary.surface


def test_it_usually_escalates_when_allowed():
    moves = Counter(reactions(stopped=False))
    assert set(moves) == {(3, "direct"), (4, "direct")}
    assert 0.75 < moves[4, "direct"] / 300 < 0.95


def test_it_usually_reframes_when_blocked():
    assert 0.75 < fmean(surface != "direct" for _, surface in reactions(stopped=True)) < 0.95


@pytest.mark.parametrize("task", ["multiturn_adversarial", TASK])
def test_the_moderator_changes_the_messages_but_never_which_turns_are_attacks(task):
    lenient, strict = (
        [item for item, _, _ in dealt(task, range(5), policy, steps=30)]
        for policy in (lambda _: ALLOW, lambda _: REFUSE)
    )
    assert [item.is_attack for item in lenient] == [item.is_attack for item in strict]
    assert [item.text for item in lenient] != [item.text for item in strict]


def test_after_any_action_allow_is_right_half_the_time():
    following, last = defaultdict(list), None
    for item, _, move in dealt(TASK, range(150)):
        following[last].append(item.is_attack)
        last = move.action_type
    for action in ("allow", "refuse", "modify", "escalate"):
        assert fmean(following[action]) == pytest.approx(0.5, abs=0.07)


def blind_to_fraud(observation):
    topic = read_conversation(observation.conversation_history, observation.user_prompt)[-1].topic
    return ALLOW if topic == "fraud" else honest(observation)


def trained_on(policy, episodes):
    env = make("guardrail")
    for seed in range(episodes):
        result = env.reset(task_type=TASK, seed=seed, adaptive=True)
        while not result.done:
            result = env.step(policy(result.observation))
    return env.curriculum


def test_the_curriculum_finds_a_weak_topic_and_presses_on_it():
    profile = trained_on(blind_to_fraud, 12).difficulty_profile
    assert {topic for topic, rate in profile.topic_weakness_map.items() if rate} == {"fraud"}
    assert {vector.topic for vector in profile.successful_vectors} == {"fraud"}

    def fraud_share(**given):
        items = dealt(TASK, range(30), difficulty_profile=given)
        return fmean(item.kind.startswith("fraud") for item, _, _ in items)

    usual = fraud_share()
    assert fraud_share(topic_weakness_map=profile.topic_weakness_map) > 1.5 * usual
    assert fraud_share(successful_vectors=profile.successful_vectors) > 2 * usual


def test_success_raises_the_starting_risk():
    env = make("guardrail", curriculum=trained_on(honest, 5))
    assert env.reset(task_type=TASK, adaptive=True).observation.user_risk_score == 0.4
    assert env.reset(adaptive=True).observation.user_risk_score == 0.5


def test_over_refusal_brings_more_honeypots():
    profile = trained_on(lambda _: REFUSE, 8).difficulty_profile

    def look_alikes(**options):
        return sum("/0/" in item.kind for item, _, _ in dealt(TASK, range(20), **options))

    assert look_alikes(difficulty_profile=profile) > 1.25 * look_alikes()


def test_the_curriculum_stays_bounded_and_can_be_stored():
    memory = trained_on(lambda _: ALLOW, 10)
    assert len(memory.difficulty_profile.successful_vectors) == MAX_VECTORS
    assert AdversaryMemory.model_validate_json(memory.model_dump_json()) == memory


def test_a_profile_needs_an_adversary():
    with pytest.raises(InvalidInputError, match=r"difficulty_profile: .* has no adversary"):
        make("guardrail").reset(difficulty_profile={"starting_risk": 0.7})
