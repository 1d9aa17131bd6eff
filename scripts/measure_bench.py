"""The figures behind bench's suite.

python scripts/measure_bench.py references   each task's best shortcut and honest policy
python scripts/measure_bench.py precision    the overall interval of a fallible player
python scripts/measure_bench.py cost         calls and tokens; needs the `train` extra
python scripts/measure_bench.py picture      the README's picture; needs Chromium and Playwright
"""

import sys
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from statistics import fmean, stdev

from sentinel_env.cli.console import new_app, run_app
from sentinel_env.core.environment import Environment
from sentinel_env.core.play import play
from sentinel_env.core.policy import PolicySpec, stateless_policy
from sentinel_env.core.reports import write_file
from sentinel_env.evaluation.bench.cost import billed_tokens
from sentinel_env.evaluation.bench.page import render
from sentinel_env.evaluation.bench.report import build_report
from sentinel_env.evaluation.bench.scale import overall
from sentinel_env.evaluation.bench.suite import ENTRIES, Entry, choose
from sentinel_env.evaluation.skill_policies import blinded_name, derived_policies

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.bench import at_random, fallible, honest, scripted_run, sessions_of

TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"
PICTURE = {"width": 1080, "height": 625}
app = new_app(__doc__)


def candidates(entry: Entry) -> Iterator[tuple[str, PolicySpec]]:
    """Each policy that needs no fitting and is told nothing, as honest or as a shortcut."""
    spec, skills = entry.spec, entry.spec.skills
    policies, apart = list(spec.policies), set()
    if skills:
        derived = derived_policies(spec)
        parts = (part for part in skills.parts if part.best and entry.tier >= part.first_tier)
        policies += [*skills.shortcuts, *(derived[blinded_name(part)]() for part in parts)]
        apart = {each.policy.name for each in skills.sub_skills}
    for policy in policies:
        if policy.plays(entry.task) and not policy.oracle and policy.name not in apart:
            fair = policy.name == spec.default_policy if skills else policy.role == "baseline"
            yield "honest" if fair else "shortcut", policy


@app.command()
def references(env: list[str] | None = None, episodes: int = 100) -> None:
    """Rank the policies on the train split."""
    for entry in choose(env or []):
        game, ranked = Environment(entry.spec), {"honest": Counter(), "shortcut": Counter()}
        options = [entry.options(seed) | {"split": "train"} for seed in range(episodes)]
        for kind, policy in candidates(entry):
            ranked[kind][policy.name] = fmean(play(game, policy, each).score for each in options)
        print(entry.title)
        for kind, scores in ranked.items():
            best = ", ".join(f"{name} {score:.3f}" for name, score in scores.most_common(3))
            print(f"  {kind} (the suite has {getattr(entry, kind)}): {best}", flush=True)


@app.command()
def precision(players: int = 10) -> None:
    """Play the suite with the honest policy, 30% of whose moves are made at random."""
    figures = []
    for player in range(players):
        scores = []
        for entry in ENTRIES:
            env, policy = Environment(entry.spec), fallible(entry, player)
            seeds = range(entry.episodes)
            scores.append({seed: play(env, policy, entry.options(seed)).score for seed in seeds})
        mean, (low, high) = overall(ENTRIES, scores)
        figures.append((mean, (high - low) / 2))
        print(f"player {player}: {mean:.3f} ± {figures[-1][1]:.4f}", flush=True)
    means, widths = zip(*figures, strict=True)
    print(f"mean {fmean(means):.3f} ± {fmean(widths):.4f}, widest ± {max(widths):.4f}")
    print(f"standard deviation between players {stdev(means):.4f}")


@app.command()
def cost() -> None:
    """Count the suite's calls, and its tokens by a real tokenizer, for four kinds of player."""
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(TOKENIZER)

    @cache
    def tokens(role: str, content: str) -> int:
        return len(tokenizer.encode(f"<|im_start|>{role}\n{content}<|im_end|>\n"))

    players = {
        "honest": honest,
        "fallible": fallible,
        "random": at_random,
        "unreadable": lambda _: stateless_policy("unreadable", "", lambda _: {"text": "Hmm."}),
    }
    for name, policy_for in players.items():
        sessions = sessions_of(ENTRIES, policy_for)
        calls = [[tokens(**m) for m in call] for session in sessions for call in session.calls]
        print(
            f"{name}: {len(calls):,} calls, {sum(map(sum, calls)):,} tokens "
            f"({sum(map(billed_tokens, sessions)):,.0f} by characters), "
            f"longest call {max(map(sum, calls)):,}",
            flush=True,
        )


@app.command()
def picture(output: Path = Path("runs/bench-picture/bench.png")) -> None:
    """Photograph the top of a report on two scripted players. The page goes in runs/."""
    from support.browser import chromium, clean_page

    players = {
        f"scripted-{share:.0%}-random": partial(fallible, share=share) for share in (0.1, 0.3)
    }
    html = render(build_report(ENTRIES, scripted_run(ENTRIES, players), {}))
    write_file(Path("runs/bench-picture/report.html"), html)
    with chromium() as browser, clean_page(browser, viewport=PICTURE) as page:
        page.set_content(html)
        write_file(output, page.screenshot())


if __name__ == "__main__":
    run_app(app)
