"""A second opinion on the labels is worth something only if it shares no code with the first."""

import ast
import inspect
import sys

import pytest

from sentinel_env import environment_names, get_spec


@pytest.mark.parametrize("name", [name for name in environment_names() if get_spec(name).skills])
def test_a_checker_imports_nothing_of_the_game(name):
    module = inspect.getmodule(get_spec(name).skills.checker.reply)
    nodes = list(ast.walk(ast.parse(inspect.getsource(module))))
    imported = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    imported += [each.name for node in nodes if isinstance(node, ast.Import) for each in node.names]
    assert {each.split(".")[0] for each in imported} <= {"numpy", *sys.stdlib_module_names}
