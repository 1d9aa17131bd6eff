from typing import Annotated, Literal

from sentinel_env.authoring import Action, Lower, Observation, Options, State

PILES = ("left", "middle", "right")


class ToyOptions(Options):
    task_type: str = "piles"


class ToyAction(Action):
    pile: Annotated[Literal[PILES], Lower]


class ToyObservation(Observation):
    piles: dict[str, list[int]]


class ToyState(ToyObservation, State):
    pass
