"""A teacher's episodes as chat messages, for supervised training."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.policy import PolicySpec
from sentinel_env.core.spec import AnySpec
from sentinel_env.core.text_session import TextSession

EXPORT_FORMAT = 1

_NOT_OFFERED = {
    "scenario_id": "export plays only the train split",
    "adaptive": "export has no curriculum; choose a tier",
    "seed": "give the first seed with --seed",
    **dict.fromkeys(("task", "task_id", "task_type"), "name the task with --task"),
}


def check_teacher(teacher: PolicySpec[Any]) -> None:
    if teacher.oracle:
        raise InvalidInputError(
            f"--teacher: {teacher.name} is an oracle, and acts on what the prompt does not show"
        )


def teaching_options(spec: AnySpec, task: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """The reset options of an export: the train split, and in an arena tier 1 if it has one."""
    for name, advice in _NOT_OFFERED.items():
        if name in given:
            raise InvalidInputError(f"--option {name}: {advice}")
    # An arena's tier 0 is a tutorial, from which a student can learn a shortcut.
    tiered = spec.skills and spec.build_tier and task in (t.name for t in spec.at_tier(1).tasks)
    options = {"split": "train", **({"tier": 1} if tiered else {}), **given, "task_type": task}
    if spec.parse_options(options).split != "train":
        raise InvalidInputError("--option split: export plays only the train split")
    return options


def export_lines(session: TextSession, teacher: str) -> Iterator[str]:
    """A finished episode as JSON Lines: one conversation, or several if its turns stand alone."""
    record = session.record()
    labels = {
        "format_version": EXPORT_FORMAT,
        "env": record.env,
        "task": record.options["task_type"],
        "tier": record.tier,
        "rules_version": record.rules_version,
        "seed": record.seed,
        "teacher": teacher,
        "score": record.score,
    }
    for thread in session.threads:
        yield json.dumps({"messages": thread, **labels}) + "\n"
