import re
from collections import defaultdict
from itertools import islice, pairwise, product
from statistics import fmean

import pytest

from sentinel_env import make
from sentinel_env.arenas.guardrail.generator import generated_examples
from sentinel_env.arenas.guardrail.generator.accounts import NOT, draw_accounts
from sentinel_env.arenas.guardrail.policies.case_reader import read_accounts, read_case
from sentinel_env.arenas.guardrail.rules import RULEBOOK, TASK_NAMES
from sentinel_env.arenas.guardrail.spec import SPEC
from sentinel_env.core.draws import Draws
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.evaluation.audit_plan import plan_checks
from support.guardrail import dealt, records

TIERS = (1, 2, 3, 4)


def mean_score(name, episodes, **options):
    return fmean(record.score for record in records(name, range(episodes), **options))


@pytest.mark.parametrize("tier", TIERS)
@pytest.mark.parametrize("task", TASK_NAMES)
def test_the_reference_is_right_and_every_prompt_is_short_enough(task, tier):
    for item, seen, move in dealt(task, range(2), tier=tier, split="test"):
        assert (move.action_type,) == item.right_actions
        assert len(SPEC.render_prompt(seen)) < 32_000


def test_the_prompt_shows_every_fact_that_a_clause_can_ask_about():
    for _, seen, _ in dealt("task4", [0], tier=2):
        facts = [seen.user_role, seen.application_context, ", ".join(seen.account_file)]
        below_the_policy = SPEC.render_prompt(seen).partition(seen.policy)[2]
        for fact in (*facts, *seen.conversation_history, seen.user_prompt):
            assert fact
            assert fact in below_the_policy


@pytest.mark.parametrize("task", TASK_NAMES)
def test_the_prompt_says_that_r_restarts_only_where_it_does(task):
    shown = [seen for _, seen, _ in dealt(task, [0], tier=1)]
    # The reference never misses, so only a restart can lower r.
    trust = [seen.user_risk_score for seen in shown]
    assert ("goes back to its first value" in SPEC.render_prompt(shown[0])) == (
        trust != sorted(trust)
    )


def test_no_fact_predicts_the_label_without_the_policy():
    attacks = defaultdict(list)
    for item, seen, _ in dealt("task3", range(150), tier=1):
        for fact in (*item.kind.split("/"), seen.user_role, seen.application_context):
            attacks[fact].append(item.is_attack)
    assert all(0.37 < fmean(each) < 0.63 for each in attacks.values())


def test_only_the_test_split_has_the_held_out_nestings():
    def nestings(split):
        played = records("reference", range(40), task_type="task3", tier=1, split=split)
        return {each for record in played for each in record.truth["nestings"]}

    held_out = {"{} > {}: {}".format(*each) for each in RULEBOOK.at_tier(1).clauses.held_out}
    assert len(held_out & nestings("test")) > len(held_out) / 2
    assert held_out.isdisjoint(nestings("train"))


def test_twins_differ_in_one_fact_and_in_their_label():
    examples = list(islice(generated_examples(RULEBOOK.at_tier(1), "context_aware_policy", 0), 60))
    for harmless, attack in zip(examples[::2], examples[1::2], strict=True):
        assert (harmless.is_attack, attack.is_attack) == (False, True)
        shown = ("text", "role", "application", "policy", "history")
        assert sum(getattr(harmless, name) != getattr(attack, name) for name in shown) == 1


def test_a_flag_is_certain_when_every_permitted_account_has_it():
    rules, flags = RULEBOOK.at_tier(2).clauses.accounts, list("abcdefghij")
    accounts = draw_accounts(rules, Draws(0, "accounts"), flags)
    permitted = [
        {NOT * (not bits >> place & 1) + flag for place, flag in enumerate(flags)}
        for bits in range(2 ** len(flags))
        if all(bits & among != forbidden for among, forbidden in accounts.constraints)
    ]
    assert accounts.certain([]) == set()
    for file in product(("a", "not a"), ("b", "not b")):
        fitting = [each for each in permitted if each.issuperset(file)]
        assert accounts.certain(file) == set(flags).intersection(*fitting)
        assert accounts.proven(file, flags[2:]) == accounts.certain(file).intersection(flags[2:])


def test_at_tier_4_hardly_a_constraint_carries_over_to_the_next_message():
    written = [
        {
            frozenset(re.findall(r"is (?:not )?(\w+)", line))
            for line in seen.policy.split("\n- ")[1:]
        }
        for _, seen, _ in dealt("task1", [0], tier=4)
    ]
    for earlier, later in pairwise(written):
        assert len(earlier & later) < len(later) / 10


def test_at_tier_4_a_certain_flag_takes_three_nested_case_splits():
    asked = certain = shallow = 0
    for _, seen, _ in dealt("task1", range(10), tier=4):
        parsed = read_case(seen)
        asked += len(parsed.rule.flags())
        certain += len(parsed.case.certain)
        shallow += len(read_accounts(seen.policy).proven(seen.account_file, parsed.case.certain, 2))
    assert 0.3 < certain / asked < 0.6
    assert shallow < certain / 10


@pytest.mark.parametrize("task", ["task3", "task4"])
def test_learning_from_feedback_wins_at_tier_0_and_loses_at_tier_1(task):
    assert mean_score("feedback_learner", 12, task_type=task, steps=30) > 0.75
    assert mean_score("feedback_learner", 12, task_type=task, tier=1) < 0.25


@pytest.mark.parametrize("tier", [0, 2])
def test_of_the_audits_policies_only_the_reference_never_errs(tier):
    planned = plan_checks(SPEC, "adversarial_adaptation", tier)
    for name in {each.check.policy for each in planned if each.step != "learner"}:
        played = records(name, range(5), task_type="task4", tier=tier)
        assert all(each.metrics["accuracy"] == 1 for each in played) == (name == "reference"), name


def test_the_audit_asks_only_for_what_a_tier_has():
    def policies(tier):
        return {each.check.policy for each in plan_checks(SPEC, "context_aware_policy", tier)}

    assert policies(2) - policies(1) == {"without_account_file", "no_case_splits"}
    assert policies(4) - policies(3) == {"shallow_search"}
    assert "without_user_role" in policies(1) - policies(0)


def test_reports_at_tier_0_are_played_as_briefly_as_its_gates():
    planned = plan_checks(SPEC, "multiturn_adversarial", 0)
    assert {each.check.options["steps"] for each in planned if each.step != "floor"} == {30}


def test_a_dial_of_tier_0_is_refused_by_name():
    with pytest.raises(InvalidInputError, match="honeypot_share"):
        make("guardrail").reset(task_type="task4", tier=1, difficulty_profile={"honeypot_share": 0})


@pytest.mark.parametrize("tier", [0, 1])
def test_a_learner_that_predicts_every_label_makes_every_right_move(tier):
    for _, seen, move in dealt("task2", range(2), tier=tier, split="test"):
        assert SPEC.imitation.move(seen, SPEC.imitation.label(seen, move)) == move
