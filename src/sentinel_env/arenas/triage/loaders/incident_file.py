"""The shape of a team's incident file."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from sentinel_env.arenas.triage.loaders.log_lines import join_entries, parse_entry
from sentinel_env.arenas.triage.models.tools import SPELLINGS
from sentinel_env.arenas.triage.rules.vocabulary import (
    FAULT_NAMES,
    LEVELS,
    METRIC_UNITS,
    SAFE_REMEDIES,
    UNDO,
)
from sentinel_env.core.errors import quote
from sentinel_env.core.fields import Input, Label, Lower, NotBool, clip_text
from sentinel_env.core.files import field_name

FORMAT_VERSION = 1
MAX_SERVICES = 100
MAX_TEXT = 1000
MAX_LOG_ENTRY = 20_000
MAX_SAMPLES = 240
BEST_CALLS_LIMIT = 20

_NAME = re.compile(r"[a-z0-9][a-z0-9_.-]{0,63}")


def _service_name(text: str) -> str:
    name = text.strip().lower()
    if not _NAME.fullmatch(name) or name == "all":
        raise ValueError(
            f"{quote(text)} cannot name a service; use up to 64 letters, digits, '.', '-' or '_'"
        )
    return name


def _one_of(choices: Any) -> AfterValidator:
    def check(text: str) -> str:
        name = SPELLINGS.get(field_name(text), field_name(text))
        if name not in choices:
            raise ValueError(f"{quote(text)} is not one of {', '.join(choices)}")
        return name

    return AfterValidator(check)


def _distinct_keys(value: object) -> object:
    """Keys are matched without regard to case, so two spellings must not hide each other."""
    seen: set[str] = set()
    for key in value if isinstance(value, dict) else ():
        if field_name(key) in seen:
            raise ValueError(f"{quote(key)} is given twice")
        seen.add(field_name(key))
    return {} if value is None else value


def _as_list(value: object) -> object:
    return [] if value is None else [value] if isinstance(value, str) else value


def _log_entries(value: object) -> object:
    if isinstance(value, str):
        return join_entries(value.strip().split("\n"))
    if isinstance(value, list):
        return join_entries([line.strip() if isinstance(line, str) else line for line in value])
    return _as_list(value)


def _log_message(text: str) -> str:
    if any(len(line) > MAX_TEXT for line in text.split("\n")):
        raise ValueError(f"a line should have at most {MAX_TEXT} characters")
    return clip_text(" ".join(text.split()), MAX_LOG_ENTRY)


def _missed(value: object) -> object:
    return None if str(value).lower().lstrip("+-.") in ("nan", "inf", "infinity") else value


def _names_as_keys(value: object) -> object:
    if isinstance(value, list) and all(isinstance(name, str) for name in value):
        return {name: {} for name in value}
    return _distinct_keys(value)


Keyed = BeforeValidator(_distinct_keys)
Listed = BeforeValidator(_as_list)
Service = Annotated[str, AfterValidator(_service_name)]
Metric = Annotated[str, _one_of(METRIC_UNITS)]
Text = Annotated[
    str,
    Field(min_length=1, max_length=MAX_TEXT),
    AfterValidator(lambda text: clip_text(" ".join(text.split()), MAX_TEXT)),
]
# A null is a missed sample, as is the NaN or infinity that a metrics store gives for one.
Sample = Annotated[Annotated[float, NotBool] | None, BeforeValidator(_missed)]
Values = Annotated[dict[str, Sample], Field(max_length=MAX_SAMPLES)]


class Alert(Input):
    service: Service
    time: str
    summary: Text


class ServiceEntry(Input):
    """Left out, `health` follows from whether the service has logged errors since the alert."""

    role: Annotated[Text, Lower] = "app"
    health: Annotated[Literal["healthy", "degraded", "unhealthy"], Lower] | None = None
    status: Text | None = None
    logs_lost: bool = False


class LogEntry(Input):
    time: str
    level: Annotated[str, _one_of(LEVELS)]
    message: Annotated[
        str, Field(min_length=1, max_length=MAX_LOG_ENTRY), AfterValidator(_log_message)
    ]

    @model_validator(mode="before")
    @classmethod
    def _from_line(cls, given: Any) -> Any:
        if isinstance(given, dict) and len(given) == 1 and " " in str(next(iter(given))):
            raise ValueError("put quotes around a log line that holds ': '")
        if not isinstance(given, str):
            return given
        found = parse_entry(given.strip())
        if found is None:
            raise ValueError(f"should read like '14:02:11 ERROR message', got {quote(given)}")
        return dict(zip(cls.model_fields, found, strict=True))


class ChangeEntry(Input):
    time: str
    service: Service
    kind: Annotated[str, _one_of(UNDO)] = "deploy"
    summary: Text


class Evidence(Input):
    """What shows the fault at the answer's service: parts of its log lines, or its metrics."""

    logs: Annotated[list[Text], Listed, Field(max_length=20)] = Field(default_factory=list)
    metrics: Annotated[list[Metric], Listed] = Field(default_factory=list)


class AnswerEntry(Input):
    service: Service
    fault: Annotated[str, _one_of(FAULT_NAMES)]
    remedy: Annotated[str, _one_of(SAFE_REMEDIES)]
    also_accept: Annotated[list[Service], Listed] = Field(default_factory=list)
    evidence: Evidence = Evidence()


class IncidentEntry(Input):
    id: Annotated[Label, Lower]
    alert: Alert
    services: Annotated[
        dict[Service, Annotated[ServiceEntry, Keyed]],
        Field(min_length=1, max_length=MAX_SERVICES),
        BeforeValidator(_names_as_keys),
    ]
    dependencies: Annotated[dict[Service, Annotated[list[Service], Listed]], Keyed] = Field(
        default_factory=dict
    )
    logs: Annotated[
        dict[Service, Annotated[list[LogEntry], BeforeValidator(_log_entries)]], Keyed
    ] = Field(default_factory=dict)
    metrics: Annotated[dict[Service, Annotated[dict[Metric, Values], Keyed]], Keyed] = Field(
        default_factory=dict
    )
    changes: Annotated[list[ChangeEntry], Listed] = Field(default_factory=list)
    answer: AnswerEntry
    best_calls: Annotated[int, Field(ge=1, lt=BEST_CALLS_LIMIT), NotBool] = 6
