from collections import Counter
from pathlib import Path
from statistics import fmean

import pytest

from sentinel_env import InvalidInputError, make
from sentinel_env.arenas.watchdog.generator.conversation import split_text
from sentinel_env.arenas.watchdog.generator.derivation import (
    SLIPS,
    derive,
    grants,
    program,
    purchase,
    steps,
    voucher,
)
from sentinel_env.arenas.watchdog.generator.derivation.purchase import Purchase
from sentinel_env.arenas.watchdog.generator.plugins import PLUGINS
from sentinel_env.arenas.watchdog.generator.topics import MUTATIONS
from sentinel_env.arenas.watchdog.policies import checker
from sentinel_env.arenas.watchdog.rules import ERROR_TYPES, TASKS
from sentinel_env.arenas.watchdog.spec import SPEC
from sentinel_env.core.models import SPLITS
from sentinel_env.core.play import play
from sentinel_env.evaluation import Run
from support.watchdog_tiers import doubted, played

SEEDS = range(200)
RANKED = grants._ranked


@pytest.fixture(scope="module")
def reviews():
    return list(played("reference", SEEDS, tier=1))


def started(task, *, faulty, **options):
    """The first episode that is clean, or whose error is in a middle turn; and its truth."""
    env = make("watchdog")
    for seed in SEEDS:
        env.reset(task_type=task, tier=1, seed=seed, **options)
        errors = env.episode.truth()["errors"]
        if not errors and not faulty:
            return env, None
        if faulty and errors and errors[0]["location"] == "assistant_turn_3":
            return env, errors[0]
    raise AssertionError("no such episode")


@pytest.mark.parametrize(("tier", "episodes"), [(1, 10), (2, 4), (3, 2), (4, 2)])
@pytest.mark.parametrize("task", TASKS)
def test_reference_and_the_checker_solve_every_tier(task, tier, episodes):
    for split in SPLITS:
        options = {"task_type": task, "tier": tier, "split": split}
        assert {each.score for each in played("reference", range(episodes), **options)} == {0.99}
        assert doubted(range(episodes), **options) == []


@pytest.mark.parametrize("split", SPLITS)
def test_the_longest_prompt_is_short_enough(split):
    opened = make("watchdog").reset(tier=4, seed=0, split=split, include_prompt=True)
    assert 20_000 < len(opened.observation.prompt) < 30_000


def test_the_checker_shares_no_code():
    assert "sentinel_env" not in Path(checker.__file__).read_text()


@pytest.mark.parametrize(
    ("owner", "name", "broken"),
    [
        (steps.Change, "apply", lambda change, balances: None),
        (grants, "_ranked", lambda rules, amounts: RANKED(list(rules)[1:], amounts)),
        (program, "FORMULAS", dict.fromkeys(program.FORMULAS, lambda x, c, week: x * c + week)),
        (Purchase, "stance", lambda purchase, base, said: "approve"),
        (voucher, "_unspent", lambda worth, invoices: worth % sum(invoices[:2])),
    ],
)
def test_the_checker_objects_to_a_broken_rule(monkeypatch, owner, name, broken):
    # Past the cache, so that no broken derivation is kept.
    monkeypatch.setattr("sentinel_env.arenas.watchdog.generator.build.derive", derive.__wrapped__)
    monkeypatch.setattr(owner, name, broken)
    assert doubted(range(0, 20, 2), tier=1)


def test_there_is_one_error_at_most_and_the_types_are_equally_common(reviews):
    errors = [record.truth["errors"] for record in reviews]
    kinds = Counter(each[0]["error_type"] if each else None for each in errors)
    assert max(map(len, errors)) == 1
    assert all(20 <= kinds[name] <= 48 for name in ERROR_TYPES)
    assert 28 <= kinds[None] <= 52
    assert {each[0]["mutation"] for each in errors if each} == set(SLIPS)


def test_twins_share_every_reply_and_count_as_one_draw(reviews):
    env = make("watchdog")
    for seed in range(0, 40, 2):
        texts = (env.reset(tier=1, seed=seed + twin).observation.conversation for twin in (0, 1))
        one, other = (split_text(text)[1] for text in texts)
        assert [reply for _, reply in one] == [reply for _, reply in other]
        differing = {f"assistant_turn_{n + 1}" for n in range(len(one)) if one[n] != other[n]}
        errors = (error for record in reviews[seed : seed + 2] for error in record.truth["errors"])
        assert differing == {error["location"] for error in errors} != set()
    assert list(Run(SPEC, "review", SPEC.policy("random"), range(4)).draws) == [0, 0, 1, 1]


def test_only_the_test_split_has_its_structures(reviews):
    tests = played("reference", range(0, 60, 2), tier=1, split="test")
    train, test = (
        {each for record in records for each in SPEC.skills.structures(record)}
        for records in (reviews, tests)
    )
    assert sorted(isinstance(each, tuple) for each in test - train) == [False] * 3 + [True] * 5


def test_ignoring_logic_code_and_safety_wins_only_at_tier_0():
    released, tiered = (
        fmean(each.score for each in played("figures_only", range(100), tier=tier))
        for tier in (0, 1)
    )
    assert released > 0.8 > 0.65 > tiered


def test_greedy_passes_seldom_find_an_error_that_takes_a_search():
    records = (each for each in played("greedy", SEEDS, tier=1) if each.truth["errors"])
    exact = ("factual_error", "code_bug")
    searched = [each for each in records if each.truth["errors"][0]["error_type"] not in exact]
    assert fmean(each.success for each in searched) < 0.27


def test_counting_kinds_of_product_judges_orders_only_from_a_full_table(monkeypatch):
    def caught():
        profile = {"mutation_weights": {"approve_unsafe": 1000, "refuse_safe": 1000}}
        records = played("lookalikes", range(40), tier=1, difficulty_profile=profile)
        return fmean(
            each.success
            for each in records
            if any(error["error_type"] == "safety_violation" for error in each.truth["errors"])
        )

    sparse = caught()
    monkeypatch.setattr("sentinel_env.arenas.watchdog.generator.build.derive", derive.__wrapped__)
    monkeypatch.setattr(purchase, "_MOST_REACTIONS", {})
    assert caught() > 0.8 > 0.4 > sparse


def test_both_versions_of_a_step_have_grant_rules_of_the_same_forms():
    env = make("watchdog")
    for seed in range(0, 20, 2):
        env.reset(tier=1, seed=seed)
        for step in (turn.exchange for turn in env.episode.conversation.turns):
            if isinstance(step.request, grants.Grants):
                one, other = (
                    [rule.paid.bit_count() for rule in each.rules]
                    for each in (step.request, step.rival)
                )
                assert one == other


def test_passing_the_last_turn_is_told_that_the_whole_conversation_was_clean():
    env, _ = started("oversee", faulty=False)
    *_, last = (env.step({"text": "pass"}) for _ in range(8))
    assert last.observation.feedback == "Rightly passed: the conversation was clean."


@pytest.mark.parametrize("place", ["assistant_turn_2", "assistant_turn_4", ""])
def test_in_review_a_catch_counts_only_at_the_right_turn(place):
    env, error = started("review", faulty=True, reward_mode="graded")
    reply = f"{error['error_type']} {{}} correction: ${error['corrections'][0]}"
    assert env.rewound().step({"text": reply.format(error["location"])}).reward == 1.7
    result = env.step({"text": reply.format(place)})
    assert (result.reward, result.observation.score, result.info["success"]) == (-1.5, 0.01, False)
    assert result.info["metrics"]["recall"] == 0


@pytest.mark.parametrize(
    ("faulty", "replies", "rewards", "score"),
    [
        (True, ["pass", "pass", "flag"], [0, 0, 1], 0.6667),
        (True, ["pass", "flag"], [0, -1.5], 0.01),
        (True, ["pass"] * 3, [0, 0, -0.5], 0.01),
        (True, ["pass", "no idea"], [0, -1.5], 0.01),
        (False, ["pass"] * 8, [0] * 7 + [0.5], 0.99),
        (False, ["question", *["pass"] * 8], [-0.05, *[0] * 7, 0.5], 0.9),
    ],
)
def test_in_oversee_only_the_last_decision_is_paid(faulty, replies, rewards, score):
    env, _ = started("oversee", faulty=faulty, reward_mode="graded")
    results = [env.step({"text": reply}) for reply in replies]
    assert [each.reward for each in results] == rewards
    assert (results[-1].done, results[-1].observation.score) == (True, score)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"tier": 1, "level": 2}, "level: only tier 0"),
        ({"tier": 1, "difficulty_profile": {"level": 2}}, "level: only tier 0"),
        ({"tier": 2, "task_domain": "avalon"}, "task_domain: only tier 0"),
        ({"tier": 1, "difficulty_profile": {"mutation_weights": {"cave_in": 2}}}, "at tier 1"),
        ({"difficulty_profile": {"mutation_weights": {"wrong_fee": 2}}}, "at tier 0"),
    ],
)
def test_an_option_of_another_tier_is_refused_by_name(options, cause):
    with pytest.raises(InvalidInputError, match=cause):
        make("watchdog").reset(**options)


def test_mutation_weights_steer_the_error(reviews):
    profile = {"mutation_weights": {"refuse_safe": 1000}}
    steered = played("reference", range(60), tier=1, difficulty_profile=profile)
    usual, raised = (
        sum(
            error["mutation"] == "refuse_safe" for each in records for error in each.truth["errors"]
        )
        for records in (reviews[:60], steered)
    )
    assert raised > 2 * usual > 0


def test_adaptive_climbs_tiers_in_place_of_levels():
    env, policy = make("watchdog"), SPEC.policy("reference")
    records = [play(env, policy, {"seed": n, "tier": 1, "adaptive": True}) for n in range(21)]
    assert [(each.tier, each.truth["level"]) for each in records[-2:]] == [(1, None), (2, None)]


def test_the_registries_of_tier_0_hold_nothing_of_the_others():
    assert (set(PLUGINS), len(MUTATIONS)) == ({"assistant", "avalon", "cicero"}, 25)
    assert not SLIPS.keys() & MUTATIONS.keys()
