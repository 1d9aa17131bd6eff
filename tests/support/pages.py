"""The code blocks in the docs."""

import re

from support.playing import python
from support.servers import ROOT

PAGES = ["README.md", *(f"docs/{page.name}" for page in sorted((ROOT / "docs").glob("*.md")))]
_HEAVY = re.compile(
    "SentinelClient|openenv|stable_baselines3|skyrl|torch|trl|mcp|grpo", re.IGNORECASE
)


def snippets(page, language):
    pattern = rf"(?sm)(?<!<!-- not run -->\n)^```{language}\n(.*?)^```"
    return re.findall(pattern, (ROOT / page).read_text())


def unrun_snippets(page):
    return re.findall(r"(?sm)^<!-- not run -->\n```python\n(.*?)^```", (ROOT / page).read_text())


def needs_extras(page):
    return any(_HEAVY.search(block) for block in snippets(page, "python"))


def aimed_at(server, code):
    return re.sub(r"http://(127\.0\.0\.1|localhost):7860", server.url, code)


def run_python_blocks(page, server):
    ran = python("-c", aimed_at(server, "\n".join(snippets(page, "python"))))
    assert ran.returncode == 0, ran.stderr[-3000:]
