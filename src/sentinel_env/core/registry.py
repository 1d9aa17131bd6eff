"""Which environments exist. Each is imported only when it is first used."""

from importlib import import_module
from pathlib import Path

from sentinel_env.core.curriculum import Curriculum
from sentinel_env.core.environment import AnyEnvironment, Environment
from sentinel_env.core.errors import InvalidInputError, not_one_of
from sentinel_env.core.spec import AnySpec

DEFAULT_ENV = "trust"

# Each module has a `SPEC`.
_REGISTRY: dict[str, str | AnySpec] = {
    "trust": "sentinel_env.trust.spec",
    **{
        name: f"sentinel_env.arenas.{name}.spec"
        for name in ("guardrail", "triage", "epistemic", "watchdog")
        if (Path(__file__).parents[1] / "arenas" / name / "spec.py").exists()
    },
}


def register(spec: AnySpec) -> None:
    """Add an environment from outside this package."""
    if _REGISTRY.setdefault(spec.name, spec) is not spec:
        raise InvalidInputError(f"an environment named {spec.name} is already registered")


def environment_names() -> list[str]:
    return list(_REGISTRY)


def get_spec(name: str = DEFAULT_ENV, data: Path | str | None = None) -> AnySpec:
    """The named environment's spec, playing the file `data` if one is given."""
    entry = _REGISTRY.get(name.strip().lower())
    if entry is None:
        raise not_one_of("env", name, _REGISTRY)
    spec: AnySpec = import_module(entry).SPEC if isinstance(entry, str) else entry
    if data is None:
        return spec
    if spec.load_data is None:
        raise InvalidInputError(f"data: the {spec.name} environment takes no data file")
    return spec.load_data(Path(data))


def make(
    name: str = DEFAULT_ENV, *, data: Path | str | None = None, curriculum: Curriculum | None = None
) -> AnyEnvironment:
    """Create an environment by name."""
    return Environment(get_spec(name, data), curriculum)
