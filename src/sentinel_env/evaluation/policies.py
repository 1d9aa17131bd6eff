"""Turning what a user names with --policy into something that plays."""

from pathlib import Path
from typing import Any

from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.policy import PolicySpec
from sentinel_env.core.spec import AnySpec
from sentinel_env.evaluation.imitators import IMITATORS


def resolve_policy(spec: AnySpec, name: str) -> PolicySpec[Any]:
    """One of the environment's policies, an imitator, or a policy saved to a file."""
    wanted = name.strip().lower()
    if wanted == "llm":
        from sentinel_env.evaluation.llm import llm_policy

        return llm_policy(spec)
    if wanted in IMITATORS and spec.imitation:
        return IMITATORS[wanted](spec, spec.imitation)
    path = Path(name)
    if path.suffix or len(path.parts) > 1:
        if spec.load_policy is None:
            raise InvalidInputError(f"policy: the {spec.name} environment has no policy files")
        return spec.load_policy(path)
    return spec.policy(name)
