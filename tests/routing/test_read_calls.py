import json
import operator
import zipfile
from pathlib import Path

import numpy as np
import pytest

from sentinel_env import InvalidInputError
from sentinel_env.routing import Router
from sentinel_env.routing.calls import NO_ANSWER, UNKNOWN, otlp, read_calls


def read(folder, text, **options):
    (folder / "calls.csv").write_text(text)
    return read_calls(folder / "calls.csv", **options)


def names(calls):
    return [calls.workers[code] for code in calls.worker]


def test_calls_are_graded_by_their_items_truth(tmp_path):
    calls = read(
        tmp_path,
        "item,worker,answer,truth,right\n1,a,Paris,paris,\n1,b,Rome,,\n1,c,,,\n"
        "2,a,4.50,4.5,\n2,b,9/2,4.5,yes\n3,a,,,\n4,a,,,no\n5,a,x,,\n",
    )
    assert calls.right.tolist() == [1, 0, 0, 1, 1, UNKNOWN, 0, UNKNOWN]
    assert np.flatnonzero(calls.answer == NO_ANSWER).tolist() == [2, 6]


def test_spellings_of_one_name_are_one(tmp_path):
    calls = read(tmp_path, "worker,domain,answer\nZo\u00eb,SQL,Paris.\nZoe\u0308,sql.,paris\n")
    assert (calls.workers, calls.domains, calls.answers) == (["Zo\u00eb"], ["SQL"], ["Paris."])


def test_a_log_without_answers_has_no_missing_ones(tmp_path):
    calls = read(tmp_path, "worker,right\na,false\na,\n")
    assert (calls.answer.tolist(), calls.item.tolist()) == ([UNKNOWN] * 2, [0, 1])
    calls = read(tmp_path, "worker,pred,truth\na,1,1\n")
    assert calls.right.tolist() == [UNKNOWN]
    assert "--column answer=NAME" in calls.notes[0]
    assert "'pred'" in calls.notes[1]


def test_own_headers_dollars_and_times(tmp_path):
    calls = read(
        tmp_path,
        'Agent,USD,confidence,time\na,"$1,200.50",85%,2026-01-02T01:00:00+01:00\n'
        "b,0.1,N/A,\nc,,1,1767225600000\n",
        columns={"worker": "Agent", "cost": "USD"},
    )
    assert (names(calls), calls.dated) == (["c", "a", "b"], True)
    assert calls.time.tolist() == [1767225600, 1767312000, 1767312000]
    np.testing.assert_equal(
        [calls.cost, calls.confidence], [[np.nan, 1200.5, 0.1], [1, 0.85, np.nan]]
    )


def test_texts_are_kept_on_request(tmp_path):
    text = (
        f"item,worker,answer,question,work,time\nq,a,{'x' * 99}1,Why?,so,2\nq,b,{'x' * 99}2,,,1\n"
    )
    plain, full = read(tmp_path, text), read(tmp_path, text, texts=True)
    assert (plain.questions, plain.work, plain.answer.tolist()) == ({}, [], [1, 0])
    assert (full.questions, full.work, len(full.answers[0])) == ({0: "Why?"}, ["", "so"], 100)


@pytest.mark.parametrize(
    ("column", "cell"),
    [
        *(("right", "0.5"), ("cost", "-1"), ("cost", "inf"), ("cost", True), ("value", [1])),
        *(("confidence", "85"), ("time", "01/02/2024"), ("time", "inf"), ("worker", " ")),
        *(("worker", "x" * 300), ("worker", {"a": 1})),
    ],
)
def test_a_bad_cell_names_its_row_and_column(tmp_path, column, cell):
    rows = [{"worker": "a"}] * 700 + [{"worker": "a", column: cell}]
    with pytest.raises(InvalidInputError, match=f"line 701: {column}: "):
        read(tmp_path, "\n".join(map(json.dumps, rows)))


@pytest.mark.parametrize("name", ["log.jsonl", "log.csv", "log.csv.gz"])
def test_the_routers_log_is_read_with_its_feedback(tmp_path, name):
    router = Router({"=sum": 0.01}, seed=0, log=tmp_path / name)
    first = router.run(lambda _: "-4", domain="@sql", same=operator.eq)
    router.run(lambda _: None, same=operator.eq)
    router.run(lambda _: "5", same=operator.eq)
    router.feedback(first.id, right=True)
    calls = read_calls(tmp_path / name)
    assert (calls.workers, calls.domains, calls.answers) == (["=sum"], ["@sql"], ["-4", "5"])
    assert (calls.right.tolist(), calls.answer[1], calls.notes) == ([1, 0, UNKNOWN], NO_ANSWER, [])
    whole = (tmp_path / name).read_bytes()
    (tmp_path / name).write_bytes(whole[:-20])
    cut = read_calls(tmp_path / name)
    assert (cut.right[0], "cut short" in cut.notes[0]) == (UNKNOWN, True)


@pytest.mark.parametrize("name", ["log.jsonl", "log.csv"])
def test_the_log_tells_a_failed_call_from_a_failed_check(tmp_path, name):
    router = Router({"only": 0.01}, seed=0, log=tmp_path / name)
    router.run(lambda _: None)
    router.run(str, lambda _: False, loss=1)
    calls = read_calls(tmp_path / name)
    assert (calls.right.tolist(), calls.answer.tolist()) == ([0, 0], [NO_ANSWER, UNKNOWN])


def test_format_1_of_the_log_opens_whole():
    calls = read_calls(Path(__file__).parents[1] / "fixtures" / "formats" / "router_log_1.jsonl")
    assert (calls.workers, calls.answers, calls.notes) == (["only"], ["4"], [])
    assert (calls.right.tolist(), calls.cost[0], calls.confidence[0]) == ([1, 0], 0.02, 0.9)


def test_feedback_overrules_a_check_on_equal_answers(tmp_path):
    header = "format_version,event,item,worker,answer,right\n"
    rows = "1,call,j,a,x,1\n1,call,j,b,x,1\n1,call,j,c,y,\n1,feedback,j,a,,0\n1,feedback,k,a,,0\n"
    calls = read(tmp_path, header + rows)
    assert (calls.right.tolist(), "1 feedback" in calls.notes[0]) == ([0, 0, UNKNOWN], True)
    with pytest.raises(InvalidInputError, match="line 2: format_version is '2'"):
        read(tmp_path, header + "2,call,j,a,x,1\n")


def test_mmlu_pro_outputs_keep_the_questions_that_all_share(tmp_path):
    def entry(number, pred, key="A", **more):
        asked = {"question_id": number, "category": "law", "question": "Who?"}
        return asked | {"options": ["me", "you"], "answer": key, "pred": pred} | more

    models = {
        "big": [entry(1, "A", generated_text="so A"), entry(2, "A"), entry(3, "A"), "other"],
        "small": [entry(2, "A", key="B"), entry(1, None, model_outputs="hm")],
    }
    for model, entries in models.items():
        with zipfile.ZipFile(tmp_path / f"model_outputs_{model}_5shots.zip", "w") as archive:
            archive.writestr("outputs.json", json.dumps(entries))
            archive.writestr("__MACOSX/._outputs.json", "")
    calls = read_calls(tmp_path, texts=True)
    assert (names(calls), calls.right.tolist()) == (["big", "small"], [1, 0])
    assert (calls.questions, calls.work) == ({0: "Who?\nA. me\nB. you"}, ["so A", "hm"])
    assert "2 of 3 questions" in calls.notes[1]
    (tmp_path / "broken.zip").write_text("no")
    with pytest.raises(InvalidInputError, match=r"broken\.zip: cannot be unzipped"):
        read_calls(tmp_path)


def attributes(**named):
    return [{"key": key, "value": {"stringValue": value}} for key, value in named.items()]


def test_verdicts_on_spans_reach_the_call_that_they_judge(tmp_path):
    def span(number, parent="", events=(), **more):
        named = {"traceId": "ab", "spanId": number, "parentSpanId": parent, "events": events}
        return named | {"startTimeUnixNano": f"176722560{number}000000000"} | more

    def verdict(name, score, **more):
        scored = attributes(**{otlp.EVALUATION: name, otlp.SCORE: score}, **more)
        return {"name": "gen_ai.evaluation.result", "attributes": scored}

    model = attributes(**{otlp.MODEL: "m"})
    agent = attributes(**{otlp.OPERATION: "invoke_agent", "app.Task": "sql"})
    spans = [
        span("2", "1", [verdict("tests", "1"), verdict("style", "0.2")], attributes=model),
        span("1", name="invoke_agent coder", attributes=agent),
        span("3", attributes=model + attributes(**{otlp.RESPONSE: "r3"})),
        span("4", attributes=model, status={"code": 2}),
        span("5", attributes=model + attributes(**{otlp.OPERATION: "embeddings"})),
        span("6", events=[verdict("tests", "0.9", **{otlp.RESPONSE: "r3"}), verdict("tests", "1")]),
    ]
    text = json.dumps({"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]}, indent=1)
    calls = read(tmp_path, text)
    assert (names(calls), calls.right.tolist()) == (["coder", "m", "m"], [0, 1, 0])
    assert ("1 evaluations" in calls.notes[0], calls.answer[2]) == (True, NO_ANSWER)
    calls = read(tmp_path, text, columns={"right": "tests", "domain": "app.Task"})
    assert (calls.right.tolist(), calls.domains) == ([1, 1, 0], ["sql"])
    with pytest.raises(InvalidInputError, match="no call has an attribute or evaluation 'usd'"):
        read(tmp_path, text, columns={"cost": "usd"})
    with pytest.raises(InvalidInputError, match="line 1: not laid out as OTLP JSON"):
        read(tmp_path, '{"resourceSpans": [1]}')
    with pytest.raises(InvalidInputError, match="no calls were found"):
        read(tmp_path, '{"resourceSpans": []}')
