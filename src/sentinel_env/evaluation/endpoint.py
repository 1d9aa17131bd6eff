"""Calling an OpenAI-compatible endpoint. A call gives a completion or raises EndpointError."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from threading import Lock
from typing import Any

from pydantic import BaseModel

from sentinel_env.core.errors import InvalidInputError, SentinelError, require_extra
from sentinel_env.core.fields import clip_text, validate
from sentinel_env.evaluation.completions import (
    FILTERED_PROMPT,
    Completion,
    FailedCallError,
    is_filter_error,
    read_completion,
    unsupported_field,
)
from sentinel_env.evaluation.llm_settings import LlmSettings

# Fields that reasoning models refuse, and what to send in their place.
_STAND_INS = {"max_tokens": "max_completion_tokens", "temperature": None}
_FIRST_WAIT, _LONGEST_WAIT = 0.5, 8.0

_log = logging.getLogger(__name__)


class EndpointError(SentinelError):
    """The model's endpoint failed, so the episode has no score."""

    code = "llm_endpoint"


class _Model(BaseModel):
    id: str


class _Models(BaseModel):
    data: list[_Model]


class Endpoint:
    """One client, shared by every thread. The library retries a bad status, and this a bad 200."""

    def __init__(self, settings: LlmSettings) -> None:
        require_extra("llm", "openai")
        from openai import OpenAI

        url, key = settings.endpoint()
        self._settings, self._key = settings, key.get_secret_value().strip() if key else ""
        if not (self._key.isascii() and self._key.isprintable()):
            raise InvalidInputError("the API key holds a character that a header cannot carry")
        self._client = OpenAI(
            base_url=url,
            api_key=self._key or "none",
            timeout=settings.timeout,
            max_retries=settings.retries,
        )
        fields = {"temperature": settings.temperature, "max_tokens": settings.max_tokens}
        fields |= settings.extra_body or {}
        self._fields = {name: value for name, value in fields.items() if value is not None}
        self._learning = Lock()
        self._address = self._client.base_url.copy_with(userinfo=b"")
        self.model = settings.model_name or self._only_model()

    def complete(self, messages: Any) -> Completion:
        from openai import APIStatusError

        failures = count()
        with self._reporting_failure():
            while True:
                sent = self._fields
                try:
                    answer = self._client.chat.completions.with_raw_response.create(
                        model=self.model, messages=messages, extra_body=sent
                    ).http_response
                except APIStatusError as error:
                    if is_filter_error(error.body):
                        return FILTERED_PROMPT
                    refused = unsupported_field(error.body, _STAND_INS.keys() & sent)
                    if error.status_code not in (400, 422) or not refused:
                        raise
                    self._stop_sending(refused)
                    continue
                try:
                    return read_completion(answer.json())
                except (FailedCallError, ValueError):
                    if (earlier := next(failures)) >= self._settings.retries:
                        raise
                    time.sleep(_wait(earlier, answer.headers.get("retry-after-ms", "")))

    def _stop_sending(self, name: str) -> None:
        with self._learning:
            if name not in self._fields:  # another thread was refused first
                return
            fields = dict(self._fields)  # a copy, since other threads are sending the old one
            value = fields.pop(name)
            if stand_in := _STAND_INS[name]:
                fields.setdefault(stand_in, value)
            self._fields = fields
        change = f"{stand_in} is sent instead" if stand_in else "it plays with its own default"
        _log.warning("%s refuses %s, so %s.", self.model, name, change)

    def _only_model(self) -> str:
        with self._reporting_failure():
            answer = self._client.models.with_raw_response.list()
            names = [model.id for model in validate(_Models, answer.http_response.json()).data]
        if len(names) != 1:
            listed = clip_text(", ".join(names)) or "none"
            raise InvalidInputError(f"MODEL_NAME: set it to a model; the endpoint lists {listed}")
        return names[0]

    @contextmanager
    def _reporting_failure(self) -> Iterator[None]:
        from openai import APIConnectionError, APIStatusError, APITimeoutError

        try:
            yield
        except APITimeoutError:
            cause = f"no answer in {self._settings.timeout:g} s (SENTINEL_LLM_TIMEOUT)"
        except APIConnectionError as error:
            cause = f"no connection: {error.__cause__}"
        except APIStatusError as error:
            cause = f"status {error.status_code}: {error.response.text}"
        except FailedCallError as error:
            cause = str(error)
        except ValueError as error:
            cause = f"its answer is not in OpenAI's format: {error}"
        else:
            return
        if self._key:
            cause = cause.replace(self._key, "[key]")
        raise EndpointError(f"the model's endpoint {self._address} failed: {clip_text(cause)}")


def _wait(earlier_failures: int, asked_ms: str) -> float:
    """Seconds before the next try: what the endpoint asks for, or twice the last wait."""
    doubled = _FIRST_WAIT * 2.0 ** min(earlier_failures, 10)
    return min(int(asked_ms) / 1000 if asked_ms.isdecimal() else doubled, _LONGEST_WAIT)
