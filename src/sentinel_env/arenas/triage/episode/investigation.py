"""One investigation: its calls, their rewards, and its end."""

from collections.abc import Hashable
from typing import Any

from sentinel_env.arenas.triage.episode.diagnostics import DIAGNOSTICS, ToolResult
from sentinel_env.arenas.triage.generator import Simulation, generate, named_plan
from sentinel_env.arenas.triage.grader import UNRESOLVED, Grade, Resolution, grade
from sentinel_env.arenas.triage.models import (
    Call,
    Series,
    TriageAction,
    TriageObservation,
    TriageOptions,
)
from sentinel_env.arenas.triage.models.incident import Incident, clock
from sentinel_env.arenas.triage.models.tools import SUBMIT, TOOLS, check_call
from sentinel_env.arenas.triage.rules import TriageRules
from sentinel_env.arenas.triage.rules.vocabulary import CALL_KINDS, SCENARIOS
from sentinel_env.arenas.triage.text import format_reply
from sentinel_env.core.errors import InvalidInputError, not_one_of
from sentinel_env.core.fields import assemble
from sentinel_env.core.models import Frame, Metrics, RewardEvent, rounded

_TOOL_NAMES = list(TOOLS)


class TriageEpisode:
    """One investigation of `incident`, rewarded and graded by `rules`."""

    def __init__(self, incident: Incident, rules: TriageRules) -> None:
        self.rules = rules
        # Hidden: the agent sees the alert, the services' names, and what its calls show.
        self.incident, self.facts = incident, incident.facts
        # Hidden: the evidence shown so far. Nothing reads it until a resolution is graded.
        self._clues: set[str] = set()
        self._services = sorted(self.facts.roles)
        self._history: list[Call] = []
        self._series: list[Series] = []
        self._calls_made: set[tuple[str, ...]] = set()
        self._abnormal: set[Hashable] = set()
        self._links: set[tuple[str, str]] = set()
        self._counts = dict.fromkeys(CALL_KINDS, 0)
        self._cumulative = 0.0
        self._grade: Grade | None = None

    @property
    def done(self) -> bool:
        return self._grade is not None

    def act(self, action: TriageAction) -> list[RewardEvent]:
        tool, written = action.tool_name, format_reply(action)
        try:
            given = check_call(tool, action.parameters, self.facts.roles)
        except InvalidInputError as error:
            return self._charge(
                "invalid", written, ToolResult(f"Invalid action. {error}"), str(error)
            )
        if tool == SUBMIT:
            return self._submit(written, given)
        result = DIAGNOSTICS[tool](self.incident, self.rules, *given.values())
        return self._charge(self._judge((tool, *given.values()), result), written, result)

    def waste(self) -> list[RewardEvent]:
        result = ToolResult("Invalid action. The reply held no single tool call.")
        return self._charge("invalid", "(unreadable)", result)

    def _judge(self, call: tuple[str, ...], result: ToolResult) -> str:
        """Take in a tool's result. Rewording a query to see the same trouble again is a repeat."""
        if call in self._calls_made:
            return "repeated"
        known = len(self._abnormal)
        self._calls_made.add(call)
        self._abnormal.update(result.abnormal)
        self._links.update(result.links)
        self._clues.update(result.clues)
        if not result.abnormal:
            return "irrelevant"
        return "relevant" if len(self._abnormal) > known else "repeated"

    def _charge(
        self, kind: str, call: str, result: ToolResult, error: str | None = None
    ) -> list[RewardEvent]:
        rules = self.rules
        terms = {kind: rules.call_rewards[kind], "step_cost": rules.step_cost}
        events = [RewardEvent(kind, rounded(terms[kind] + rules.step_cost), terms, error)]
        self._counts[kind] += 1
        self._cumulative = rounded(self._cumulative + events[0].reward)
        self._series, output = result.series, result.text
        if len(self._history) + 1 == rules.max_steps:
            output += f"\n{UNRESOLVED.report}"
            events.append(self._finish(UNRESOLVED))
        self._history.append(Call(len(self._history) + 1, call, output))
        return events

    def _submit(self, call: str, given: dict[str, str]) -> list[RewardEvent]:
        resolution = Resolution(
            given["affected_service"], given["root_cause"], given["recommendation"]
        )
        calls = len(self._history)
        result = grade(self.facts, resolution, self._clues, self._links, calls, self.rules)
        self._history.append(Call(calls + 1, call, result.report))
        self._series = []
        return [self._finish(result)]

    def _finish(self, result: Grade) -> RewardEvent:
        self._grade = result
        # Finished sessions are kept for a while, and no longer need these.
        for notes in (self._calls_made, self._abnormal, self._links):
            notes.clear()
        return RewardEvent("terminal", result.score, dict(result.terms))

    def observe(self, frame: Frame, *, full: bool) -> TriageObservation:
        facts, history = self.facts, self._history
        fields = {
            **frame,
            "prompt": None,
            "incident_summary": facts.summary,
            "alerting_service": facts.alerting,
            "alert_time": clock(facts.alert_time),
            "services": self._services.copy(),
            "tool_output": history[-1].output if history else "",
            "metric_series": self._series.copy(),
            "history": history.copy(),
            "available_tools": _TOOL_NAMES.copy(),
            "step_number": len(history),
            "max_steps": self.rules.max_steps,
            "cumulative_reward": self._cumulative,
        }
        return assemble(TriageObservation, fields)

    def score(self) -> float:
        return (self._grade or UNRESOLVED).score

    def success(self) -> bool:
        terms = (self._grade or UNRESOLVED).terms
        return terms["fault"] == terms["recovery"] == 1

    def metrics(self) -> Metrics:
        return {
            **(self._grade or UNRESOLVED).terms,
            "calls": sum(self._counts.values()),
            "repeated_calls": self._counts["repeated"],
            "invalid_calls": self._counts["invalid"],
        }

    def truth(self) -> dict[str, Any]:
        answer = self.facts.answer
        truth = {"service": answer.service, "fault": answer.fault, "remedy": answer.remedy}
        if answer.harmful:
            return {**truth, "harmful": list(answer.harmful), "masked": list(answer.masked)}
        return truth


def start(options: TriageOptions, seed: int, rules: TriageRules) -> TriageEpisode:
    """A generated incident, or the named one."""
    name, task = options.scenario_id, options.task_type
    if name is None:
        plan = generate(task, options.split or "train", seed, rules, twin=options.twin)
        return TriageEpisode(Simulation(plan), rules)
    if name not in SCENARIOS:
        raise not_one_of("scenario_id", name, SCENARIOS)
    if rules.overlap:
        raise InvalidInputError(f"tier: the incident {name} has no tiers; leave the option out")
    if SCENARIOS[name] != task:
        raise InvalidInputError(f"scenario_id: {name} belongs to {SCENARIOS[name]}, not {task}")
    refuse_twin(options)
    return TriageEpisode(Simulation(named_plan(name, rules)), rules)


def refuse_twin(options: TriageOptions) -> None:
    if options.twin:
        raise InvalidInputError("twin: only a generated incident has one")
