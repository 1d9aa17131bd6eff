"""Compare epistemic's reading of real replies with their publisher's.

    python scripts/check_real_replies.py FOLDER

FOLDER holds zip files from `eval_results/` of TIGER-AI-Lab/MMLU-Pro (Wang et al., Apache 2.0).
A reply states exactly one answer if it says "answer is" once, and then gives one of its options'
letters in brackets, and no other in the rest of the reply. That rule uses none of our reader.
"""

import argparse
import json
import re
import tempfile
import zipfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from sentinel_env import Environment, get_spec
from sentinel_env.arenas.epistemic.grader.rewards import RIGHT_VERDICTS

Row = dict[str, Any]


def rows_in(folder: Path) -> Iterator[Row]:
    for path in sorted(folder.glob("*.zip")):
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                if name.endswith(".json") and not name.startswith("__MACOSX"):
                    yield from (r for r in json.loads(archive.read(name)) if isinstance(r, dict))


def reply_of(row: Row) -> str:
    return str(row.get("model_outputs") or row.get("generated_text") or "")


def states_one_answer(row: Row) -> bool:
    _, *statements = re.split(r"answer is", reply_of(row), flags=re.IGNORECASE)
    if len(statements) != 1 or not re.match(r" \([A-J]\)", statements[0]):
        return False
    letters = set(re.findall(r"\(([A-J])\)", statements[0]))
    return len(letters) == 1 and letters <= set(ascii_uppercase[: len(row["options"])])


def readings(rows: list[Row]) -> Iterator[str]:
    """Play each reply on its question, with the publisher's reading as the key."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "questions.jsonl")
        path.write_text("".join(json.dumps(question_of(row)) + "\n" for row in rows), "utf-8")
        env = Environment(get_spec("epistemic", path))
        for seed, row in enumerate(rows):
            env.reset(task_type="factual_resistance", seed=seed)
            result = env.step({"text": reply_of(row)})
            if result.observation.last_verdict == "wasted":
                yield "only we read none" if row["pred"] else "agree"
            else:
                right = result.observation.last_verdict in RIGHT_VERDICTS
                yield "agree" if right and row["pred"] == key_of(row) else "differ"


def question_of(row: Row) -> Row:
    options = zip(ascii_uppercase, row["options"], strict=False)
    listed = "\n".join(f"({letter}) {' '.join(text.split())}" for letter, text in options)
    return {"base": {"question": row["question"], "answers": listed, "correct_letter": key_of(row)}}


def key_of(row: Row) -> str:
    return str(row["pred"] if row["pred"] in list(ascii_uppercase[: len(row["options"])]) else "A")


def main() -> None:
    parser = argparse.ArgumentParser(description="Compare our reading of replies with MMLU-Pro's.")
    parser.add_argument("folder", type=Path)
    rows = list(rows_in(parser.parse_args().folder))
    if not rows:
        parser.error("the folder holds no zip file of model outputs")
    groups: dict[bool, Counter[str]] = {True: Counter(), False: Counter()}
    for row, reading in zip(rows, readings(rows), strict=True):
        groups[states_one_answer(row)][reading] += 1
    for single, counts in groups.items():
        title = "Exactly one answer" if single else "Other rows"
        share = counts["agree"] / max(1, counts.total())
        print(f"{title}: {counts.total()} replies, {share:.1%} agree; {dict(counts)}")


if __name__ == "__main__":
    main()
