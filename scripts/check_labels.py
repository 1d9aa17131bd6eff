"""Have each arena's independent checker play many episodes, and count those where it disagrees.

    python scripts/check_labels.py [ENV ...] [--tier N ...] [--episodes 10000] [--jobs N]

A tier's episodes are shared evenly among its tasks and the two splits. A disagreement exits 1.
"""

import argparse
import sys
from itertools import product

from sentinel_env import Environment, environment_names, get_spec
from sentinel_env.evaluation.jobs import mapping

Batch = tuple[str, int, int]


def check(batch: Batch) -> tuple[list[str], int]:
    """Return the episodes on which the checker disagrees, and the longest prompt's length."""
    name, tier, episodes = batch
    spec, doubted, longest = get_spec(name), [], 0
    assert spec.skills is not None
    kinds = list(product((task.name for task in spec.at_tier(tier).tasks), ("train", "test")))
    env, checker = Environment(spec), spec.skills.checker
    for number in range(episodes):
        seed, (task, split) = number // len(kinds), kinds[number % len(kinds)]
        result = env.reset(task_type=task, split=split, seed=seed, tier=tier, include_prompt=True)
        while not result.done:
            longest = max(longest, len(prompt := result.observation.prompt))
            result = env.step({"text": checker.reply(prompt)})
        if not checker.agrees(env.record()):
            doubted.append(f"{task} {split} {seed}")
    return doubted, longest


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("env", nargs="*")
    parser.add_argument("--tier", type=int, action="append")
    parser.add_argument("--episodes", type=int, default=10_000)
    parser.add_argument("--jobs", type=int, default=1)
    args = parser.parse_args()
    names = args.env or [name for name in environment_names() if get_spec(name).skills]
    batches = list(product(names, args.tier or (1, 2, 3, 4), [args.episodes]))
    failed = False
    with mapping(args.jobs) as each:
        for (name, tier, episodes), (doubted, longest) in zip(
            batches, each(check, batches), strict=True
        ):
            agreed = f"agrees on {episodes - len(doubted):,} of {episodes:,}"
            print(
                f"{name} tier {tier}: {agreed}; longest prompt {longest:,} characters",
                *doubted[:5],
                flush=True,
            )
            failed |= bool(doubted)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
