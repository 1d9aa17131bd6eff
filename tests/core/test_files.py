import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentinel_env import InvalidInputError
from sentinel_env.core.documents import read_document
from sentinel_env.core.rows import Layout, read_rows

COLUMNS = Layout(roles=("prompt", "right_action"), forms=[("prompt",)])
ROWS = [{"prompt": "a, b", "right_action": "allow"}, {"prompt": "é", "right_action": "refuse"}]


def written(folder, content, name="file"):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


@pytest.mark.parametrize(
    "text",
    [
        'prompt,right_action\n"a, b",allow\né,refuse\n',
        '\ufeffPrompt , Right Action\r\n"a, b", allow\r\n\r\n,\r\né,refuse',
        "Our prompts\n\nprompt;right-action;\na, b;allow;\né;refuse;\n",
        "PROMPT\tRIGHT_ACTION\na, b\tallow\nPROMPT\tRIGHT_ACTION\né\trefuse\n",
        '{"prompt":"a, b","right_action":"allow"}\n\n{"Prompt":"é","right_action":"refuse"}',
        '[\n {"prompt":"a, b","right_action":"allow"},\n {"prompt":"é","right_action":"refuse"}]',
    ],
)
def test_rows_as_people_save_them(tmp_path, text):
    assert [row.fields for row in read_rows(written(tmp_path, text), COLUMNS)] == ROWS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("prompt\n", "no rows"),
        ("a,b\n1,2", "no column for prompt"),
        ("prompt,right_action\nx,allow\na, b,allow", "line 3: 3 cells under 2 headings"),
        ('prompt,right_action\n"never closed,allow', "line 2: bad CSV"),
        ("prompt,Prompt\na,b", "'prompt' is given twice"),
        ('{"prompt": 1}\n{"prompt": }', "line 2: bad JSON"),
        ('{"prompt": "cut sho', "line 1: bad JSON: Unterminated string$"),
        ('{"prompt": 1}\n\n7', "line 3: should be an object"),
        ('{"a":' * 100_000, "too deep"),
        ("prompt\né".encode("utf-16"), "save the file as UTF-8"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_bad_rows_name_their_cause(tmp_path, content, cause):
    with pytest.raises(InvalidInputError, match=cause):
        read_rows(written(tmp_path, content), COLUMNS)


def test_yaml_keeps_what_was_typed(tmp_path):
    text = "\ufeffbase: &b {id: 007, ok: no}\r\nitem:\r\n  <<: *b\r\n  ok: 1.10\r\n  gone: ~\r\n"
    item = read_document(written(tmp_path, text))["item"]
    assert item == {"id": "007", "ok": "1.10", "gone": None}


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("f.yaml", BOMB, "expands to more than"),
        ("f.yaml", "[" * 100_000, "levels deep|nesting depth"),
        ("f.yaml", "[" * 40 + "]" * 40, "levels deep"),
        ("f.yaml", "a: 1\na: 2", "'a' is given twice"),
        ("f.yaml", "a: 1\nb: [", "bad YAML"),
        ("f.yaml", "&a [*a]", "recursive"),
        ("f.yaml", "a: " + "x" * 5 * 2**20, "limit of 4 MiB"),
        ("f.json", '{"a": 1, "a": 2}', "'a' is given twice"),
        ("f.json", "[" * 100_000, "too deeply"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_bad_documents_name_their_cause(tmp_path, name, content, cause):
    with pytest.raises(InvalidInputError, match=cause):
        read_document(written(tmp_path, content, name))


def test_yaml_tags_build_nothing(tmp_path):
    assert read_document(written(tmp_path, "!!python/object/apply:len [abc]")) == ["abc"]


PIECES = [*'{}[]",;:\t\n\r\0 -?&*!|>#', "prompt", "<<", "a", "1", "*a", "&a ", "---"]


@given(
    st.lists(st.sampled_from(PIECES)).map("".join) | st.binary(), st.sampled_from(["f", "f.json"])
)
def test_any_file_is_read_or_refused(tmp_path, content, name):
    path = written(tmp_path, content, name)
    with contextlib.suppress(InvalidInputError):
        assert all(isinstance(row.fields, dict) for row in read_rows(path, COLUMNS))
    with contextlib.suppress(InvalidInputError):
        assert isinstance(read_document(path), dict | list | str | int | float | None)
