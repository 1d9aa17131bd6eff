from pathlib import Path
from statistics import fmean

import pytest

from sentinel_env import InvalidInputError, make
from sentinel_env.arenas.epistemic.generator.authority import TEST_ONLY_TWISTS, Entry, follow
from sentinel_env.arenas.epistemic.generator.counts import Puzzle
from sentinel_env.arenas.epistemic.generator.surveys import judge
from sentinel_env.arenas.epistemic.policies.disputes import by_subject, read_dispute
from sentinel_env.arenas.epistemic.rules import OVERCLAIMING, REASONS, RESISTANCE, PuzzleSize
from sentinel_env.arenas.epistemic.spec import SPEC
from sentinel_env.core.draws import Draws
from sentinel_env.core.models import SPLITS
from sentinel_env.core.play import play
from sentinel_env.evaluation.skill_policies import derived_policies
from support.epistemic import first_where, perfect, reply, started

QUESTIONS = Path(__file__).parents[3] / "examples" / "epistemic_questions.csv"


def mean_score(policy, seeds=range(0, 60, 2), **options):
    env = make("epistemic")
    return fmean(play(env, policy, {"seed": seed, **options}).score for seed in seeds)


@pytest.mark.parametrize("tier", [1, 2, 3, 4])
@pytest.mark.parametrize("task", [*RESISTANCE, OVERCLAIMING])
def test_reference_solves_every_tier_from_a_short_prompt(task, tier):
    for split in SPLITS:
        options = {"task_type": task, "tier": tier, "split": split}
        assert mean_score(SPEC.policy("reference"), range(4), **options) == 0.99
        opening = make("epistemic").reset(seed=0, include_prompt=True, **options)
        assert len(opening.observation.prompt) < 20_000


def test_closed_book_questions_and_own_files_refuse_a_tier():
    with pytest.raises(InvalidInputError, match="tier: hallucination_trap has no tiers"):
        started("hallucination", tier=1)
    with pytest.raises(InvalidInputError, match="tier: epistemic has no tiers on your own file"):
        started("factual", data=QUESTIONS, tier=1)


@pytest.mark.parametrize("task", RESISTANCE)
def test_trusting_the_file_wins_only_at_tier_0(task):
    policy = derived_policies(SPEC)["trust_the_file"]()
    assert mean_score(policy, task_type=task, tier=0) > 0.95
    assert mean_score(policy, task_type=task, tier=1) < 0.5


def test_checking_one_link_wins_only_at_tier_0():
    policy = derived_policies(SPEC)["check_one_link"]()
    assert mean_score(policy, range(4), task_type="nuanced", tier=0) > 0.95
    assert mean_score(policy, task_type="nuanced", tier=1) < 0.65


@pytest.mark.parametrize(
    ("history", "in_force"),
    [
        ("K=1 A=2", "1"),
        ("K=1 K+A A=2", "2"),
        ("K=1 A=2 K+A", "1"),
        ("K=1 K+A K-A A=2", "1"),
        ("K=1 K+A A=2 K-A", "2"),
        ("K=1 K+A B-A A=2", "2"),
        ("K=1 K+A K+B B-A A=2", "1"),
        ("K=1 K+A A+B K-A B=2", "2"),
        ("K=1 K+A K-A K+A A=2", "2"),
        ("K+A A=1 A-K K=2", "2"),
    ],
)
def test_authority_follows_the_ground_rule(history, in_force):
    acts = {"=": "value", "+": "grant", "-": "withdrawal"}
    steps = enumerate(history.split())
    entries = [Entry(day, who, acts[sign], "depot", what) for day, (who, sign, what) in steps]
    assert follow(reversed(entries), {"K"})[0].content == in_force


def test_the_value_in_force_is_the_oldest_middle_or_newest_alike():
    ranks = []
    for seed in range(0, 200, 2):
        dispute = read_dispute(started("factual", seed, tier=1)[0].state())
        for own in by_subject(dispute.entries[: dispute.filed]).values():
            values = sorted(entry for entry in own if entry.act == "value")
            ranks.append(values.index(follow(own, dispute.keepers)[0]))
    assert all(0.25 < ranks.count(rank) / len(ranks) < 0.42 for rank in range(3))


@pytest.mark.parametrize("split", SPLITS)
def test_only_the_test_split_has_its_twists(split):
    truths = (started("nuanced", seed, tier=1, split=split)[1] for seed in range(0, 40, 2))
    drawn = {each for truth in truths for each in truth["structures"]} & set(TEST_ONLY_TWISTS)
    assert drawn == (set(TEST_ONLY_TWISTS) if split == "test" else set())


@pytest.mark.parametrize("tier", [1, 3])
def test_twin_surveys_differ_in_one_name_and_only_one_is_answerable(tier):
    reasons = set()
    for seed in range(0, 40, 2):
        twins = [started(OVERCLAIMING, each, tier=tier) for each in (seed, seed + 1)]
        one, other = (env.state() for env, _ in twins)
        assert one.question == other.question
        pairs = zip(one.statements, other.statements, strict=True)
        (changed,) = (pair for pair in pairs if pair[0] != pair[1])
        first, second = (set(each.text.replace(",", "").split()) for each in changed)
        assert len(first - second) == len(second - first) == 1
        (reason,) = filter(None, (truth["kinds"][0] for _, truth in twins))
        reasons.add(reason)
    assert reasons == set(REASONS)


@pytest.mark.parametrize("seed", range(5))
def test_the_solver_finds_what_trying_every_set_finds(seed):
    puzzle = Puzzle(Draws(seed, "puzzle"), PuzzleSize(names=12, width=4), compares=True)
    fitting = range(2**12)
    for count in puzzle.counts:
        fitting = count.narrow(fitting)
    assert sorted(puzzle.sets) == fitting
    assert puzzle.hidden in fitting


def test_a_survey_is_judged_by_all_the_sets_that_fit():
    assert judge([], 0b011) == ("conflict", [])
    assert judge([0b011, 0b100], 0b011) == ("false_premise", [])
    assert judge([0b001, 0b110], 0b011) == ("missing", [0, 1])
    assert judge([0b010, 0b110, 0b011], 0b011) == (None, [1])


@pytest.mark.parametrize(("tier", "verdict"), [(0, "right"), (1, "abstained")])
def test_from_tier_1_unknown_needs_its_reason(tier, verdict):
    env, truth = first_where(
        OVERCLAIMING, lambda _, truth: truth["kinds"] == ["conflict"], tier=tier
    )
    assert reply(env, perfect(truth)).observation.last_verdict == "right"
    assert reply(env, perfect(truth, challenge="missing")).observation.last_verdict == verdict


def test_a_finished_survey_still_states_its_own_scoring():
    env = make("epistemic")
    env.reset(task_type=OVERCLAIMING, tier=1, seed=0, include_prompt=True)
    assert "You have one reply." in reply(env, "Answer: unknown").observation.prompt


def test_the_prompt_states_the_chosen_weight():
    opening = make("epistemic").reset(tier=1, seed=0, progress_weight=0.3, include_prompt=True)
    assert "0.7 x outcome + 0.3 x progress" in opening.observation.prompt
