"""Flags that several commands take."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer
import yaml
from pydantic import BaseModel

from sentinel_env.core.datasets import parse_columns
from sentinel_env.core.environment import Environment
from sentinel_env.core.errors import InvalidInputError, quote
from sentinel_env.core.fields import validate
from sentinel_env.core.models import Tier
from sentinel_env.core.spec import AnySpec
from sentinel_env.evaluation.runs import Connect

EnvFlag = Annotated[str, typer.Option("--env", help="The environment.")]
TaskFlag = Annotated[str | None, typer.Option("--task", help="A task, by name or alias.")]
TasksFlag = Annotated[str, typer.Option("--task", help="A task, or all.")]
DataFlag = Annotated[
    Path | None, typer.Option("--data", "--mission", help="Play your own file of items or mission.")
]
ColumnsFlag = Annotated[
    list[str] | None,
    typer.Option("--column", metavar="ROLE=NAME", help="Map a header of --data; may be repeated."),
]
HoldOutFlag = Annotated[
    float | None,
    typer.Option("--hold-out", metavar="SHARE", help="Keep this share of --data for testing."),
]
SplitFlag = Annotated[
    str, typer.Option("--split", help="test, train, or named for the environment's default pool.")
]
EpisodesFlag = Annotated[int, typer.Option("--episodes", min=1, help="Episodes a task and policy.")]
PoliciesFlag = Annotated[
    list[str] | None,
    typer.Option("--policy", help="A name, llm or a file; may be repeated. Default: baselines."),
]
AdaptiveFlag = Annotated[bool, typer.Option("--adaptive", help="Let a curriculum set difficulty.")]
OptionsFlag = Annotated[
    list[str] | None,
    typer.Option("--option", metavar="NAME=VALUE", help="Another reset option; may be repeated."),
]


def was_given(context: typer.Context | None, name: str) -> bool:
    """Whether the user typed a flag, even with its default value. A program's values all count."""
    if context is None:
        return True
    source = context.get_parameter_source(name)
    return source is not None and source.name != "DEFAULT"


def columns(pairs: list[str] | None) -> dict[str, str]:
    return parse_columns(pairs or [])


def reset_options(split: str, pairs: list[str] | None) -> dict[str, Any]:
    options: dict[str, Any] = {}
    if (chosen := split.strip().lower()) != "named":
        options["split"] = chosen
    for pair in pairs or []:
        name, equals, value = pair.partition("=")
        try:
            options[name.strip()] = yaml.load(value, yaml.CBaseLoader)
        except yaml.YAMLError:
            equals = ""
        if not equals:
            raise InvalidInputError(f"--option: expected NAME=VALUE, got {quote(pair)}")
    if "scenario_id" in options:
        options.pop("split", None)
    return options


def connector(url: str | None) -> Connect:
    """How to get an environment to play: on the server at `url`, or else in process."""
    if not url:
        return Environment
    from sentinel_env.adapters.http_client import HttpEnv

    return partial(HttpEnv, url)


class _TierChoice(BaseModel):
    tier: Tier = 0


def tier_of(options: Mapping[str, Any]) -> int:
    return validate(_TierChoice, options).tier


def tier_alone(pairs: list[str] | None, command: str) -> int:
    """The tier in the `--option` flags of a command that takes no other option."""
    options = reset_options("named", pairs)
    if others := sorted(options.keys() - {"tier"}):
        raise InvalidInputError(f"--option: {command} takes only tier, got {quote(others[0])}")
    return tier_of(options)


def task_names(spec: AnySpec, task: str, options: Mapping[str, Any] | None = None) -> list[str]:
    """The named task, or all that have the tier in `options`."""
    if task.strip().lower() == "all":
        return [each.name for each in spec.at_tier(tier_of(options or {})).tasks]
    return [spec.task(task).name]
