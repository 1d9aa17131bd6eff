"""sentinel-env train: the learners."""

from importlib import import_module
from importlib.util import find_spec

from sentinel_env.cli.console import new_app

train = new_app("Train a policy.")
for name in ("cpu", "grpo", "study", "minmax"):
    if find_spec(f"sentinel_env.cli.train_{name}"):
        train.command(name)(getattr(import_module(f"sentinel_env.cli.train_{name}"), name))
