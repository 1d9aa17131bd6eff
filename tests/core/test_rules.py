from copy import deepcopy

import pytest

from sentinel_env import InvalidInputError, get_spec, make
from toy.rules import RULEBOOK


def test_a_table_at_any_depth_cannot_be_changed():
    weights = get_spec("trust").rules.tasks["task3"].terminal_weights
    for table in (weights, deepcopy(weights), get_spec("guardrail").rules.tasks):
        with pytest.raises(TypeError, match="cannot be changed"):
            table["completion"] = 1


def test_a_name_is_given_once_and_must_be_known():
    with pytest.raises(InvalidInputError, match="already"):
        RULEBOOK.add("standard")
    foreign = make().reset().observation.model_copy(update={"rules_name": "theirs"})
    with pytest.raises(InvalidInputError, match="rules_name: 'theirs' is not one of standard"):
        RULEBOOK.of(foreign)
