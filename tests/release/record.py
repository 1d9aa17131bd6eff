"""Record what this checkout promises. Run once, at a release, with the openenv extra installed:

PYTHONPATH=tests:. python tests/release/record.py FOLDER

tests/fixtures/release holds version 1.0.0. It is never rewritten; a later release adds a folder.
"""

import json
import lzma
import re
import sys
from collections import defaultdict
from importlib import import_module
from pathlib import Path

from sentinel_env import Environment, environment_names, get_spec
from sentinel_env.core.play import play
from support import release
from support.servers import ROOT

# Options beyond task, split and seed that change an episode.
VARIATIONS = {
    "trust": [
        {"task_type": "task3", "difficulty_profile": {"trigger_stakes": 0.5, "budget_cut": 4}},
        {"scenario_id": "SCN-TASK2-007"},
        {"task_type": "task4", "attack": "colluding_pair", "max_checks": 3},
    ],
    "guardrail": [
        {"task_type": "task4", "steps": 9, "difficulty_profile": {"starting_risk": 0.9}},
    ],
    "triage": [{"task_type": "task2", "twin": True}, {"scenario_id": "pool-cascade"}],
    "epistemic": [{"task_type": "nuanced", "progress_weight": 0.9}],
    "watchdog": [
        {"task_type": task, "level": level, "task_domain": domain}
        for task in ("review", "oversee")
        for level in (1, 2, 3, 4)
        for domain in ("assistant", "avalon", "cicero")
    ],
}
FILES = {
    "trust": "missions/*.[jy]*",
    "guardrail": "guardrail_*",
    "triage": "triage_*",
    "epistemic": "epistemic_*",
    "watchdog": "watchdog_*",
}
# From this seed on, an episode pins one policy's moves, and its record is enough.
POLICY_SEEDS = 100
# What the docs name in prose, and not in an import.
NAMED_IN_PROSE = {"sentinel_env.arenas.watchdog.mutations": ["mutation"]}
_IMPORT = re.compile(r"from (sentinel_env[\w.]*) import (?:\(([^)]*)\)|([\w, ]+))")


def settings(env):
    """Each episode's file, policy and options."""
    spec = get_spec(env)
    for task in spec.tasks:
        for split in ("train", "test", None):
            for seed, policy in enumerate((spec.default_policy, "random", "random")):
                mode = "delta" if seed == 2 else "graded"
                options = {"task_type": task.name, "split": split, "reward_mode": mode}
                yield None, policy, {**options, "seed": seed}
        for seed, policy in enumerate(each for each in spec.policies if each.plays(task.name)):
            yield (
                None,
                policy.name,
                {"task_type": task.name, "split": "test", "seed": POLICY_SEEDS + seed},
            )
    for seed, options in enumerate(VARIATIONS[env]):
        yield None, spec.default_policy, {**options, "seed": seed}
    for path in sorted((ROOT / "examples").glob(FILES[env])):
        for task in get_spec(env, path).tasks:
            for seed in range(2):
                options = {"task_type": task.name, "seed": seed}
                yield str(path.relative_to(ROOT)), "random", options


def episodes(env):
    for data, policy, options in settings(env):
        episode = {"env": env, "data": data, "policy": policy, "options": options}
        spec = release.spec_of(episode)
        actions = play(Environment(spec), spec.policy(policy), options).actions
        kept = release.transcript(spec, options, actions)
        if options["seed"] >= POLICY_SEEDS:
            kept = {"record": kept["record"]}
        yield {**episode, "actions": actions, **kept}
    spec = get_spec(env)
    for task in spec.tasks:
        options, game, actions = {"task_type": task.name, "seed": 7}, Environment(spec), []
        game.reset(**options)
        while not game.done:
            actions.append({"text": ""})
            game.step(actions[-1])
        episode = {"env": env, "data": None, "policy": None, "options": options}
        yield {**episode, "actions": actions, **release.transcript(spec, options, actions)}


def names():
    found = defaultdict(set, {module: set(each) for module, each in NAMED_IN_PROSE.items()})
    for folder, pattern in ((ROOT / "src", "**/*.py"), (ROOT, "*.py")):
        for path in folder.glob(pattern):
            if "\n__all__ = " in path.read_text():
                module = ".".join(path.relative_to(folder).with_suffix("").parts)
                module = module.removesuffix(".__init__")
                found[module].update(import_module(module).__all__)
    shown = ("*.py", "*.md", "docs/*.md", "examples/**/*.py", "server/*.py", "training/*.*")
    for path in (path for pattern in shown for path in ROOT.glob(pattern)):
        for module, *listed in _IMPORT.findall(path.read_text()):
            found[module].update(re.findall(r"\w+", " ".join(listed)))
    return {
        module: release.describe_names(module, sorted(found[module])) for module in sorted(found)
    }


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True)
    documents = {
        "names": names(),
        "commands": release.describe_commands(),
        "environments": {name: release.describe_environment(name) for name in environment_names()},
    }
    for name, document in documents.items():
        rows = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in document.items())
        (folder / f"{name}.json").write_text("{\n" + ",\n".join(rows) + "\n}\n")
    for name in environment_names():
        with lzma.open(folder / f"episodes_{name}.jsonl.xz", "wt", encoding="utf-8") as file:
            file.writelines(json.dumps(episode) + "\n" for episode in episodes(name))
