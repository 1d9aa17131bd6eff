"""What an environment shows on the dashboard. With the defaults, the page is drawn from schemas."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from sentinel_env.core.models import Outcome


@dataclass(frozen=True)
class Story:
    """The page's opening example: one episode that a naive policy loses and the adviser wins.

    Attributes:
        task: The task to look for it in.
        naive_policy: The name of the policy that loses.
        naive_loses: Whether that policy's outcome shows the failure.
        adviser_wins: Whether the adviser's outcome, on the same seed, shows the cure.
    """

    task: str
    naive_policy: str
    naive_loses: Callable[[Outcome], bool]
    adviser_wins: Callable[[Outcome], bool]


@dataclass(frozen=True)
class Dashboard:
    """An environment's part of the page.

    Attributes:
        view: The folder of the page's scripts that draws an episode.
        adviser: The honest policy that suggests moves; by default the spec's `default_policy`.
        lane_fields: The observation's fields that the view needs to compare policies.
        dealt_truth: The keys of the truth to show beside episodes that are played for show.
        story: The opening example, if there is one.
    """

    view: Literal["generic", "trust"] = "generic"
    adviser: str | None = None
    lane_fields: tuple[str, ...] = ()
    dealt_truth: tuple[str, ...] = ()
    story: Story | None = None
