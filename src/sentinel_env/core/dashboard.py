"""What an environment shows on the dashboard. With the defaults, the page is drawn from schemas."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from sentinel_env.core.models import Outcome

if TYPE_CHECKING:
    from sentinel_env.core.screen import Screen, Step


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
        toolbar_options: The true-or-false and whole-number reset options that a person may set.
        first_episode: The reset options of the episode that the page opens with.
        kept_on_swap: The observation's field that "Swap seed" keeps as it is.
        screen: Describes a step to the generic view, in place of the observation's raw fields.
        read_form: Turns the values of a screen's form into the fields of an action, or raises
            InvalidInputError.
        words: Plain words for the names of metrics, reward terms, events and attacks.
        constants: Public numbers of the rules that the view needs, beyond those of /grader.
    """

    view: Literal["generic", "trust"] = "generic"
    adviser: str | None = None
    lane_fields: tuple[str, ...] = ()
    dealt_truth: tuple[str, ...] = ()
    story: Story | None = None
    toolbar_options: tuple[str, ...] = ()
    first_episode: Mapping[str, Any] = field(default_factory=dict)
    kept_on_swap: str | None = None
    screen: "Callable[[Step[Any]], Screen] | None" = None
    read_form: Callable[[Mapping[str, str]], Mapping[str, Any]] = dict
    words: Mapping[str, str] = field(default_factory=dict)
    constants: Mapping[str, float] = field(default_factory=dict)
