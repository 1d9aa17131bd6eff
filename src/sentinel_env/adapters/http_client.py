"""An environment on a server, over plain HTTP."""

import os
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Self

import httpx
import orjson

from sentinel_env.core.errors import EpisodeStateError, InvalidInputError, SentinelError, quote
from sentinel_env.core.fields import clip_text
from sentinel_env.core.models import State, StepResult
from sentinel_env.core.policy import Move
from sentinel_env.core.record import EpisodeRecord, parse_record
from sentinel_env.core.registry import DEFAULT_ENV, get_spec
from sentinel_env.core.spec import AnySpec

_RETRIED_STATUSES = {429, 502, 503, 504}
_SERVER_INFO = ("session_id", "episode")
_FIRST_PAUSE_SECONDS = 0.05
_LONGEST_PAUSE_SECONDS = 1.0


class ServerError(SentinelError):
    """The server could not be reached, or would not go on with the episode.

    Attributes:
        code: Always "server_error". The message names the cause.
    """

    code = "server_error"


class HttpEnv:
    """An HTTP client with the methods of an in-process environment. A retried step acts once.

    Use it in a `with` block, or call `close`. Any request raises `ServerError` if the server
    stays unreachable or busy, refuses the key, or has lost the session.

    Args:
        url: The server's root, or an environment's base URL, which ends in /envs/<name>.
        env: The environment's name or spec. A name in `url` overrides a name given here.
        api_key: The bearer token; by default the variable SENTINEL_API_KEY.
        patience: Seconds for which to retry after a network error or a 429, 502, 503 or 504.

    Attributes:
        spec: The environment that is played.
        session_id: The current session's id, or None before `reset` and after `close`.

    Raises:
        InvalidInputError: If the URL is malformed, the environment is unknown, or the URL and
            the spec name different environments.
    """

    def __init__(
        self,
        url: str,
        env: str | AnySpec = DEFAULT_ENV,
        *,
        api_key: str | None = None,
        patience: float = 10.0,
    ) -> None:
        root, _, named = url.strip().rstrip("/").partition("/envs/")
        self.spec = get_spec(named or env) if isinstance(env, str) else env
        if named not in ("", self.spec.name):
            raise InvalidInputError(f"url: it names {quote(named)}, and env is {self.spec.name}")
        self._patience = patience
        self.session_id: str | None = None
        self._step_count = 0
        if not root.startswith(("http://", "https://")):
            raise InvalidInputError("url: should start with http:// or https://")
        key = api_key or os.environ.get("SENTINEL_API_KEY")
        try:
            self._http = httpx.Client(
                base_url=f"{root}/envs/{self.spec.name}",
                headers={"Authorization": f"Bearer {key}"} if key else None,
                timeout=30,
            )
        except httpx.InvalidURL as error:
            raise InvalidInputError(f"url: {error}") from None

    def reset(self, **options: Any) -> StepResult[Any]:
        """Start an episode in a new session, and delete the previous session.

        Args:
            **options: Reset options, such as `task_type`, `seed` and `split`.

        Returns:
            The first observation, with a `reward` of None.

        Raises:
            InvalidInputError: If an option is refused.
            ServerError: If the server has another version of the rules.
        """
        body = _encode({**self.spec.default_options, **options})
        reply = self._request("POST", "/reset", content=body)
        self._release()
        self.session_id = reply["session_id"]
        if (version := reply["info"]["rules_version"]) != self.spec.rules_version:
            raise ServerError(
                f"the server has rules version {version}, and this client {self.spec.rules_version}"
            )
        return self._result(reply)

    def step(self, action: Move) -> StepResult[Any]:
        """Play one move.

        Args:
            action: A typed action, its fields, or `{"text": a model's reply}`.

        Returns:
            The next observation, with `reward`, `done` and `info`.

        Raises:
            InvalidInputError: If the action is refused. The episode is unchanged.
            EpisodeStateError: If no episode has started, or it has ended.
        """
        if isinstance(action, Mapping):
            action = dict(action)
            if isinstance(text := action.get("text"), str):
                action["text"] = clip_text(text, len(text))
        body = _encode({**self._session(), "expected_step": self._step_count, "action": action})
        return self._result(self._request("POST", "/step", content=body))

    def state(self) -> State:
        """Fetch the episode's state.

        Returns:
            The full current observation, with the episode's labels.

        Raises:
            EpisodeStateError: If no episode has started.
        """
        reply = self._request("GET", "/state", params=self._session())
        return self.spec.state_model.model_validate(reply)

    def reward_report(self) -> list[dict[str, Any]]:
        """Fetch the graded events so far.

        Returns:
            One dictionary for each event, with its step, action, reward and components.

        Raises:
            EpisodeStateError: If no episode has started.
        """
        return list(self._request("GET", "/reward-report", params=self._session())["events"])

    def record(self, policy: str | None = None) -> EpisodeRecord:
        """Fetch the finished episode.

        Args:
            policy: A name for the player, to store in the record.

        Returns:
            The record, in the form that `sentinel-env replay` reads.

        Raises:
            EpisodeStateError: If no episode has started, or it is still running.
            ServerError: If the server plays another data file than the client's spec.
        """
        reply = self._request("GET", "/episode", params=self._session())
        if reply["data_digest"] != self.spec.data_digest:
            raise ServerError(
                "the server plays other data; give it and the client the same --data, "
                "--column and --hold-out"
            )
        return parse_record({**reply, "policy": policy})

    def close(self) -> None:
        """Delete the session, if the server can be reached, and close the connection."""
        self._release()
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _session(self) -> dict[str, str]:
        if self.session_id is None:
            raise EpisodeStateError("no episode has started; call reset first")
        return {"session_id": self.session_id}

    def _release(self) -> None:
        if self.session_id:
            with suppress(httpx.TransportError):  # the session expires by itself anyway
                self._http.delete("/session", params=self._session())
            self.session_id = None

    def _result(self, reply: dict[str, Any]) -> StepResult[Any]:
        observation = self.spec.observation_model.model_validate(reply["observation"])
        self._step_count = observation.step_count
        info = {name: value for name, value in reply["info"].items() if name not in _SERVER_INFO}
        return StepResult(
            observation=observation, reward=reply["reward"], done=reply["done"], info=info
        )

    def _request(self, method: str, path: str, **content: Any) -> dict[str, Any]:
        deadline, pause = time.monotonic() + self._patience, _FIRST_PAUSE_SECONDS
        while True:
            try:
                response = self._http.request(method, path, **content)
            except httpx.TransportError as error:
                if time.monotonic() + pause > deadline:
                    address = self._http.base_url.netloc.decode()
                    raise ServerError(f"no answer from {address}: {error}") from None
            else:
                final = response.status_code not in _RETRIED_STATUSES
                if final or time.monotonic() + pause > deadline:
                    return _read(response)
            time.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)


def _encode(fields: dict[str, Any]) -> bytes:
    try:
        return orjson.dumps(fields, lambda model: model.model_dump(mode="json", exclude_none=True))
    except orjson.JSONEncodeError as error:
        raise InvalidInputError(f"this cannot be sent as JSON: {error}") from None


def _read(response: httpx.Response) -> dict[str, Any]:
    try:
        reply: dict[str, Any] = orjson.loads(response.content)
        if response.is_success:
            return reply
        code, message = reply["error"]["code"], reply["error"]["message"]
    except (ValueError, KeyError, TypeError):
        raise ServerError(
            f"{response.url.path} gave status {response.status_code} and no SENTINEL reply"
        ) from None
    kinds = {kind.code: kind for kind in (InvalidInputError, EpisodeStateError)}
    raise kinds.get(code, ServerError)(message)
