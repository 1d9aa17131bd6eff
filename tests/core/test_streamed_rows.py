import gzip
import tracemalloc

import pytest

from sentinel_env import InvalidInputError
from sentinel_env.core.lines import Lines
from sentinel_env.core.rows import Layout, read_rows, stream_rows

LAYOUT = Layout(roles=("a", "b"), forms=[("a",)], numbers=["b"])


def streamed(folder, content):
    (folder / "log").write_bytes(content.encode() if isinstance(content, str) else content)
    lines = Lines(folder / "log")
    return list(stream_rows(lines, LAYOUT)), lines.cut_short


@pytest.mark.parametrize(
    "text",
    [
        '\ufeffA,B\r\n"x\r\ny",1\r\n\r\né,2',
        "Title\n\na;b\nx;1,5\ny;1,234\n",
        'a\tb\n"x\t1\ny\t2\n',
        '{"a": 1, "b": NaN}\n\n{"A": "nan"}{"a": 3}',
        '[\n{"a": 1},\n{"a": 2}]',
        '{\n"a": 1\n}\n',
        "```csv\na,b\nx,1\n```",
    ],
)
def test_a_stream_gives_the_rows_of_a_whole_file(tmp_path, text):
    rows, cut_short = streamed(tmp_path, text)
    assert (rows, cut_short) == (read_rows(tmp_path / "log", LAYOUT), False)
    members = b"".join(gzip.compress(part.encode()) for part in (text[:7], text[7:]))
    assert streamed(tmp_path, members) == (rows, False)


@pytest.mark.parametrize(
    ("whole", "last"),
    [
        ('{"a": "x"}\n', '{"a": "é", "b": 2}'),
        ("format_version,a,b\n1,x,1\n", '1,"é\nz",22\n'),
        ("a,b\nx,1\n", '"é",'),
    ],
)
def test_a_last_row_cut_anywhere_is_left_out(tmp_path, whole, last):
    for length in range(1, len(last.encode())):
        rows, cut_short = streamed(tmp_path, whole.encode() + last.encode()[:length])
        assert ([row.fields["a"] for row in rows], cut_short) == (["x"], True)
    packed = gzip.compress(whole.encode()) + gzip.compress(last.encode())[:14]
    rows, cut_short = streamed(tmp_path, packed)
    assert (len(rows), cut_short) == (1, True)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("\n \n", "the file is empty"),
        ("a,b\n", "no rows"),
        ('{"a": 1}\n{"a": \n{"a": 2}\n', "line 2: bad JSON"),
        ('a,b\n"x,1\ny,2\nz,3', "line 2: bad CSV"),
        (b"a,b\nx,1\n\xe9,2\n", "line 3: not UTF-8"),
        (gzip.compress(b"a,b\nx,1\n") + b"other", "gzip data is damaged"),
        (gzip.compress(b" " * 2**20 + b"\n") * 70, "expands to more than 64 MiB"),
    ],
    ids=range(7),
)
def test_a_bad_stream_names_its_cause(tmp_path, content, cause):
    with pytest.raises(InvalidInputError, match=cause):
        streamed(tmp_path, content)


@pytest.mark.parametrize(("header", "row"), [("a,b\n", "%s,1\n"), ("", '{"a": "%s"}\n')])
def test_a_stream_does_not_hold_the_file(tmp_path, header, row):
    (tmp_path / "log").write_text(header + row % ("x" * 1000) * 10_000)
    tracemalloc.start()
    count = sum(1 for _ in stream_rows(Lines(tmp_path / "log"), LAYOUT))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert count == 10_000
    assert peak < 3e6
