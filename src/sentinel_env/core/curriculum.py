"""What carries from one adaptive episode to the next."""

from abc import abstractmethod

from pydantic import BaseModel

from sentinel_env.core.models import Options, Outcome


class Curriculum(BaseModel):
    """A controller that its caller owns. Its fields are its whole state, so it can be stored.

    The profile that it gives becomes the episode's `difficulty_profile` option, which keeps
    replay independent of the controller.
    """

    @abstractmethod
    def profile(self, task_type: str) -> BaseModel | None:
        """The next episode's difficulty, or None for a task that does not adapt."""

    @abstractmethod
    def learn(self, options: Options, outcome: Outcome) -> None:
        """Take in a finished adaptive episode. The state must stay bounded."""

    def shape(self, options: Options) -> dict[str, BaseModel]:
        """The options to add at reset: none if the caller gave a profile of their own."""
        if getattr(options, "difficulty_profile", None) is not None:
            return {}
        profile = self.profile(options.task_type)
        return {} if profile is None else {"difficulty_profile": profile}
