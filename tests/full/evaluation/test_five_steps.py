"""The five-step audit passes the toy environment, and each step can fail."""

import json
from dataclasses import replace

import pytest

from sentinel_env import Environment, InvalidInputError
from sentinel_env.authoring import Checker, Imitation, Part, SubSkill, stateless_policy
from sentinel_env.evaluation import play
from sentinel_env.evaluation.audit import TaskAudit
from sentinel_env.evaluation.learners import LEARNERS
from sentinel_env.evaluation.policies import resolve_policy
from support.toy_server import toy_command
from toy.policies import SKILLS
from toy.spec import SPEC

REFERENCE = SPEC.policies[0]
PERFECT = replace(REFERENCE, name="perfect")
EPISODES = 12


def failures(spec, tier=1):
    findings = TaskAudit(spec, "piles", EPISODES, {"tier": tier}).findings()
    return {(each.step, each.policy) for each in findings if each.verdict == "FAIL"}


def test_naming_parts_and_sub_skills_gives_all_five_steps(tmp_path):
    flags = ["--option", "tier=1", "--episodes", 20, "--output", tmp_path / "audit.json"]
    assert "0 fail" in toy_command("audit", "--env", "toy", *flags)
    findings = json.loads((tmp_path / "audit.json").read_text())["findings"]
    steps = {"floor", "shortcut", "blind", "sub-skill", "learner", "structure", "labels"}
    assert {(each["step"], each["verdict"]) for each in findings} == {(s, "pass") for s in steps}
    splits = [each["options"].get("split") for each in findings if each["step"] == "learner"]
    assert splits == [None] * 3 + ["train"] * 3


def test_each_step_objects_to_its_own_fault():
    skills = replace(
        SKILLS,
        shortcuts=[replace(REFERENCE, name="cheap")],
        parts=[Part("reward_breakdown", best=REFERENCE.start)],
        sub_skills=[SubSkill(PERFECT)],
        # Every episode is new, on either split, so the test split holds nothing out.
        structures=lambda record: [(record.seed, record.options["split"])],
        checker=Checker(lambda _: "left", SKILLS.checker.agrees),
    )
    assert failures(replace(SPEC, skills=skills)) == {
        ("shortcut", "cheap"),
        ("blind", "without_reward_breakdown"),
        ("sub-skill", "perfect"),
        ("structure", "new in train"),
        ("labels", "checker"),
    }


def test_a_learner_wins_where_the_answer_is_on_the_surface():
    imitation = Imitation(
        text=lambda seen: REFERENCE.start(None)(seen).pile,
        label=lambda _, move: move.pile,
        move=lambda _, pile: {"pile": pile},
        features=lambda seen: {REFERENCE.start(None)(seen).pile: 1},
    )
    leaky = replace(SPEC, build_tier=lambda tier: replace(SPEC.at_tier(tier), imitation=imitation))
    skills = replace(SKILLS, parts=[])
    assert failures(replace(leaky, skills=skills)) == {("learner", name) for name in LEARNERS}


def test_a_blinded_policy_never_sees_the_part():
    seen = []
    spy = stateless_policy("spy", "", lambda each: seen.append(each) or {"pile": "left"})
    spec = replace(SPEC, skills=replace(SKILLS, parts=[Part("piles", best=spy.start)]))
    play(Environment(spec), resolve_policy(spec, "without_piles"), {"include_prompt": True})
    assert [(each.piles, each.prompt) for each in seen] == [({}, None)] * 6


def test_tier_0_reports_the_shortcuts_that_later_tiers_gate():
    spec = replace(SPEC, skills=replace(SKILLS, shortcuts=[PERFECT]))
    findings = TaskAudit(spec, "piles", 2, {}).findings()
    assert next(each for each in findings if each.policy == "perfect").verdict == "reported"


def test_a_sub_skill_cannot_be_let_off():
    with pytest.raises(InvalidInputError, match="margin"):
        SubSkill(PERFECT, 0.05)
