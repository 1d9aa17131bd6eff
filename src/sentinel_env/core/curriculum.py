"""What carries from one adaptive episode to the next."""

from abc import abstractmethod
from typing import Any

from pydantic import BaseModel

from sentinel_env.core.models import Options, Outcome


class Curriculum(BaseModel, defer_build=True):
    """A controller that its caller owns. Its fields are its whole state, so it can be stored.

    The profile that it gives becomes the episode's `difficulty_profile` option, which keeps
    replay independent of the controller.
    """

    @abstractmethod
    def profile(self, task_type: str) -> BaseModel | None:
        """Choose the next episode's difficulty.

        Args:
            task_type: The task that is about to be played.

        Returns:
            The value for its `difficulty_profile` option, or None if the task does not adapt.
        """

    @abstractmethod
    def learn(self, options: Options, outcome: Outcome) -> None:
        """Take in a finished adaptive episode. The state must stay bounded.

        Args:
            options: The episode's options, with the profile that it was given.
            outcome: How it ended.
        """

    def shape(self, options: Options) -> dict[str, Any]:
        """Say what this curriculum changes in a reset.

        Args:
            options: The caller's options.

        Returns:
            The options to add: none if the caller gave a profile of their own.
        """
        if getattr(options, "difficulty_profile", None) is not None:
            return {}
        profile = self.profile(options.task_type)
        return {} if profile is None else {"difficulty_profile": profile}
