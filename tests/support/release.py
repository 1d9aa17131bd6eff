"""What a release promises, described as JSON values: its episodes, names, flags and routes."""

import inspect
import json
import lzma
import runpy
from collections.abc import Mapping
from importlib import import_module

import orjson
import typer
from pydantic import BaseModel

from sentinel_env import Environment, get_spec
from sentinel_env.authoring import Floor
from sentinel_env.cli.app import app
from sentinel_env.server import Settings, create_app
from support.servers import ROOT

PINS = ROOT / "tests" / "fixtures" / "release"
# These import openenv, so only the full suite can check them.
NEED_OPENENV = ("sentinel_env.adapters.openenv_environment", "sentinel_env.client", "client")
# The scripts of a checkout, with the function that each runs as its command.
SCRIPTS = {
    "inference.py": "inference",
    "scripts/backend_walkthrough.py": "play",
    "training/evaluate.py": "baselines",
    "training/train.py": "grpo",
}


def pinned(name):
    return json.loads((PINS / f"{name}.json").read_text())


def pinned_episodes(env):
    with lzma.open(PINS / f"episodes_{env}.jsonl.xz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def departures(old, new, place=""):
    """Where `new` lacks or changes something in `old`. A key that `new` adds is no departure."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if key in new:
                yield from departures(value, new[key], f"{place}.{key}")
            else:
                yield f"{place}.{key} is gone"
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from departures(*pair, f"{place}[{index}]")
    elif old != new:
        yield f"{place} was {old!r}, and is {new!r}"


def as_json(value):
    return orjson.loads(orjson.dumps(value, default=_plain))


def _plain(value):
    return value.model_dump(mode="json") if isinstance(value, BaseModel) else dict(value)


def spec_of(episode):
    return get_spec(episode["env"], episode["data"] and ROOT / episode["data"])


def transcript(spec, options, actions):
    """All that a player is sent in one episode, and all that is kept of it."""
    env = Environment(spec)
    results = [env.reset(**options, include_prompt=True), *map(env.step, actions)]
    steps = []
    for result in results:
        step = result.model_dump(mode="json")
        if spec.render_compact_prompt:
            step["compact_prompt"] = spec.render_compact_prompt(result.observation)
        if spec.legal_replies and not result.done:
            step["legal_replies"] = list(spec.legal_replies(result.observation))
        steps.append(step)
    return as_json({"steps": steps, "events": env.reward_report(), "record": env.record()})


def _constant(value):
    """A value's text, or only its presence where the text would hold an address or a class."""
    plain = str | int | float | bool | None
    if isinstance(value, tuple | list) and all(isinstance(each, plain) for each in value):
        return repr(value)
    return repr(value) if isinstance(value, plain) else "(an object)"


def _parameters(function):
    return {
        each.name: {
            "kind": each.kind.name,
            "place": place if each.kind <= each.POSITIONAL_OR_KEYWORD else None,
            "default": "(required)" if each.default is each.empty else _constant(each.default),
        }
        for place, each in enumerate(inspect.signature(function).parameters.values())
    }


def _members(cls):
    ours = [each for each in cls.__mro__ if each.__module__.startswith("sentinel_env")]
    names = {name for each in ours for name in (*vars(each), *inspect.get_annotations(each))}
    return {
        name: _parameters(member) if inspect.isfunction(member := getattr(cls, name, None)) else {}
        for name in sorted(names)
        if not name.startswith(("_", "model_"))
    }


def describe(value):
    """How a program may use a function, class or constant."""
    if inspect.isfunction(inspect.unwrap(value)):
        return {"parameters": _parameters(value)}
    if not inspect.isclass(value):
        return {"keys": dict.fromkeys(value)} if isinstance(value, Mapping) else _constant(value)
    described = {"members": _members(value), "bases": {each.__name__: 1 for each in value.__mro__}}
    if issubclass(value, BaseModel):
        described["parameters"] = {
            name: {"default": "(required)" if field.is_required() else _constant(field.default)}
            for name, field in value.model_fields.items()
        }
    elif inspect.isfunction(value.__init__):
        described["parameters"] = _parameters(value.__init__)
    elif issubclass(value, tuple):
        described["parameters"] = _parameters(value)
    return described


def describe_names(module, names):
    return {name: describe(getattr(import_module(module), name)) for name in names}


def newly_required(old, new):
    """The parameters in `new` that a call written for `old` would not supply."""
    for name, value in new.items() if isinstance(new, dict) and isinstance(old, dict) else ():
        if name in old:
            yield from (f"{name}.{each}" for each in newly_required(old[name], value))
        elif isinstance(value, dict) and value.get("default") == "(required)":
            yield from [] if value.get("kind", "").startswith("VAR_") else [name]


def broken_names(module):
    old = pinned("names")[module]
    new = describe_names(module, old)
    return [
        *departures(old, new),
        *(f"{each} is now required" for each in newly_required(old, new)),
    ]


def _flags(command):
    return {
        spelling: {"required": each.required, "default": str(each.default), "env": each.envvar}
        for each in command.params
        for spelling in each.opts
    }


def describe_commands():
    def walk(name, command):
        yield name, _flags(command)
        for word, inner in getattr(command, "commands", {}).items():
            yield from walk(f"{name} {word}", inner)

    commands = dict(walk("sentinel-env", typer.main.get_command(app)))
    for script, function in SCRIPTS.items():
        alone = typer.Typer(add_completion=False)
        alone.command()(runpy.run_path(str(ROOT / script))[function])
        commands[script] = _flags(typer.main.get_command(alone))
    return commands


def describe_environment(name):
    spec = get_spec(name)
    paths = create_app(Settings(env=name)).openapi()["paths"]
    return as_json(
        {
            "routes": {
                f"{method.upper()} {path}": {
                    each["name"]: each.get("required", False)
                    for each in operation.get("parameters", [])
                }
                for path, operations in paths.items()
                for method, operation in operations.items()
            },
            "options": describe(spec.options_model)["parameters"],
            "action": describe(spec.action_model)["parameters"],
            "tasks": {
                task.name: {"aliases": dict.fromkeys(task.aliases), "facts": task.facts}
                for task in spec.tasks
            },
            "grading": spec.grading,
            "tools": {tool.name: tool.input_schema for tool in spec.tools},
            "default_policy": spec.default_policy,
            "policies": {
                each.name: {"role": each.role, "oracle": each.oracle} for each in spec.policies
            },
            "checks": dict(map(_check, spec.checks)),
        }
    )


def _check(check):
    demand = check.minimum if isinstance(check, Floor) else [check.baseline, check.margin]
    return f"{check.task} {check.policy} {dict(check.options)}", demand
