import re

from sentinel_env.authoring import only_one
from toy.models import PILES, ToyAction


def render_prompt(observation, rules):
    return (
        f"In each of {rules.rounds} rounds, name the pile with the largest total: "
        f"{observation.piles}"
    )


def parse_reply(reply):
    return ToyAction(pile=only_one(re.findall("|".join(PILES), reply.lower()), "a pile"))
