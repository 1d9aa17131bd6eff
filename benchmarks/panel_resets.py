"""The cost of a panel reset on a file of a million rows, as a ratio to that on a small one.

Run: python benchmarks/panel_resets.py
"""

import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from steps import best_seconds

from sentinel_env import Environment, make
from sentinel_env.arenas.panel.spec import PanelSpec

WORKERS, RESETS = 10, 300


def write_calls(path: Path, rows: int) -> Path:
    answers = np.random.default_rng(0).choice(list("AAABCD"), rows).tolist()
    lines = (f"{row // WORKERS},w{row % WORKERS},{each},A\n" for row, each in enumerate(answers))
    path.write_text("item,worker,answer,truth\n" + "".join(lines))
    return path


def reset_all(spec: PanelSpec) -> None:
    for seed in range(RESETS):
        Environment(spec).reset(seed=seed)


if __name__ == "__main__":
    costs = []
    with tempfile.TemporaryDirectory() as folder:
        for rows in (5000, 1_000_000):
            path, start = write_calls(Path(folder, f"{rows}.csv"), rows), time.process_time()
            spec = make("panel", data=path).spec
            loading = time.process_time() - start
            costs.append(best_seconds(partial(reset_all, spec)) / RESETS)
            print(f"{rows:,} rows: {loading:.1f} s to load, {1000 * costs[-1]:.3f} ms a reset")
    print(f"Ratio: {costs[1] / costs[0]:.2f}")
