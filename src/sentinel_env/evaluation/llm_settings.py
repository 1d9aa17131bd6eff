"""How to reach a model, from environment variables."""

from typing import Any

from pydantic import Field, HttpUrl, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from sentinel_env.core.errors import InvalidInputError, explain

# With no API_BASE_URL, a key goes only to the service that issued it.
_HUGGING_FACE = "https://router.huggingface.co/v1"
_OPENAI = "https://api.openai.com/v1"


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
    terse: bool = _variable("SENTINEL_LLM_TERSE", False)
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


def settings_from_environment() -> LlmSettings:
    try:
        return LlmSettings()
    except ValidationError as error:
        raise InvalidInputError(explain(error, LlmSettings)) from None
    except ValueError:
        raise InvalidInputError("SENTINEL_LLM_EXTRA_BODY: should be a JSON object") from None
