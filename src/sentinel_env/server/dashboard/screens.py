"""Screens for the frames that the page sends back. No session is read, so no secret can leak."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from pydantic import BaseModel, Field

from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.fields import Input, validate
from sentinel_env.core.models import Outcome
from sentinel_env.core.screen import Feedback, Mark, Screen, Step
from sentinel_env.core.spec import AnySpec

MAX_FRAMES = 32


class _Frame(BaseModel):
    observation: dict[str, Any]
    action: dict[str, Any] | None = None
    done: bool = False
    info: dict[str, Any] = Field(default_factory=dict)


class _Frames(Input):
    """Frames that follow one another, and the observation before the first."""

    before: dict[str, Any] | None = None
    frames: list[_Frame] = Field(max_length=MAX_FRAMES)


def screens(spec: AnySpec, body: dict[str, Any]) -> list[Screen]:
    if spec.dashboard.screen is None:
        raise InvalidInputError(f"frames: {spec.name} has no screens")
    given, model = validate(_Frames, body), spec.observation_model
    before = None if given.before is None else validate(model, given.before, "before")
    drawn = []
    for frame in given.frames:
        seen = validate(model, frame.observation, "observation")
        outcome = validate(Outcome, frame.info, "info") if frame.done else None
        drawn.append(
            _screen(spec.dashboard.screen, Step(seen, before, frame.action or {}, outcome))
        )
        before = seen
    return drawn


def _screen(describe: Callable[[Step[Any]], Screen], step: Step[Any]) -> Screen:
    try:
        screen = describe(step)
    except (
        ArithmeticError,
        AttributeError,
        LookupError,
        StopIteration,
        TypeError,
        ValueError,
    ) as error:
        # No model checks a truth, or that an observation's fields agree with one another.
        raise InvalidInputError(f"frames: not a step of this environment ({error!r})") from None
    if not (problem := step.seen.last_action_error):
        return screen
    said = screen.feedback or Feedback(Mark(""))
    mark = Mark("Unreadable reply" if "unreadable" in step.action else "Wasted move", "bad")
    text = f"The move was wasted: {problem.rstrip('.')}. {said.text}".rstrip()
    return replace(screen, feedback=replace(said, mark=mark, text=text))
