"""Turning what a user names with --policy into something that plays."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.files import file_digest
from sentinel_env.core.policy import PolicySpec
from sentinel_env.core.spec import AnySpec
from sentinel_env.evaluation.skill_policies import derived_policies


def policy_path(name: str) -> Path | None:
    """The file that a policy's name stands for, if it is written like one."""
    path = Path(name)
    return path if path.suffix or len(path.parts) > 1 else None


def resolve_policy(spec: AnySpec, name: str) -> PolicySpec[Any]:
    """One of the environment's policies, one that the audit derives, or one saved to a file."""
    wanted = name.strip().lower()
    if wanted == "llm":
        from sentinel_env.evaluation.llm import llm_policy

        return llm_policy(spec)
    if make := derived_policies(spec).get(wanted):
        return make()
    if path := policy_path(name):
        if spec.load_policy is None:
            raise InvalidInputError(f"policy: the {spec.name} environment has no policy files")
        return replace(spec.load_policy(path), model=f"the file with digest {file_digest(path)}")
    return spec.policy(name)
