"""Any environment for SkyRL-gym. Importing this registers `sentinel-NAME` for each."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sentinel_env.adapters.episodes import cached_spec, list_episodes
from sentinel_env.core.errors import InvalidInputError, require_extra
from sentinel_env.core.registry import DEFAULT_ENV, environment_names
from sentinel_env.core.text_session import Message, TextSession

require_extra("skyrl", "skyrl_gym")

import skyrl_gym  # noqa: E402
from skyrl_gym.envs.base_text_env import BaseTextEnv  # noqa: E402

__all__ = ["SkyRlEnvironment", "dataset_rows"]


class SkyRlEnvironment(BaseTextEnv):  # type: ignore[misc]
    """One rollout, as `skyrl_gym.make("sentinel-trust", extras=row)` builds it.

    Args:
        env: The environment's name, which the registered id supplies.
        env_config: SkyRL passes this, and nothing is read from it.
        extras: A row of `dataset_rows`. SkyRL adds `max_turns`, which ends a longer episode.

    Attributes:
        session: The episode, with its messages and its record.

    Raises:
        InvalidInputError: The row has no options, or one is wrong.
    """

    def __init__(
        self, env: str, env_config: object = None, extras: Mapping[str, Any] | None = None
    ) -> None:
        super().__init__()
        if not extras or not isinstance(extras.get("options"), str):
            raise InvalidInputError("extras: should be a row of sentinel_env's dataset_rows")
        self.max_turns = extras.get("max_turns")
        spec = cached_spec(env, extras.get("data") or None)
        self.session = TextSession(spec, json.loads(extras["options"]))

    def init(self, prompt: list[Message]) -> tuple[list[Message], dict[str, Any]]:
        """Return the episode's own rules and opening, whatever the row's `prompt` holds."""
        return self.session.context, {}

    def step(self, action: str) -> dict[str, Any]:
        """Play the raw reply `action`, and return what changed. The last step pays the score."""
        news = self.session.reply(action)
        self.turns += 1
        done = news is None or self.turns == self.max_turns
        return {
            "observations": [] if done else [{"role": "user", "content": news}],
            # With a custom chat template, SkyRL keeps only the last step's reward.
            "reward": self.session.score if done else 0.0,
            "done": done,
            "metadata": {},
        }

    def get_metrics(self) -> dict[str, float]:
        """Return `turns` and `finished`, and a finished episode's metrics."""
        return {"turns": self.turns, "finished": self.session.done, **self.session.metrics}


def dataset_rows(
    env: str = DEFAULT_ENV, *, episodes: int = 1000, data: Path | str | None = None, **options: Any
) -> list[dict[str, Any]]:
    """List episodes as the rows of SkyRL's data set.

    Args:
        env: The environment's name.
        episodes: How many rows to make.
        data: A file of your own items, or a mission. Every worker must be able to read it.
        **options: Reset options. The split is train by default, and `seed` is the first seed.

    Returns:
        Rows with `prompt`, `env_class`, `data` and `options`. The options are JSON text, so that
        the rows of different environments fit one table.

    Raises:
        InvalidInputError: The environment, the file or an option is refused.
    """
    path = str(Path(data).absolute()) if data else None
    spec = cached_spec(env, path)
    return [
        {
            "prompt": TextSession(spec, each).context,
            "env_class": f"sentinel-{spec.name}",
            "data": path or "",
            "options": json.dumps(each),
        }
        for each in list_episodes(spec, options, episodes)
    ]


for _name in environment_names():
    skyrl_gym.register(f"sentinel-{_name}", f"{__name__}:SkyRlEnvironment", {"env": _name})
