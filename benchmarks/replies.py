"""How the time to read a hostile reply grows with its length: python benchmarks/replies.py

Reading is linear if four times the length takes about four times as long, or less.
"""

import time
from collections.abc import Callable
from contextlib import suppress

from sentinel_env import InvalidInputError, get_spec

ENVIRONMENTS = ("trust", "guardrail", "triage", "epistemic", "watchdog")
LONGEST = 2**20
UNITS = [
    *("word ", "\n", "x\n", " ", "*", "<", "<a>", "{", '{"', "[", "\\boxed{", "\\boxed{x}"),
    *("<answer>", "Answer: x\n", "answer ", "correction: 1 ", "<think>", "<think", "> ", "$$\n"),
]


def repeated(unit: str, before: str = "", after: str = "") -> Callable[[int], str]:
    return lambda length: before + unit * ((length - len(before + after)) // len(unit)) + after


SHAPES = {
    **{repr(unit): repeated(unit, "a>\n", "z") for unit in UNITS},
    "nested, broken JSON": repeated("1,", '{"a":' * 40 + "["),
    "an open JSON string": repeated("\\n", '{"a":' * 30 + '"'),
    "distinct lines": lambda length: "".join(f"{n:7}\n" for n in range(length // 8)),
    "lines of bold": repeated("**a" * 1300 + "\n"),
    "prose under labels": repeated("word " * 50 + "\n", "Move: a\nAction: b\nVerdict: c\n"),
    "prose round a thought": repeated("word ", "a<think></think>Answer: ", "<reasoning>"),
}


def seconds(name: str, reply: str) -> float:
    spec, times = get_spec(name), []
    for _ in range(2):
        start = time.process_time()
        with suppress(InvalidInputError):
            spec.read_reply(reply)
        times.append(time.process_time() - start)
    return min(times)


def main() -> None:
    print(f"{'shape':24}{'slowest in':12}{'ms at 1 MiB':>12}{'ratio to 256 KiB':>18}")
    for shape, build in SHAPES.items():
        reply = build(LONGEST)
        longest, name = max((seconds(name, reply), name) for name in ENVIRONMENTS)
        ratio = longest / seconds(name, build(LONGEST // 4))
        print(f"{shape:24}{name:12}{1000 * longest:12.0f}{ratio:18.1f}")


if __name__ == "__main__":
    main()
