"""OpenTelemetry traces and logs, saved as OTLP JSON, under the GenAI semantic conventions."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from sentinel_env.core.errors import InvalidInputError, not_one_of, quote
from sentinel_env.core.files import Row, field_name
from sentinel_env.routing.calls import cells
from sentinel_env.routing.calls.columns import FAILED
from sentinel_env.routing.calls.table import ROLES

OPERATION = "gen_ai.operation.name"
AGENT = "gen_ai.agent.name"
MODEL = "gen_ai.request.model"
RESPONSE = "gen_ai.response.id"
ERROR = "error.type"
EVALUATION = "gen_ai.evaluation.name"
LABEL = "gen_ai.evaluation.score.label"
SCORE = "gen_ai.evaluation.score.value"
_RESULT_EVENT = "gen_ai.evaluation.result"
_MODEL_CALLS = (None, "chat", "generate_content", "text_completion")
_ERROR_STATUSES = (2, "STATUS_CODE_ERROR")
_EXPORT = re.compile(r'\[?\s*\{\s*"resource(Spans|Logs|Metrics)"')
_MAX_NESTING = 200
_attribute_name = lru_cache(maxsize=1024)(field_name)

# A trace's id and a span's.
SpanId = tuple[str, str]


class _Verdict(NamedTuple):
    span: SpanId
    response: str
    evaluation: str
    right: int | None


def is_export(head: str) -> bool:
    return bool(_EXPORT.match(head))


class Traces:
    """Collects spans and verdicts, which may come in any order and in different files.

    The conventions name no job, value or cost. Those are read from `sentinel.ROLE`, or from the
    attribute that `columns` gives. For `right`, `columns` may also name the evaluation that counts.
    """

    def __init__(self, columns: Mapping[str, str]) -> None:
        self._mapped = {field_name(role): field_name(name) for role, name in columns.items()}
        for role in self._mapped.keys() - ROLES:
            raise not_one_of("--column", role, ROLES)
        self._sources = {role: f"sentinel.{role}" for role in ROLES} | self._mapped
        self._unseen = set(self._mapped.values())
        self._parents: dict[SpanId, str] = {}
        self._calls: dict[SpanId, Row] = {}
        self._agents: set[SpanId] = set()
        self._responses: dict[str, SpanId] = {}
        self._verdicts: list[_Verdict] = []

    def add(self, exports: Iterable[Row]) -> None:
        for place, export in exports:
            try:
                for span in _nested(export, "resourceSpans", "scopeSpans", "spans"):
                    self._add_span(place, span)
                for record in _nested(export, "resourceLogs", "scopeLogs", "logRecords"):
                    self._add_event(_span_id(record), record.get("eventName"), record)
            except (AttributeError, KeyError, TypeError) as error:
                raise InvalidInputError(f"{place}: not laid out as OTLP JSON: {error}") from None

    def _add_span(self, place: str, span: dict[str, Any]) -> None:
        key, found = _span_id(span), _attributes(span) | {"trace_id": span.get("traceId")}
        self._parents[key] = cells.text(span.get("parentSpanId")).lower()
        for event in span.get("events") or ():
            self._add_event(key, event.get("name"), event)
        if found.get(OPERATION) == "invoke_agent":
            self._agents.add(key)
            named = cells.text(span.get("name")).removeprefix("invoke_agent").strip()
            worker = found.get(AGENT) or named or found.get(MODEL) or "unnamed agent"
        elif found.get(OPERATION) in _MODEL_CALLS and found.get(MODEL):
            worker = found[MODEL]
        else:
            return
        self._unseen -= found.keys()
        fields = {"worker": worker, "time": span.get("startTimeUnixNano")}
        fields |= {role: found[name] for role, name in self._sources.items() if name in found}
        if found.get(ERROR) or (span.get("status") or {}).get("code") in _ERROR_STATUSES:
            fields["answer"] = FAILED
        if response := cells.text(found.get(RESPONSE)):
            self._responses[response] = key
        self._calls[key] = Row(f"{place}, span {quote(key[1])}", fields)

    def _add_event(self, span: SpanId, name: object, event: dict[str, Any]) -> None:
        found = _attributes(event)
        if _RESULT_EVENT not in (name, found.get("event.name")):
            return
        evaluation = field_name(cells.text(found.get(EVALUATION)))
        if self._mapped.get("right", evaluation) == evaluation:
            self._unseen.discard(evaluation)
            response = cells.text(found.get(RESPONSE))
            self._verdicts.append(_Verdict(span, response, evaluation, _passed(found)))

    def rows(self, notes: list[str]) -> Iterator[Row]:
        """A row for each agent's call, and for each model call that no agent made."""
        if self._calls and self._unseen:
            raise InvalidInputError(
                f"--column: no call has an attribute or evaluation {quote(min(self._unseen))}"
            )
        unused = 0
        for span, response, _, right in self._verdicts:
            call = self._owner(self._responses.get(response, span))
            if call is None or right is None:
                unused += 1
            elif not right or "right" not in self._calls[call].fields:
                self._calls[call].fields["right"] = right
        if unused:
            notes.append(
                f"Left out {unused:,} evaluations that belong to no call, or that have neither a "
                "label such as pass or fail nor a score from 0 to 1."
            )
        if len(names := sorted({each.evaluation for each in self._verdicts})) > 1:
            notes.append(
                f"A call is right if it passed all its evaluations: "
                f"{', '.join(map(quote, names[:10]))}. --column right=NAME picks one."
            )
        return (row for key, row in self._calls.items() if self._owner(key) == key)

    def _owner(self, span: SpanId) -> SpanId | None:
        """The nearest agent at or above a span, or else the outermost model call."""
        model_call = None
        for _ in range(_MAX_NESTING):
            if span in self._agents:
                return span
            if span in self._calls:
                model_call = span
            if not (parent := self._parents.get(span)):
                break
            span = span[0], parent
        return model_call


def _passed(found: Mapping[str, Any]) -> int | None:
    if (label := field_name(cells.text(found.get(LABEL)))) in cells.VERDICTS:
        return cells.VERDICTS[label]
    try:
        score = float(found[SCORE])
    except (KeyError, TypeError, ValueError, OverflowError):
        return None
    return int(score >= 0.5) if 0 <= score <= 1 else None


def _nested(parent: dict[str, Any], key: str, *deeper: str) -> Iterator[dict[str, Any]]:
    for child in parent.get(key) or ():
        yield from _nested(child, *deeper) if deeper else [child]


def _span_id(record: dict[str, Any]) -> SpanId:
    return cells.text(record.get("traceId")).lower(), cells.text(record.get("spanId")).lower()


def _attributes(record: dict[str, Any]) -> dict[str, Any]:
    """Each value is wrapped under its type's name, as in {"stringValue": "a"}."""
    return {
        _attribute_name(each["key"]): next(iter((each.get("value") or {}).values()), None)
        for each in record.get("attributes") or ()
    }
