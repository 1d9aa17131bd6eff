import re

from sentinel_env.authoring import Checker, Part, Skills, SubSkill, build_checks, stateless_policy
from toy.grader import largest
from toy.models import ToyAction

POLICIES = [
    stateless_policy(
        "reference", "Adds up", lambda seen: ToyAction(pile=largest(seen.piles)), "baseline"
    ),
    stateless_policy("always_left", "Never looks", lambda _: ToyAction(pile="left")),
]
CHECKS = build_checks("piles", POLICIES, baseline="reference", margin=0.25, floor=0.95)


def first_terms(seen):
    return ToyAction(pile=largest({name: pile[:1] for name, pile in seen.piles.items()}))


def check(prompt):
    piles = re.findall(r"'(\w+)': \[(.*?)\]", prompt)
    return max(piles, key=lambda pile: sum(map(int, pile[1].split(","))))[0]


SKILLS = Skills(
    parts=[Part("piles")],
    sub_skills=[SubSkill(stateless_policy("no_adding", "Compares first terms", first_terms))],
    structures=lambda record: map(tuple, record.truth["orders"]),
    checker=Checker(check, lambda record: record.success),
)
