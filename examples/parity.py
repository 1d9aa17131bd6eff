"""A complete small environment: say whether a list of numbers adds up to an even total.

Run it as the sentinel-env command, with this environment registered:

python examples/parity.py audit --env parity
python examples/parity.py serve --env parity
"""

import re
from typing import Annotated, Any, Literal

from pydantic import Field

from sentinel_env import register
from sentinel_env.authoring import (
    Action,
    Draws,
    EnvSpec,
    Floor,
    Frame,
    Gate,
    Lower,
    Metrics,
    Observation,
    Options,
    PolicySpec,
    RewardEvent,
    State,
    Task,
    only_one,
    validate,
)

ROUNDS = 8
MIN_SCORE, MAX_SCORE = 0.01, 0.99


class ParityOptions(Options):
    task_type: str = "sums"


class ParityAction(Action):
    answer: Annotated[Literal["even", "odd"], Lower]


class ParityObservation(Observation):
    numbers: list[int] = Field(description="Is their total even or odd? Empty at the end.")


class ParityState(ParityObservation, State):
    pass


def parity(numbers: list[int]) -> Literal["even", "odd"]:
    return "odd" if sum(numbers) % 2 else "even"


class ParityEpisode:
    def __init__(self, options: ParityOptions, seed: int) -> None:
        draws = Draws(seed, f"parity/{options.split or 'train'}")
        self.lists = [[draws.between(1, 99) for _ in range(4)] for _ in range(ROUNDS)]
        self.played = self.right = 0

    @property
    def done(self) -> bool:
        return self.played == ROUNDS

    def act(self, action: ParityAction) -> list[RewardEvent]:
        right = action.answer == parity(self.lists[self.played])
        self.played += 1
        self.right += right
        return [RewardEvent("answer", float(right), {"right": float(right)})]

    def waste(self) -> list[RewardEvent]:
        self.played += 1
        return [RewardEvent("unreadable", 0.0, {})]

    def observe(self, frame: Frame, *, full: bool) -> ParityObservation:
        return ParityObservation(**frame, numbers=[] if self.done else self.lists[self.played])

    def score(self) -> float:
        return min(MAX_SCORE, max(MIN_SCORE, self.right / ROUNDS))

    def success(self) -> bool:
        return self.right == ROUNDS

    def metrics(self) -> Metrics:
        return {"accuracy": self.right / ROUNDS}

    def truth(self) -> dict[str, Any]:
        return {"answers": [parity(numbers) for numbers in self.lists]}


def parse_reply(reply: str) -> ParityAction:
    answer = only_one(re.findall(r"\b(?:even|odd)\b", reply.lower()), "even or odd")
    return validate(ParityAction, {"answer": answer})


def reference(seen: ParityObservation) -> ParityAction:
    return ParityAction(answer=parity(seen.numbers))


def first_number(seen: ParityObservation) -> ParityAction:
    return ParityAction(answer=parity(seen.numbers[:1]))


SPEC = EnvSpec(
    name="parity",
    description="Say whether each list of numbers adds up to an even total.",
    rules_version=1,
    tasks=[Task("sums", "easy", f"{ROUNDS} lists of four numbers.")],
    options_model=ParityOptions,
    action_model=ParityAction,
    observation_model=ParityObservation,
    state_model=ParityState,
    start=ParityEpisode,
    grading={"score": "the share of right answers", "range": [MIN_SCORE, MAX_SCORE]},
    render_prompt=lambda seen: f"Is the total of {seen.numbers} even or odd? Answer in one word.",
    parse_reply=parse_reply,
    format_reply=lambda action: action.answer,
    policies=[
        PolicySpec("reference", "Adds the numbers up", lambda _: reference),
        PolicySpec("first_number", "Looks at one number only", lambda _: first_number, "shortcut"),
    ],
    default_policy="reference",
    checks=[Floor("sums", "reference", 0.90), Gate("sums", "first_number", "reference", 0.25)],
)

if __name__ == "__main__":
    from sentinel_env.cli import main

    register(SPEC)
    main()
