"""The router's examples run, with local stand-ins for what they call."""

import math
import re

from sentinel_env.routing import Router
from support.mock_llm import api_error, mock_llm
from support.pages import unrun_snippets
from support.playing import python
from support.servers import ROOT


def printed_by(example, *arguments, **options):
    ran = python(ROOT / "examples" / "routing" / example, *arguments, **options)
    assert ran.returncode == 0, ran.stderr[-3000:]
    return ran.stdout


def test_each_domain_gets_the_cheapest_function_that_is_right():
    assert re.findall(r"accept (\w+)", printed_by("functions.py")) == ["float", "exact"]


def test_two_models_are_routed_across_runs(tmp_path):
    def respond(question):
        return f"It is {math.prod(map(int, re.findall(r'[0-9]+', question))):,}."

    with mock_llm(respond, first=[api_error("overloaded")]) as llm:
        outputs = [printed_by("two_models.py", llm.url, "s", "l", cwd=tmp_path) for _ in range(2)]
    assert "overloaded" in outputs[0]
    assert all("60 of 60 right" in output for output in outputs)
    assert {request["model"] for request in llm.requests} == {"s", "l"}
    report = Router.load(tmp_path / "router.json").report()
    assert sum(worker.calls for worker in report.values()) == len(llm.requests)


def test_the_opening_lines_of_the_docs_route_a_call(tmp_path):
    (code,) = unrun_snippets("docs/routing.md")
    with mock_llm("391") as llm:
        ran = python("-c", code.replace("http://127.0.0.1:8000/v1", llm.url), cwd=tmp_path)
    assert ran.stdout.startswith("391 "), ran.stderr
    assert '"feedback"' in (tmp_path / "calls.jsonl").read_text()


def test_the_graph_turns_to_the_senior_when_the_junior_fails():
    easy, _, hard = printed_by("graph.py", LANGSMITH_TRACING="false").splitlines()[-3:]
    assert easy == "[1, 2, 3] by ask junior, check junior, accept junior"
    assert hard.startswith("[8, 9, 10] by ask junior, check junior, ask senior")
