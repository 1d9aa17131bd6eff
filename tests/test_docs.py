"""The docs' snippets run, their links lead somewhere, and their ports agree."""

import json
import re
import tomllib
from collections import defaultdict
from statistics import fmean

import pytest
import yaml

from sentinel_env import __version__
from sentinel_env.server.progress import published_results
from support.commands import command
from support.pages import PAGES, needs_extras, run_python_blocks, snippets
from support.servers import ROOT


@pytest.mark.parametrize(
    "page", [page for page in PAGES if snippets(page, "python") and not needs_extras(page)]
)
def test_python_snippets_run(page, server):
    run_python_blocks(page, server)


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    text = re.sub(r"(?s)```.*?```", "", (ROOT / page).read_text())
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", text)
    assert [each for each in targets if not ((ROOT / page).parent / each).exists()] == []


def test_everything_agrees_on_the_port():
    front_matter = yaml.safe_load((ROOT / "README.md").read_text().split("---")[1])
    assert front_matter["app_port"] == yaml.safe_load((ROOT / "openenv.yaml").read_text())["port"]
    assert f"EXPOSE {front_matter['app_port']}\n" in (ROOT / "Dockerfile").read_text()
    assert f"127.0.0.1:{front_matter['app_port']}" in (ROOT / "README.md").read_text()


def test_everything_agrees_on_the_version():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    manifest = yaml.safe_load((ROOT / "openenv.yaml").read_text())
    assert project["version"] == manifest["version"] == __version__


def test_the_readmes_trust_table_is_the_published_one():
    rows = defaultdict(list)
    for result in published_results("trust"):
        low, high = result["ci95"]
        rows[result["policy"]].append((result["score"], (high - low) / 2))
    for policy, cells in rows.items():
        line = re.search(rf"(?m)^\| `{policy}` \|(.* ± .*)", (ROOT / "README.md").read_text())[1]
        shown = [float(number) for number in re.findall(r"[\d.]+", line)]
        assert shown == pytest.approx([number for cell in cells for number in cell], abs=6e-4)


def test_the_model_played_scores_are_those_of_records_that_replay():
    path, scores = ROOT / "outputs" / "model_played.jsonl", defaultdict(list)
    assert command("replay", path, "--strict").status == 0
    for record in map(json.loads, path.read_text().splitlines()):
        scores[record["tier"], record["env"]].append(record["score"])
    page = (ROOT / "docs" / "tiers.md").read_text()
    arenas = re.search(r"(?m)^\| Tier \|(.*)\|", page)[1].replace("|", " ").split()
    for tier in (1, 4):
        shown = re.search(rf"(?m)^\| {tier} \|(.*)\|", page)[1].split("|")
        means = [fmean(scores[tier, arena]) for arena in arenas]
        assert list(map(float, shown)) == pytest.approx(means, abs=0.0051)
