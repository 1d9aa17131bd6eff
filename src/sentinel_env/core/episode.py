"""The rules of one episode: all that an environment has to implement."""

from typing import Any, Protocol, TypeVar

from sentinel_env.core.models import Action, Frame, Metrics, Observation, RewardEvent

ActionT_contra = TypeVar("ActionT_contra", bound=Action, contravariant=True)
ObservationT_co = TypeVar("ObservationT_co", bound=Observation, covariant=True)


class Episode(Protocol[ActionT_contra, ObservationT_co]):
    """A pure function of its options, seed and actions, which ends in a bounded number of steps."""

    @property
    def done(self) -> bool:
        """Whether the episode has ended."""

    def act(self, action: ActionT_contra) -> list[RewardEvent]:
        """Play one move.

        Args:
            action: The move, already checked against the action model.

        Returns:
            The graded events. The last one is the step's reward.

        Raises:
            InvalidInputError: To refuse the move. Raise it before changing anything.
        """

    def waste(self) -> list[RewardEvent]:
        """Spend one move on a reply that held no usable action, and return its events."""

    def observe(self, frame: Frame, *, full: bool) -> ObservationT_co:
        """Build the public view.

        Args:
            frame: The fields that every observation has, to pass through.
            full: True at reset and for the state. Add the parts that are too big to repeat.

        Returns:
            The observation.
        """

    def score(self) -> float:
        """Return the score if the episode stopped now: until the end, from public facts alone."""

    def success(self) -> bool:
        """Return whether the finished episode met its goal."""

    def metrics(self) -> Metrics:
        """Return the finished episode's measures, with None where one does not apply."""

    def truth(self) -> dict[str, Any]:
        """Return what is hidden, as plain JSON values. It is sent only after the end."""
