from sentinel_env.authoring import build_checks, stateless_policy
from toy.grader import largest
from toy.models import ToyAction

POLICIES = [
    stateless_policy(
        "reference", "Adds up", lambda seen: ToyAction(pile=largest(seen.piles)), "baseline"
    ),
    stateless_policy("always_left", "Never looks", lambda _: ToyAction(pile="left")),
]
CHECKS = build_checks("piles", POLICIES, baseline="reference", margin=0.25, floor=0.95)
