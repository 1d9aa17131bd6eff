"""Registers the Gymnasium ids, without importing Gymnasium for those who never use it."""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType

_GYMNASIUM = "gymnasium"


def register_now_or_on_import() -> None:
    """`gymnasium.make("sentinel_env:...")` imports this package, which does nothing the second
    time. So if Gymnasium is not loaded yet, registration has to wait for it."""
    if gymnasium := sys.modules.get(_GYMNASIUM):
        _register(gymnasium)
    else:
        sys.meta_path.insert(0, _ImportWatcher())


def _register(gymnasium: ModuleType) -> None:
    for number in (1, 2, 3):
        gymnasium.register(
            f"Sentinel/Task{number}-v0",
            entry_point="sentinel_env.adapters.gym:SentinelGymEnv",
            vector_entry_point="sentinel_env.adapters.gym_vector:SentinelVectorEnv",
            kwargs={"task": f"task{number}"},
        )
    gymnasium.register("Sentinel/Task4-v0", "sentinel_env.adapters.gym_task4:Task4GymEnv")


class _ImportWatcher:
    """An import finder that lets the others find Gymnasium, and registers once it has loaded."""

    def __init__(self) -> None:
        self._standing_aside = False

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name != _GYMNASIUM or self._standing_aside:
            return None
        self._standing_aside = True
        try:
            spec = find_spec(name)
        finally:
            self._standing_aside = False
        if spec and spec.loader and spec.has_location:
            load = spec.loader.exec_module

            def load_and_register(module: ModuleType) -> None:
                load(module)
                if module.__name__ == _GYMNASIUM:  # a loader may serve other modules too
                    self._standing_aside = True
                    _register(module)

            spec.loader.exec_module = load_and_register  # type: ignore[method-assign]
        return spec
