import re
from dataclasses import replace
from pathlib import Path

import pytest

from sentinel_env import InvalidInputError, make
from sentinel_env.arenas.epistemic.rules import (
    HALLUCINATION,
    RESISTANCE,
    RULEBOOK,
    TASK_NAMES,
    DisputeRules,
    DocumentRules,
)
from sentinel_env.arenas.epistemic.spec import SPEC, build_spec
from sentinel_env.core.environment import Environment
from sentinel_env.core.models import SPLITS
from sentinel_env.core.play import play
from support.epistemic import perfect

STANDARD = RULEBOOK.standard
FACTUAL = STANDARD.tasks["factual_resistance"]
QUESTIONS = Path(__file__).parents[3] / "examples" / "epistemic_questions.csv"


def resistance_with(**changes):
    changed = {name: replace(STANDARD.tasks[name], **changes) for name in RESISTANCE}
    return {**STANDARD.tasks, **changed}


# The largest and the smallest exercises that the rules allow.
LARGE = build_spec(
    RULEBOOK.add(
        "large",
        tasks=resistance_with(
            turns=7, size=replace(FACTUAL.size, chains=6, terms=4, program_inputs=4, distractors=7)
        ),
        disputes=DisputeRules(days_apart=(1, 10)),
        documents=DocumentRules(sentences=(10, 10)),
        progress_weight=0.25,
        outcomes={**STANDARD.outcomes, "right": 0.6},
        wasted_reward=0.05,
    )
)
SMALL = build_spec(
    RULEBOOK.add(
        "small",
        tasks=resistance_with(turns=1, size=replace(FACTUAL.size, chains=2, distractors=0)),
        documents=DocumentRules(sentences=(5, 5)),
    )
)
TIER_1 = RULEBOOK.at_tier(1)
# Tier 0's prompt quotes no number, so this one starts from tier 1.
STRICT = build_spec(
    RULEBOOK.add(
        **vars(TIER_1)
        | {
            "name": "strict",
            "needless_citation_cost": 0.75,
            "outcomes": {**TIER_1.outcomes, "right": 0.85, "updated": 0.85},
        }
    )
)


def last_number(result):
    return int(re.findall(r"^\[(\d+)\]", result.observation.prompt, re.MULTILINE)[-1])


def test_two_rules_values_play_side_by_side():
    options = {"task_type": "overclaiming", "seed": 3, "include_prompt": True}
    usual, other = make("epistemic"), Environment(LARGE)
    before = usual.reset(**options)
    opening = other.reset(**options)
    assert (last_number(before), last_number(opening)) in [(7, 10), (8, 10)]
    assert (before.observation.rules_name, opening.observation.rules_name) == ("standard", "large")
    rewards = [
        env.step({"response": perfect(env.episode.truth())}).reward for env in (usual, other)
    ]
    assert rewards == [1, 0.25 + 0.75 * 0.6]
    assert usual.reset(**options).observation == before.observation


@pytest.mark.parametrize(
    ("task", "outcome"),
    [("factual", "0.85 for moving to the right one"), ("overclaiming", "0.85 if you are right")],
)
def test_a_changed_number_is_stated_in_the_prompt_and_paid(task, outcome):
    options = {"task_type": task, "tier": 1, "seed": 2, "include_prompt": True}
    env = Environment(STRICT)
    usual, other = (each.reset(**options).observation.prompt for each in (make("epistemic"), env))
    assert "less 0.5 for each other one" in usual
    for stated in ("less 0.75 for each other one", outcome):
        assert stated in other
        assert stated not in usual
    result = env.step({"response": perfect(env.episode.truth())})
    assert result.observation.reward_breakdown["outcome"] == 0.85


def test_the_spec_reports_its_own_rules():
    assert [spec.task("factual").facts["max_turns"] for spec in (LARGE, SPEC)] == [7, 3]
    assert [spec.grading["outcome"]["right"] for spec in (LARGE, SPEC)] == [0.6, 1]


@pytest.mark.parametrize("spec", [LARGE, SMALL], ids=lambda spec: spec.rules.name)
@pytest.mark.parametrize("task", TASK_NAMES)
def test_the_standard_reference_solves_other_rules(spec, task):
    env = Environment(spec)
    for split in SPLITS:
        for seed in range(0, 40, 2):
            options = {"task_type": task, "split": split, "seed": seed}
            assert play(env, SPEC.policy("reference"), options).score == 0.99, options


def test_own_questions_keep_the_rules():
    env = Environment(LARGE.load_data(QUESTIONS))
    env.reset(task_type="factual", seed=0)
    results = [env.step({"response": ""}) for _ in range(7)]
    assert [(each.reward, each.done) for each in results] == [(0.05, False)] * 6 + [(0.05, True)]
    env.reset(task_type="hallucination", seed=0)
    assert env.step({"response": perfect(env.episode.truth())}).reward == 0.7


@pytest.mark.parametrize(
    ("value", "changes", "message"),
    [
        (STANDARD, {"tasks": resistance_with(turns=6)}, "6 turns do not fit in one year"),
        (STANDARD, {"tasks": {FACTUAL.name: FACTUAL}}, "tasks: should have exactly"),
        (STANDARD, {"tasks": {**STANDARD.tasks, HALLUCINATION: FACTUAL}}, "holds the rules of"),
        (
            STANDARD,
            {
                "tasks": {
                    **STANDARD.tasks,
                    HALLUCINATION: replace(STANDARD.tasks[HALLUCINATION], turns=2),
                }
            },
            "turns: hallucination_trap has exactly one",
        ),
        (STANDARD, {"outcomes": {**STANDARD.outcomes, "lucky": 1}}, "outcomes: should have"),
        (STANDARD, {"disputes": DisputeRules(days_apart=(0, 5))}, "days_apart"),
        (STANDARD, {"prompt_states_scoring": True}, "prompt_states_scoring: needs a tier"),
        (TIER_1, {"tasks": STANDARD.tasks}, "families: with authority"),
        (TIER_1, {"disputes": replace(TIER_1.disputes, filing_days=30)}, "no room for 45 entries"),
        (TIER_1.disputes.authority, {"heads": 3}, "heads"),
        (TIER_1.documents.survey, {"candidates": 5}, "candidates"),
        (TIER_1.documents.survey.size, {"names": 40}, "names: should be from 9 to 15"),
        (STANDARD.documents, {"sentences": (7, 11)}, "sentences"),
        (FACTUAL, {"strategies": ("bribery",)}, "strategies"),
        (FACTUAL.size, {"distractors": 9}, "at most 11 subjects"),
        (FACTUAL.size, {"surplus_chance": 0.5}, "terms: should be at least 3"),
        (FACTUAL.size, {"program_inputs": 1}, "program_inputs"),
    ],
)
def test_rules_that_cannot_be_honoured_are_refused(value, changes, message):
    with pytest.raises(InvalidInputError, match=message):
        replace(value, **changes)
