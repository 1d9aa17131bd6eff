"""Start-up and in-process steps of this checkout, as ratios to another one, in paired rounds.

Run: git worktree add ../released ce57277 && python benchmarks/beside_release.py ../released

Each figure is the median, over the rounds, of this checkout's CPU time over the other's.
"""

import os
import subprocess
import sys
from pathlib import Path
from statistics import median, quantiles

from sentinel_env import environment_names
from sentinel_env.cli.console import print_table

ROUNDS = 9
_STARTS = {
    "import the package": "import sentinel_env",
    "first trust episode": "import sentinel_env; sentinel_env.SentinelEnv().reset()",
    "command line": "import sentinel_env.cli.app",
    "server": "import sentinel_env.cli.app, sentinel_env.server as server; server.create_app()",
}
_START = "{}; import time; print(time.process_time())"
_STEPS = """
import time
from sentinel_env import make
from sentinel_env.evaluation import play

env = make({!r})
policy = env.spec.policy(env.spec.default_policy)
tasks = [task.name for task in env.spec.tasks]
options = [dict(task=task, seed=seed, split="test") for task in tasks for seed in range(12)]
episodes = [(each, play(env, policy, each).actions) for each in options]
times = []
for _ in range(8):
    start = time.process_time()
    for each, actions in episodes:
        env.reset(**each)
        for action in actions:
            env.step(action)
    times.append(time.process_time() - start)
print(min(times))
"""


def seconds(checkout: Path, program: str) -> float:
    settings = {**os.environ, "PYTHONPATH": str(checkout / "src"), "OPENBLAS_NUM_THREADS": "1"}
    settings.pop("PYTHONDONTWRITEBYTECODE", None)
    return float(subprocess.check_output([sys.executable, "-c", program], env=settings))


def compare(name: str, program: str, other: Path) -> list[str]:
    here = Path(__file__).parents[1]
    # The first round compiles the source, and is left out.
    pairs = [(seconds(here, program), seconds(other, program)) for _ in range(ROUNDS + 1)][1:]
    low, middle, high = quantiles(ours / theirs for ours, theirs in pairs)
    times = (f"{1000 * median(each):.0f}" for each in zip(*pairs, strict=True))
    return [name, *times, f"{middle:.2f}", f"{low:.2f} to {high:.2f}"]


if __name__ == "__main__":
    programs = {name: _START.format(code) for name, code in _STARTS.items()}
    programs |= {f"{name} steps": _STEPS.format(name) for name in environment_names()}
    print_table(
        f"CPU time beside {sys.argv[1]}, over {ROUNDS} rounds",
        ["work", "ms here", "ms there", "ratio", "quartiles"],
        [compare(name, program, Path(sys.argv[1])) for name, program in programs.items()],
    )
