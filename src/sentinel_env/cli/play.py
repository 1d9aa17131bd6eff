"""sentinel-env play: one episode, step by step."""

from itertools import zip_longest
from textwrap import shorten
from typing import Annotated, Any

import orjson
import typer

from sentinel_env.cli import flags
from sentinel_env.cli.console import console, number, print_table, printable
from sentinel_env.core.environment import AnyEnvironment, Environment
from sentinel_env.core.play import Turn, turns
from sentinel_env.core.policy import PolicySpec
from sentinel_env.core.registry import DEFAULT_ENV, get_spec
from sentinel_env.core.spec import AnySpec
from sentinel_env.evaluation.policies import resolve_policy

_ACTION_WIDTH = 60


def play(
    env: flags.EnvFlag = DEFAULT_ENV,
    task: flags.TaskFlag = None,
    seed: Annotated[int, typer.Option(min=0)] = 42,
    policy: Annotated[str | None, typer.Option(help="A name or a file.")] = None,
    compare: Annotated[bool, typer.Option("--compare", help="Add the other baselines.")] = False,
    max_rows: Annotated[int | None, typer.Option(min=1, help="Steps to list at most.")] = None,
    split: flags.SplitFlag = "named",
    option: flags.OptionsFlag = None,
    data: flags.DataFlag = None,
    column: flags.ColumnsFlag = None,
    hold_out: flags.HoldOutFlag = None,
) -> None:
    """Walk through one episode: what the agent sees, what is hidden, and every step."""
    spec = get_spec(env, data, columns=flags.columns(column), hold_out=hold_out)
    chosen = resolve_policy(spec, policy or spec.default_policy)
    options = {**flags.reset_options(split, option), "task_type": task, "seed": seed}
    game = Environment(spec)
    task = _print_opening(game, options)
    steps = list(turns(game, chosen, options))
    _print_steps(spec, chosen, steps, max_rows)
    lanes = {chosen.name: steps}
    if compare:
        lanes = {
            each.name: steps if each is chosen else list(turns(game, each, options))
            for each in spec.baselines
            if each.plays(task)
        } | lanes
        _print_lanes(spec, lanes, max_rows)
    _print_outcomes(lanes)


def _print_opening(game: AnyEnvironment, options: dict[str, Any]) -> str:
    observation = game.reset(**options).observation
    seen = {
        name: f"<{len(value)} items>"
        if isinstance(value, list | dict) and len(text) > 200
        else value
        for name, value in observation.model_dump(mode="json", exclude_none=True).items()
        if (text := str(value))
    }
    sections = {
        "What /reset shows the agent (long lists folded)": orjson.dumps(seen).decode(),
        "The LLM's prompt": game.spec.render_prompt(observation),
        "Hidden from the agent": "\n".join(
            f"{name}: {orjson.dumps(value).decode()}"
            for name, value in game.episode.truth().items()
        ),
    }
    out = console()
    for title, text in sections.items():
        out.print(f"== {title}", style="bold")
        out.print("\n".join(map(printable, text.splitlines())), end="\n\n", soft_wrap=True)
    return str(observation.task_type)


def _describe(spec: AnySpec, turn: Turn) -> dict[str, str]:
    after = turn.result.observation
    action = shorten(spec.describe_move(turn.move), _ACTION_WIDTH)
    story = spec.narrate(turn.observation, after) if spec.narrate else {}
    if after.last_action_error:
        story = {**story, "result": "wasted"}
    return {"action": action, **story}


def _print_steps(
    spec: AnySpec, policy: PolicySpec[Any], steps: list[Turn], max_rows: int | None
) -> None:
    stories = [_describe(spec, turn) for turn in steps[:max_rows]]
    columns = list(dict.fromkeys(name for story in stories for name in story))
    rows = [
        [
            turn.result.observation.step_count,
            *(story.get(name, "") for name in columns),
            number(turn.result.reward),
            number(turn.result.observation.score),
        ]
        for turn, story in zip(steps, stories, strict=False)
    ]
    title = f"== {policy.name}: {len(rows)} of {len(steps)} steps"
    print_table(title, ["step", *columns, "reward", "score"], rows)


def _print_lanes(spec: AnySpec, lanes: dict[str, list[Turn]], max_rows: int | None) -> None:
    def cell(turn: Turn) -> str:
        story = _describe(spec, turn)
        return " ".join(story[name] for name in ("action", "stakes", "result") if name in story)

    cells = [[cell(turn) for turn in steps[:max_rows]] for steps in lanes.values()]
    rows = [[step, *row] for step, row in enumerate(zip_longest(*cells, fillvalue=""), start=1)]
    print_table("== Side by side, on the same seed", ["step", *lanes], rows)


def _print_outcomes(lanes: dict[str, list[Turn]]) -> None:
    endings = [steps[-1].result.info for steps in lanes.values()]
    rows = [
        ["score", *(number(info["score"]) for info in endings)],
        ["success", *("yes" if info["success"] else "no" for info in endings)],
        *(
            [name, *(number(info["metrics"].get(name)) for info in endings)]
            for name in endings[0]["metrics"]
        ),
    ]
    print_table("== Outcome", ["", *lanes], rows)
