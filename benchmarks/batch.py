"""The batch engine's speed, beside Gymnasium's numpy CartPole in the same run.

Run: python benchmarks/batch.py

Both go through `gymnasium.make_vec` with 4,096 lanes and random actions chosen beforehand. The time
is CPU time, and covers checking the actions, features, rewards and restarts.
"""

import time

import gymnasium
import numpy as np

from sentinel_env.cli.console import interval, print_table
from sentinel_env.evaluation.statistics import estimate

LANES = 4096
STEPS = 200
ROUNDS = 10


def steps_a_second(name: str, seed: int) -> float:
    envs = gymnasium.make_vec(name, LANES, vectorization_mode="vector_entry_point")
    envs.reset(seed=seed)
    envs.action_space.seed(seed)
    actions = [envs.action_space.sample() for _ in range(STEPS)]
    start = time.process_time()
    for action in actions:
        envs.step(action)
    return LANES * STEPS / (time.process_time() - start)


def measure(task: int) -> list[str]:
    """The two take turns, so that a busy machine slows both."""
    names = (f"sentinel_env:Sentinel/Task{task}-v0", "CartPole-v1")
    rounds = [[steps_a_second(name, seed) for name in names] for seed in range(ROUNDS)]
    ours, cartpole = np.array(rounds).T
    ratio = estimate((ours / cartpole).tolist())
    rates = (f"{np.median(each):,.0f}" for each in (ours, cartpole))
    return [f"task{task}", *rates, f"{ratio.mean:.3f}", interval(ratio.ci95)]


if __name__ == "__main__":
    print_table(
        f"{LANES:,} lanes on one core, {ROUNDS} rounds",
        ["task", "steps/s", "CartPole steps/s", "ratio", "95% interval"],
        [measure(task) for task in (1, 2, 3)],
    )
