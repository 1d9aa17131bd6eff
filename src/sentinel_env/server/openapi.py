"""The OpenAPI description of routes that read their own bodies."""

from typing import Any, Literal

from fastapi import FastAPI
from pydantic import BaseModel, ConfigDict, Field, create_model
from pydantic.json_schema import models_json_schema

from sentinel_env.core.findings import EpisodeReview
from sentinel_env.core.record import EpisodeRecord
from sentinel_env.core.spec import AnySpec
from sentinel_env.server.service import SessionOptions, StepGuard

_REFERENCE = "#/components/schemas/{model}"


class Problem(BaseModel, defer_build=True):
    code: str
    message: str = Field(description="Names the field, and what it allows.")


class ErrorReply(BaseModel, defer_build=True):
    """A refusal. It changes nothing in the episode."""

    error: Problem


class _Addressed(StepGuard):
    session_id: str | None = None


def _content(model: str) -> dict[str, Any]:
    return {"content": {"application/json": {"schema": {"$ref": _REFERENCE.format(model=model)}}}}


def documented(reply: str, body: str | None = None) -> dict[str, Any]:
    """A route's `openapi_extra`, naming schemas that `complete_openapi` supplies."""
    extra: dict[str, Any] = {"responses": {"200": _content(reply)}}
    return extra | {"requestBody": _content(body)} if body else extra


def reset_request(spec: AnySpec) -> type[BaseModel]:
    tasks: Any = tuple(task.name for task in spec.tasks)
    choice: Any = Literal[tasks]
    default = spec.parse_options({}).task_type
    return create_model(
        "ResetRequest",
        __base__=(SessionOptions, spec.options_model),
        __doc__="Every option may be left out.",
        __config__=ConfigDict(json_schema_extra={"examples": [{"task_type": default, "seed": 42}]}),
        task_type=(choice, default),
    )


def _schemas(spec: AnySpec) -> dict[str, Any]:
    steps = [
        create_model("FlatStep", __base__=(_Addressed, spec.action_model)),
        create_model("WrappedStep", __base__=_Addressed, action=spec.action_model),
        create_model("TextStep", __base__=_Addressed, text=str),
    ]
    envelope = create_model(
        "Envelope",
        session_id=str,
        observation=spec.observation_model,
        reward=(float | None, Field(description="Null on reset.")),
        done=bool,
        info=(dict[str, Any], Field(description="The score; at the end, metrics and the truth.")),
    )
    models = [
        reset_request(spec),
        *steps,
        envelope,
        spec.state_model,
        EpisodeRecord,
        EpisodeReview,
        ErrorReply,
    ]
    _, schema = models_json_schema(
        [(each, "validation") for each in models], ref_template=_REFERENCE
    )
    forms = [{"$ref": _REFERENCE.format(model=form.__name__)} for form in steps]
    return {**schema["$defs"], "StepRequest": {"anyOf": forms}}


def complete_openapi(app: FastAPI, spec: AnySpec) -> None:
    """Add the environment's schemas, and our errors in place of FastAPI's, on first request."""
    generate = app.openapi

    def openapi() -> dict[str, Any]:
        document = generate()
        schemas = document.setdefault("components", {}).setdefault("schemas", {})
        if "Envelope" not in schemas:
            schemas.pop("HTTPValidationError", None)
            schemas.pop("ValidationError", None)
            schemas.update(_schemas(spec))
            for operation in (
                each for path in document["paths"].values() for each in path.values()
            ):
                responses = operation["responses"]
                responses.pop("422", None)
                responses["4XX"] = {"description": "Refused", **_content("ErrorReply")}
                responses["503"] = {"description": "Retry shortly", **_content("ErrorReply")}
        return document

    app.openapi = openapi  # type: ignore[method-assign]
