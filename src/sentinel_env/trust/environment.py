"""The trust game as a class of its own, typed throughout."""

from sentinel_env.core.environment import Environment
from sentinel_env.trust.curriculum import DifficultyController
from sentinel_env.trust.models import SentinelAction, SentinelObservation, SentinelOptions
from sentinel_env.trust.rules import RULEBOOK, TrustRules
from sentinel_env.trust.spec import build_spec


class SentinelEnv(Environment[SentinelOptions, SentinelAction, SentinelObservation]):
    """The same as `make("trust")`.

    Args:
        curriculum: Sets the difficulty of adaptive episodes. Several may share one.
        rules: The rules to play by.

    Example:
        >>> env = SentinelEnv()
        >>> env.reset(task_type="task3", seed=42).observation.budget
        38
        >>> env.step({"action_type": "solve_independently"}).observation.budget_used
        4
    """

    def __init__(
        self, curriculum: DifficultyController | None = None, rules: TrustRules = RULEBOOK.standard
    ) -> None:
        super().__init__(build_spec(rules), curriculum)
