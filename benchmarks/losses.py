"""Whether a policy's losses, added up over an episode, equal its gap to the reference policy.

They should: the sum telescopes. It fails if deals are unfair, or if a playout is not the game.

Run: python benchmarks/losses.py [TASK] [EPISODES] [DEALS] [TIER]
"""

import sys

from sentinel_env import SentinelEnv, review
from sentinel_env.core.play import play
from sentinel_env.evaluation.statistics import Estimate, estimate, paired_difference
from sentinel_env.trust.tasks import TASKS

POLICIES = ("blind_trust", "heuristic", "random")


def shown(found: Estimate) -> str:
    return f"{found.mean:.3f}" + (f" ± {found.ci95[1] - found.mean:.3f}" if found.ci95 else "")


def main(task: str = "task3", episodes: str = "1000", deals: str = "16", tier: str = "0") -> None:
    env, reference = SentinelEnv(), TASKS[task].valuing().policy
    resets = [
        {"task_type": task, "split": "test", "tier": int(tier), "seed": seed}
        for seed in range(int(episodes))
    ]
    theirs = [play(env, env.spec.policy(reference), options).score for options in resets]
    for name in POLICIES:
        records = [play(env, env.spec.policy(name), options) for options in resets]
        losses = [review(record, deals=int(deals)).loss for record in records]
        gaps = [best - record.score for best, record in zip(theirs, records, strict=True)]
        print(
            f"{name}: summed losses {shown(estimate(losses))}, gap to {reference} "
            f"{shown(estimate(gaps))}, difference {shown(paired_difference(losses, gaps))}",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
