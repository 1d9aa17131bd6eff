"""The errors that users see. Each has a stable code and a message that names the cause."""

import importlib.util
from collections.abc import Iterable
from typing import ClassVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

_QUOTE_LIMIT = 60
_PROBLEMS_SHOWN = 3
# pydantic builds its whole report or none of it, which past this many would stall a server.
_PROBLEMS_READ = 10_000


class SentinelError(Exception):
    """Base of every error that this package raises on purpose."""

    code: ClassVar[str] = "error"


class InvalidInputError(SentinelError, ValueError):
    """An option, action or file was refused. Nothing has changed."""

    code = "invalid_input"


class EpisodeStateError(SentinelError):
    """The call needs an episode in another state: started, still running or finished."""

    code = "episode_state"


class MissingExtraError(SentinelError, ImportError):
    """An optional dependency is not installed."""

    code = "missing_extra"


def require_extra(extra: str, *modules: str) -> None:
    """Fail with the install command unless every module can be imported."""
    for module in modules:
        if importlib.util.find_spec(module) is None:
            raise MissingExtraError(
                f"this needs the '{extra}' extra ({module} is missing); "
                f'in a checkout of sentinel-env, run: pip install ".[{extra}]"'
            )


def quote(value: object) -> str:
    """Show a user's value in a message: short, on one line and safe to encode."""
    if isinstance(value, dict | list | tuple):
        return "an object" if isinstance(value, dict) else "a list"
    if isinstance(value, int) and value.bit_length() > 128:
        return "a huge number"
    text = repr(value[:_QUOTE_LIMIT] if isinstance(value, str) else value)
    return text if len(text) <= _QUOTE_LIMIT else f"{text[:_QUOTE_LIMIT]}..."


def not_one_of(field: str, value: object, allowed: Iterable[str]) -> InvalidInputError:
    return InvalidInputError(f"{field}: {quote(value)} is not one of {', '.join(allowed)}")


def explain(error: ValidationError, model: type[BaseModel]) -> str:
    """Turn pydantic's report into one line that names each field and what it allows."""
    if error.error_count() > _PROBLEMS_READ:
        return f"{error.error_count():,} fields are unknown or wrong"
    problems = error.errors(include_url=False)[:_PROBLEMS_SHOWN]
    return "; ".join(_describe(problem, model) for problem in problems)


def _describe(problem: ErrorDetails, model: type[BaseModel]) -> str:
    field = ".".join(_field_name(part) for part in problem["loc"])
    match problem["type"]:
        case "extra_forbidden" if len(problem["loc"]) == 1:
            cause = f"unknown field; the fields are {', '.join(model.model_fields)}"
        case "extra_forbidden":
            cause = "unknown field"
        case "missing":
            allowed = model.model_json_schema().get("properties", {}).get(field, {}).get("enum")
            cause = f"required, one of {', '.join(map(str, allowed))}" if allowed else "required"
        case "value_error":
            cause = problem["msg"].removeprefix("Value error, ")
        case _:
            message = problem["msg"].removeprefix("Input ")
            cause = f"{message[0].lower()}{message[1:]}, got {quote(problem['input'])}"
    return f"{field}: {cause}" if field else cause


def _field_name(part: str | int) -> str:
    name = str(part)
    return name if name.isprintable() and 0 < len(name) <= _QUOTE_LIMIT else quote(name)
