from functools import partial

from sentinel_env.authoring import EnvSpec, Task
from toy import models, policies, text
from toy.episode import ToyEpisode
from toy.rules import RULEBOOK


def build_spec(rules):
    return EnvSpec(
        name="toy",
        description="Name the pile with the largest total.",
        rules_version=1,
        rules=rules,
        tasks=[Task("piles", "easy", f"{rules.rounds} rounds of three piles.")],
        options_model=models.ToyOptions,
        action_model=models.ToyAction,
        observation_model=models.ToyObservation,
        state_model=models.ToyState,
        start=partial(ToyEpisode, rules),
        grading={"score": "the share of right picks"},
        render_prompt=RULEBOOK.bind(text.render_prompt),
        parse_reply=text.parse_reply,
        format_reply=lambda action: action.pile,
        policies=policies.POLICIES,
        default_policy="reference",
        checks=policies.CHECKS,
        skills=policies.SKILLS,
        build_tier=lambda tier: build_spec(RULEBOOK.at_tier(tier)),
    )


SPEC = build_spec(RULEBOOK.standard)
