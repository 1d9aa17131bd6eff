"""Wording tables that ship inside the package, apart from the logic that uses them."""

from functools import cache
from importlib.resources import files
from typing import Any

import yaml


@cache
def wording(package: str, name: str) -> Any:
    """The table `data/<name>.yaml` of a package. Call it on first use, to keep start-up fast."""
    return yaml.load((files(package) / "data" / f"{name}.yaml").read_bytes(), yaml.CSafeLoader)
