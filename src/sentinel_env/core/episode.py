"""The rules of one episode: all that an environment has to implement."""

from typing import Any, Protocol, TypeVar

from sentinel_env.core.models import Action, Frame, Metrics, Observation, RewardEvent

ActionT_contra = TypeVar("ActionT_contra", bound=Action, contravariant=True)
ObservationT_co = TypeVar("ObservationT_co", bound=Observation, covariant=True)


class Episode(Protocol[ActionT_contra, ObservationT_co]):
    """A pure function of its options, seed and actions, which ends in a bounded number of steps."""

    @property
    def done(self) -> bool: ...

    def act(self, action: ActionT_contra) -> list[RewardEvent]:
        """Play one move. The last event is the step's reward.

        To refuse the move, raise InvalidInputError before changing anything.
        """

    def waste(self) -> list[RewardEvent]:
        """Spend one move on a reply that held no usable action."""

    def observe(self, frame: Frame, *, full: bool) -> ObservationT_co:
        """The public view. `full`, at reset and for the state, adds parts too big to repeat."""

    def score(self) -> float:
        """The score if the episode stopped now: until the end, from public facts alone."""

    def success(self) -> bool: ...

    def metrics(self) -> Metrics:
        """The finished episode's measures; None where one does not apply."""

    def truth(self) -> dict[str, Any]:
        """What is hidden, as plain JSON values. It is sent only after the end."""
