"""The Gymnasium ids."""

from importlib.util import find_spec


def register_gym_ids() -> None:
    """Register them now, if Gymnasium is installed.

    It cannot wait: `gymnasium.make("sentinel_env:...")` only imports this package, and that does
    nothing if the package was imported before.
    """
    if find_spec("gymnasium") is None:
        return
    import gymnasium

    for number in (1, 2, 3):
        gymnasium.register(
            f"Sentinel/Task{number}-v0",
            entry_point="sentinel_env.adapters.gym:SentinelGymEnv",
            vector_entry_point="sentinel_env.adapters.gym_vector:SentinelVectorEnv",
            kwargs={"task": f"task{number}"},
        )
    gymnasium.register("Sentinel/Task4-v0", "sentinel_env.adapters.gym_task4:Task4GymEnv")
