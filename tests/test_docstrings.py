"""Every public function and class says what it takes and returns, and its examples run."""

import doctest
import inspect
import re
from importlib import import_module

import pytest
from pydantic import BaseModel

from support.release import NEED_OPENENV, pinned
from support.servers import ROOT

SOURCES = {
    ".".join(path.relative_to(ROOT / "src").with_suffix("").parts).removesuffix(".__init__"): text
    for path in sorted((ROOT / "src").rglob("*.py"))
    if (text := path.read_text())
}
# A command's docstring is its --help, where each flag has its own line.
COMMANDS = (
    "sentinel_env.cli.baselines",
    "sentinel_env.cli.inference",
    "sentinel_env.cli.train_grpo",
)
NEED_EXTRAS = (*NEED_OPENENV, "sentinel_env.adapters.skyrl", "sentinel_verifiers")
PUBLIC = sorted(
    {*(name for name, text in SOURCES.items() if "\n__all__ = " in text), *pinned("names")}
    & set(SOURCES) - {*NEED_EXTRAS, *COMMANDS}
)


def function_gaps(name, function, text):
    signature = inspect.signature(function)
    for parameter in signature.parameters.keys() - {"self", "cls"}:
        if not re.search(rf"\b{parameter}:|`{parameter}`", text):
            yield f"{name} does not explain {parameter}"
    gives = signature.return_annotation not in (None, "None", signature.empty)
    if gives and "NoReturn" not in str(signature) and not re.search(r"(?i)\b(return|yield)", text):
        yield f"{name} does not say what it returns"


def gaps(name, value):
    if not str(getattr(value, "__module__", "")).startswith("sentinel_env") or not callable(value):
        return
    text = inspect.getdoc(value) if inspect.isclass(value) else value.__doc__
    if not (text and value.__doc__):
        yield f"{name} has no docstring"
    elif not inspect.isclass(value):
        yield from function_gaps(name, value, text)
    else:
        if not issubclass(value, BaseModel) and inspect.isfunction(vars(value).get("__init__")):
            protocol = getattr(value, "_is_protocol", False)
            yield from () if protocol else function_gaps(name, value.__init__, text)
        for member, method in vars(value).items():
            if inspect.isfunction(method) and not member.startswith(("_", "model_")):
                said = inspect.getdoc(getattr(value, member)) or ""
                yield from function_gaps(f"{name}.{member}", method, said)


@pytest.mark.parametrize("name", PUBLIC)
def test_public_names_are_explained(name):
    module = import_module(name)
    names = {*getattr(module, "__all__", ()), *pinned("names").get(name, ())}
    found = {gap for each in names for gap in gaps(each, getattr(module, each, None))}
    # That docstring is the tool's description, which models read in their prompt.
    assert found <= {"TrlEnvironment.act does not say what it returns"}


@pytest.mark.parametrize("name", [name for name, text in SOURCES.items() if ">>> " in text])
def test_examples_run(name):
    failed, attempted = doctest.testmod(import_module(name))
    assert (failed, attempted > 0) == (0, True)
