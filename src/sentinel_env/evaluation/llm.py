"""The `llm` policy: a model behind any OpenAI-compatible endpoint, on any environment."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pydantic import BaseModel, Field, HttpUrl, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from sentinel_env.core.errors import InvalidInputError, SentinelError, explain, require_extra
from sentinel_env.core.fields import clip_text, validate
from sentinel_env.core.policy import Policy, PolicyContext, PolicySpec
from sentinel_env.core.spec import AnySpec

Messages = list[dict[str, str]]

# With no API_BASE_URL, a key goes only to the service that issued it.
_HUGGING_FACE = "https://router.huggingface.co/v1"
_OPENAI = "https://api.openai.com/v1"


class EndpointError(SentinelError):
    """The model's endpoint failed, so the episode has no score."""

    code = "llm_endpoint"


def _variable(name: str, default: object = None, **limits: Any) -> Any:
    return Field(default, validation_alias=name, **limits)


class LlmSettings(BaseSettings):
    """How to reach the model. Each field is read from the environment variable named."""

    model_config = SettingsConfigDict(env_ignore_empty=True, str_strip_whitespace=True, frozen=True)

    model_name: str | None = _variable("MODEL_NAME")
    api_base_url: HttpUrl | None = _variable("API_BASE_URL")
    api_key: SecretStr | None = _variable("API_KEY")
    hf_token: SecretStr | None = _variable("HF_TOKEN")
    openai_api_key: SecretStr | None = _variable("OPENAI_API_KEY")
    concurrency: int = _variable("SENTINEL_LLM_CONCURRENCY", 8, ge=1, le=512)
    timeout: float = _variable("SENTINEL_LLM_TIMEOUT", 120.0, gt=0, le=86_400)
    retries: int = _variable("SENTINEL_LLM_RETRIES", 5, ge=0)
    max_tokens: int = _variable("SENTINEL_LLM_MAX_TOKENS", 1024, ge=1)
    temperature: float = _variable("SENTINEL_LLM_TEMPERATURE", 0.0, ge=0, le=2)
    compact: bool = _variable("SENTINEL_LLM_COMPACT", False)
    extra_body: dict[str, Any] | None = _variable("SENTINEL_LLM_EXTRA_BODY")

    def endpoint(self) -> tuple[str, SecretStr | None]:
        """The base URL, and the key to send to it."""
        if self.api_base_url:
            return str(self.api_base_url), self.api_key or self.hf_token or self.openai_api_key
        if self.hf_token and not (self.api_key or self.openai_api_key):
            return _HUGGING_FACE, self.hf_token
        if self.openai_api_key and not (self.api_key or self.hf_token):
            return _OPENAI, self.openai_api_key
        raise InvalidInputError(
            "API_BASE_URL: set it to the model's endpoint, such as http://127.0.0.1:8000/v1"
        )


def chat_messages(spec: AnySpec, observation: Any, *, compact: bool = False) -> Messages:
    """What a model reads for one move. Training and play share it, so that they never differ."""
    if compact and spec.render_compact_prompt:
        # Without a system message, many chat templates add one longer than the prompt.
        return [
            {"role": "system", "content": spec.name},
            {"role": "user", "content": spec.render_compact_prompt(observation)},
        ]
    return [{"role": "user", "content": spec.render_prompt(observation)}]


def llm_policy(spec: AnySpec, settings: LlmSettings | None = None) -> PolicySpec[Any]:
    """A policy that passes on the model's raw reply, however bad, for the rules to judge.

    Its description is the model's name, which the endpoint supplies if MODEL_NAME does not.
    """
    chosen = settings or _settings_from_environment()
    endpoint = _Endpoint(chosen)

    def start(context: PolicyContext) -> Policy[Any]:
        def act(observation: Any) -> dict[str, str]:
            messages = chat_messages(spec, observation, compact=chosen.compact)
            return {"text": endpoint.complete(messages, context.usage)}

        return act

    return PolicySpec("llm", endpoint.model, start, concurrency=chosen.concurrency)


def _settings_from_environment() -> LlmSettings:
    try:
        return LlmSettings()
    except ValidationError as error:
        raise InvalidInputError(explain(error, LlmSettings)) from None
    except ValueError:
        raise InvalidInputError("SENTINEL_LLM_EXTRA_BODY: should be a JSON object") from None


class _Message(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(BaseModel):
    """The part of an answer that is used. The client library checks none of it."""

    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class _Model(BaseModel):
    id: str


class _Models(BaseModel):
    data: list[_Model]


class _Endpoint:
    """One client, shared by every thread. Retrying and backing off are the library's."""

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
        self._address = self._client.base_url.copy_with(userinfo=b"")
        self.model = settings.model_name or self._only_model()

    def complete(self, messages: Any, usage: Counter[str]) -> str:
        settings = self._settings
        fields = {"temperature": settings.temperature, "max_tokens": settings.max_tokens}
        fields |= settings.extra_body or {}
        with self._reporting_failure():
            answer = self._client.chat.completions.with_raw_response.create(
                model=self.model,
                messages=messages,
                extra_body={name: value for name, value in fields.items() if value is not None},
            )
            completion = validate(_Completion, answer.http_response.json())
        choice = completion.choices[0]
        if completion.usage:
            usage.update(completion.usage.model_dump(exclude_none=True))
        if choice.finish_reason == "length":
            usage["cut_off_replies"] += 1
        return choice.message.content or ""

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
        except ValueError as error:
            cause = f"its answer is not in OpenAI's format: {error}"
        else:
            return
        if self._key:
            cause = cause.replace(self._key, "[key]")
        raise EndpointError(f"the model's endpoint {self._address} failed: {clip_text(cause)}")
