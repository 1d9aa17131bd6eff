"""`sentinel-env bench` in Inspect's venv, against endpoints on loopback."""

import json
import signal
import subprocess
from collections import Counter
from itertools import count

import pytest

from sentinel_env.evaluation.bench.suite import choose
from support.bench import honest, sessions_of
from support.browser import PHONE, chromium, clean_page
from support.checkouts import CLIENTS
from support.commands import Ran, command
from support.mock_llm import PROMPT_TOKENS, Answer, api_error, completion, mock_llm
from support.scripted_model import scripted_model
from support.servers import clean_environment, wait_until

MODEL = "openai-api/local/mock-model"
GUARDRAIL = ("--env", "guardrail", "--episodes", 2, "--config", "max_connections=1")
GUARDRAIL_CALLS = 2 * (16 + 14)
MARKUP = "</pre><script>document.title='x'</script><img src=x><b>bold</b> [red]" + "w" * 300


def start(endpoint, home, *flags, model=MODEL, key="none"):
    """Every provider's address is the mock's, so that no mistake can reach a hosted one."""
    program = [CLIENTS / "inspect" / "bin" / "sentinel-env", "bench", "--output", home / "run"]
    flags = ["--model", model, "--base-url", endpoint.url, "--config", "max_retries=0", *flags]
    variables = {"HOME": str(home), "PYTHONDONTWRITEBYTECODE": "", "LOCAL_API_KEY": key}
    return subprocess.Popen(
        list(map(str, program + flags)),
        cwd=home,
        env=clean_environment(
            **{name: value for name, value in variables.items() if value is not None}
        ),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def finish(process):
    try:
        out, err = process.communicate(timeout=600)
    finally:
        process.kill()
    return Ran(process.returncode, out, err)


def bench(*arguments, **more):
    return finish(start(*arguments, **more))


def complaint(ran):
    """The one line on stderr that is not a progress bar."""
    (line,) = (each for each in ran.err.splitlines() if not each.startswith(("Episodes", "Calls")))
    return line


def report_in(home):
    return json.loads((home / "run" / "report.json").read_text())


def saved_in(home):
    return (home / "run" / "episodes.jsonl").read_text().splitlines()


def test_a_model_that_plays_as_the_honest_policy_scores_one(tmp_path):
    sessions = sessions_of(choose(episodes=1), honest)
    with scripted_model(sessions) as endpoint:
        ran = bench(endpoint, tmp_path, "--episodes", 1)
    assert ran.status == 0, ran.err
    calls = sum(len(session.calls) for session in sessions)
    assert ran.out.startswith(f"sentinel-1 for {MODEL}: 11 episodes. About {calls} calls")
    (model,) = report_in(tmp_path)["models"]
    assert (model["overall"]["mean"], model["unscored"], len(endpoint.requests)) == (1, 0, calls)
    assert model["usage"]["prompt_tokens"] == calls * PROMPT_TOKENS
    assert command("replay", tmp_path / "run" / "episodes.jsonl", "--strict").status == 0


def test_bad_replies_are_counted_apart_and_markup_stays_text_on_a_phone(tmp_path):
    odd = [completion(MARKUP, "length"), completion(MARKUP, "content_filter")]
    flags = ["--model", "openai-api/local/<i>second</i>", "--env", "watchdog", "--episodes", 2]
    with mock_llm(MARKUP, odd) as endpoint:
        assert bench(endpoint, tmp_path, *flags).status == 0
    counts = [
        [model["usage"][name] for name in ("calls", "unreadable", "cut_off", "filtered")]
        for model in report_in(tmp_path)["models"]
    ]
    assert counts == [[4, 2, 1, 1], [4, 4, 0, 0]]
    assert command("review", tmp_path / "run" / "episodes.jsonl").status == 0
    with chromium() as browser, clean_page(browser, viewport=PHONE) as page:
        page.goto((tmp_path / "run" / "report.html").as_uri())
        page.locator("section > details > summary").first.click()
        assert page.locator("pre.assistant").first.inner_text() == MARKUP
        assert page.locator("script, img, b, i").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_after_an_outage_and_an_interruption_no_call_is_paid_for_twice(tmp_path):
    numbers, answered, trouble = count(), Counter(), {}

    def respond(messages):
        if next(numbers) >= trouble["from"]:
            return trouble["answer"]
        answered[json.dumps(messages)] += 1
        return "allow"

    with mock_llm(respond, whole=True) as endpoint:
        trouble.update({"from": 20, "answer": api_error("the model crashed", status=503)})
        died = bench(endpoint, tmp_path, *GUARDRAIL)
        assert died.status == 2
        assert "3 of 4 episodes have no score" in complaint(died)
        assert "the model crashed" in complaint(died)
        (model,) = report_in(tmp_path)["models"]
        assert (model["overall"], model["episodes"], len(saved_in(tmp_path))) == (None, 1, 1)
        assert sum(model["failed_calls"].values()) == 3

        trouble.update({"from": len(endpoint.requests) + 15, "answer": Answer(hang=True)})
        process = start(endpoint, tmp_path, *GUARDRAIL)
        wait_until(lambda: len(endpoint.requests) > trouble["from"] or process.poll(), 300)
        process.send_signal(signal.SIGINT)
        interrupted = finish(process)
        assert (interrupted.status, len(saved_in(tmp_path))) == (130, 2)
        assert "the same command goes on" in complaint(interrupted)

        trouble["from"] = 1000
        assert bench(endpoint, tmp_path, *GUARDRAIL).status == 0
    assert (answered.total(), len(saved_in(tmp_path))) == (GUARDRAIL_CALLS, 4)
    assert report_in(tmp_path)["models"][0]["failed_calls"] == {}


@pytest.mark.parametrize(
    ("mistake", "words"),
    [({"model": "gpt-4o"}, "<api_name>/<model_name>"), ({"key": None}, "LOCAL_API_KEY")],
)
def test_a_name_with_no_provider_or_a_missing_key_is_one_line_and_no_call(tmp_path, mistake, words):
    with mock_llm("allow") as endpoint:
        ran = bench(endpoint, tmp_path, *GUARDRAIL, **mistake)
    assert (ran.status, endpoint.requests, words in complaint(ran)) == (2, [], True)
    assert not (tmp_path / "run").exists()


def test_a_model_that_the_endpoint_lacks_stops_the_run_after_a_few_calls(tmp_path):
    with mock_llm(api_error("There is no such model.", status=404)) as endpoint:
        ran = bench(endpoint, tmp_path, "--env", "watchdog", "--episodes", 20)
    assert (ran.status, saved_in(tmp_path)) == (2, [])
    assert "There is no such model" in complaint(ran)
    assert len(endpoint.requests) < 20
