import pytest

from support.checkouts import run
from support.pages import PAGES, aimed_at, needs_extras, run_python_blocks, snippets


@pytest.mark.parametrize("page", [page for page in PAGES if needs_extras(page)])
def test_python_snippets_run(page, server):
    run_python_blocks(page, server)


def test_the_readme_s_curl_plays_a_whole_mission(server):
    (block,) = (each for each in snippets("README.md", "bash") if "curl" in each)
    last_line = run("bash", "-e", "-c", aimed_at(server, block)).splitlines()[-1]
    assert '"score":0.' in last_line
    assert '"completion"' in last_line
