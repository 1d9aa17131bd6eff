"""What triage's skill is made of, for the five-step audit."""

import re
from collections.abc import Callable, Hashable
from functools import lru_cache

from sentinel_env.arenas.triage.grader import Resolution
from sentinel_env.arenas.triage.models import Call, TriageObservation
from sentinel_env.arenas.triage.policies import checker, guesses, shortcuts, timeless
from sentinel_env.arenas.triage.policies.catalogue import NARROW_MARGINS, POLICIES
from sentinel_env.arenas.triage.policies.scripting import ToolClient, scripted
from sentinel_env.core.policy import PolicySpec, stateless_policy
from sentinel_env.core.record import EpisodeRecord
from sentinel_env.core.scores import MAX_SCORE
from sentinel_env.core.skills import Checker, Part, Skills, SubSkill

Script = Callable[[ToolClient], Resolution]


def _part(
    name: str, pattern: str, blank: str, best: Script, tasks: tuple[str, ...] | None = None
) -> Part[TriageObservation]:
    """The part of every text that matches `pattern`, which is hidden by writing `blank` over it."""

    @lru_cache(maxsize=64)
    def blanked(text: str) -> str:
        return re.sub(pattern, blank, text)

    def hide(seen: TriageObservation) -> TriageObservation:
        texts = ("incident_summary", "alert_time", "tool_output")
        return seen.model_copy(
            update={
                **{field: blanked(getattr(seen, field)) for field in texts},
                "history": [Call(c.step, c.call, blanked(c.output)) for c in seen.history],
                # The charts repeat the output, with its times.
                "metric_series": [],
            }
        )

    return Part(name, hide, lambda _: scripted(best), tasks)


def _policy(script: Script, description: str) -> PolicySpec[TriageObservation]:
    return stateless_policy(script.__name__, description, scripted(script))


def _structures(record: EpisodeRecord) -> list[Hashable]:
    truth = record.truth
    return [(truth["fault"], truth["remedy"]), (len(truth["harmful"]), len(truth["masked"]))]


SKILLS = Skills(
    parts=[
        _part("times", r"(?<![.\d])\d\d:\d\d(:\d\d)?", "00:00:00", timeless.any_harmful),
        _part("retries", r"\d+ retr(y|ies)", "some retries", guesses.correlate),
        # In task1 no request passes through a relay.
        _part("request_ids", r"(req|trace)=\w+", r"\1=0", guesses.correlate, ("task2", "task3")),
        _part("logs", r"\d\d:\d\d:\d\d [A-Z]{4,5} .*\n?", "", shortcuts.change_before_alert),
    ],
    sub_skills=[
        SubSkill(_policy(guesses.ignore_alert_time, "Blames the harmful fault that began last")),
        *(
            SubSkill(policy, NARROW_MARGINS[policy.name])
            for policy in POLICIES
            if policy.name in NARROW_MARGINS
        ),
    ],
    structures=_structures,
    checker=Checker(checker.reply, lambda record: record.score == MAX_SCORE),
    shortcuts=[
        _policy(timeless.line_order, "Uses no time, and follows the order of lines"),
        _policy(timeless.follow_unhealthy, "Uses no time, and follows the word unhealthy"),
        _policy(guesses.last_before_alert, "Blames the fault that began last before the alert"),
        _policy(guesses.correlate, "Joins the logs, and ranks faults by retries without solving"),
        _policy(guesses.least_squares, "Regresses retries on calls, and rounds the result"),
        _policy(guesses.bounded_fit, "The same, with each fault's weight kept between 0 and 1"),
        _policy(guesses.inverted_fit, "Blames the last fault that the bounded fit clears"),
        _policy(guesses.greedy_guess, "Settles the clearest fault first, and never backtracks"),
    ],
)
