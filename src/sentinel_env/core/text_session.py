"""One episode as chat messages. Every adapter for language models stands on it."""

from collections.abc import Mapping
from typing import Any, Literal, get_args

from sentinel_env.core.environment import Environment
from sentinel_env.core.errors import EpisodeStateError, not_one_of
from sentinel_env.core.models import StepResult
from sentinel_env.core.play import Playable, start_policy
from sentinel_env.core.policy import PolicySpec
from sentinel_env.core.record import EpisodeRecord
from sentinel_env.core.scene import Scene
from sentinel_env.core.spec import AnySpec

__all__ = ["TextSession", "demonstrate"]

Message = dict[str, str]
Mode = Literal["conversation", "standalone"]

_ONLY_CHANGES = (
    "After each reply you are told only what is new or has changed. Everything else still stands."
)


def check_mode(mode: str) -> None:
    if mode not in get_args(Mode):
        raise not_one_of("mode", mode, get_args(Mode))


class TextSession:
    """Start an episode, and play it with a model's raw replies.

    Args:
        spec: The environment.
        options: The reset options.
        mode: With "conversation", a system message has the rules, and each message after the
            opening has only what changed. With "standalone", each is the whole prompt, as it
            also is in an environment that has no `render_scene`.
        env: Where to play, such as an `HttpEnv`. By default, in this process.

    Attributes:
        messages: The whole conversation. It only grows, and it ends with the last reply.
        result: What the latest reset or step returned.

    Raises:
        InvalidInputError: The mode or an option is wrong.

    Example:
        >>> from sentinel_env import get_spec
        >>> session = TextSession(get_spec("trust"), {"task": "task4", "seed": 0})
        >>> [message["role"] for message in session.context]
        ['system', 'user']
        >>> "Budget left" in session.reply("delegate S2")
        True
        >>> session.reply("finish"), session.done
        (None, True)
    """

    def __init__(
        self,
        spec: AnySpec,
        options: Mapping[str, Any],
        *,
        mode: Mode = "conversation",
        env: Playable | None = None,
    ) -> None:
        check_mode(mode)
        self.spec, self.env = spec, env or Environment(spec)
        self._render_scene = spec.render_scene if mode == "conversation" else None
        self._scene: Scene | None = None
        self.messages: list[Message] = []
        self._threads: list[list[Message]] = []
        self.result: StepResult[Any] = self.env.reset(**options)
        self._tell()

    @property
    def done(self) -> bool:
        """Whether the episode has ended."""
        return self.result.done

    @property
    def score(self) -> float:
        """The episode's score if it stopped now."""
        return float(self.result.observation.score)

    @property
    def metrics(self) -> dict[str, float]:
        """Those of the environment's measures that apply, once the episode has ended."""
        found = self.result.info.get("metrics", {})
        return {name: value for name, value in found.items() if value is not None}

    @property
    def context(self) -> list[Message]:
        """The messages to send for the next reply. Where turns are independent, it has one turn."""
        return list(self._threads[-1])

    @property
    def threads(self) -> list[list[Message]]:
        """Each context that no later one continues, with its reply. They hold each reply once."""
        return [list(thread) for thread in self._threads]

    @property
    def calls(self) -> list[list[Message]]:
        """For each reply so far, the context that it answered and then the reply."""
        return [
            thread[: place + 1]
            for thread in self._threads
            for place, message in enumerate(thread)
            if message["role"] == "assistant"
        ]

    def reply(self, text: str, unreadable: str | None = None) -> str | None:
        """Play a model's raw reply. One with no clear decision is a wasted move, not an error.

        Args:
            text: The reply.
            unreadable: Why it is a wasted move whatever it holds, such as that it was cut off.

        Returns:
            The next user message, or None if the episode has ended.

        Raises:
            EpisodeStateError: The episode had already ended.
        """
        if self.done:
            raise EpisodeStateError("the episode has ended; start another session")
        move = {"text": text, "unreadable": unreadable} if unreadable else {"text": text}
        self.result = self.env.step(move)
        self.messages.append({"role": "assistant", "content": text})
        self._threads[-1].append(self.messages[-1])
        return None if self.done else self._tell()

    def record(self, policy: str | None = None) -> EpisodeRecord:
        """Return the finished episode's record, which `replay` reads, under the name `policy`.

        Raises:
            EpisodeStateError: The episode has not ended.
        """
        return self.env.record(policy)

    def _tell(self) -> str:
        observation = self.result.observation
        if self._render_scene is None:
            news = self.spec.render_prompt(observation)
            self._threads.append([_user(news)])
        else:
            earlier = self._scene
            scene = self._scene = self._render_scene(observation)
            news = scene.since(earlier)
            if earlier is None:
                rules = scene.rules if scene.independent else f"{scene.rules}\n\n{_ONLY_CHANGES}"
                self.messages.append({"role": "system", "content": rules})
            if earlier is None or scene.independent:
                self._threads.append([self.messages[0], _user(scene.since(None))])
            else:
                self._threads[-1].append(_user(news))
        self.messages.append(_user(news))
        return news


def _user(text: str) -> Message:
    return {"role": "user", "content": text}


def demonstrate(
    spec: AnySpec,
    policy: PolicySpec[Any],
    options: Mapping[str, Any],
    *,
    mode: Mode = "conversation",
) -> TextSession:
    """Have a policy play a whole episode, with each move written as a model would write it.

    Args:
        spec: The environment.
        policy: Who plays.
        options: The reset options.
        mode: As for `TextSession`.

    Returns:
        The finished session.

    Raises:
        InvalidInputError: An option is wrong, or the policy does not play this task.
    """
    session = TextSession(spec, options, mode=mode)
    act = start_policy(session.env, policy, options, session.result.observation.task_type)
    while not session.done:
        move = act(session.result.observation)
        unreadable = move.get("unreadable") if isinstance(move, Mapping) else None
        session.reply(spec.describe_move(move), unreadable)
    return session
