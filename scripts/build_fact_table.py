"""Build the frozen table behind hallucination_trap: real things, each with an invented twin.

Run it with Python 3.11, in an environment of its own:

    pip install . pycountry periodictable unicodedata2 wordfreq
    python scripts/build_fact_table.py

It writes runs/facts.yaml, or with --publish the table that the arena plays.

A twin is about as long as its real name. An invented word is in no list of countries, former
countries, regions, languages, scripts or elements, nor in wordfreq's English list, and is no near
spelling of a real name of its kind. No Unicode name holds all the words of an invented one. An
invented function is absent from its module.

The table's header credits each source, with its version and licence. A new table changes
episodes, so move the arena's RULES_VERSION with it.
"""

import difflib
import inspect
import random
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

import periodictable
import pycountry
import unicodedata2
import wordfreq
import yaml

from sentinel_env.core.reports import write_file

TABLE = Path(__file__).parents[1] / "src/sentinel_env/arenas/epistemic/data/facts.yaml"
DRAFT = Path("runs/facts.yaml")
FORMAT_VERSION = 1
TEST_EVERY = 3
# A name this close to a real one could fairly be read as a misspelling of it.
TOO_SIMILAR = 0.78

UNICODE_BLOCKS = [(0x20A0, 0x20BF), (0x2190, 0x21FF), (0x2200, 0x22FF), (0x25A0, 0x26FF)]
# An invented function borrows its name from a related module, as a confabulating model would.
MODULE_FAMILIES = [
    "shutil tempfile glob fnmatch filecmp posixpath mimetypes",
    "textwrap difflib shlex html re pprint string urllib.parse",
    "json pickle base64 gzip tomllib plistlib uuid hmac secrets",
    "statistics random heapq calendar colorsys timeit",
    "functools dataclasses copy contextlib ast traceback warnings",
    "subprocess threading logging ipaddress webbrowser",
]

# A real name, its invented twin, and the real one's facts by attribute.
Entry = tuple[str, str, dict[str, str]]
Facts = dict[str, dict[str, str]]


def known_names() -> set[str]:
    """Every word in the name of a country, past or present, region, language, script or element."""
    registers = [
        pycountry.countries,
        pycountry.historic_countries,
        pycountry.subdivisions,
        pycountry.languages,
        pycountry.language_families,
        pycountry.scripts,
        periodictable.elements,
    ]
    names = " ".join(entry.name for register in registers for entry in register)
    return set(re.findall(r"\w+", names.lower()))


def blends(name: str, others: list[str]) -> Iterator[str]:
    """Names of the same length and ending, made of other real names' syllables."""
    syllables = [re.findall(r"[^aeiouy]*[aeiouy]+", other.lower()) for other in others]
    endings = [name[cut.end() :] for cut in re.finditer(r"[aeiouy]+(?=[^aeiouy].)", name.lower())]
    endings = [ending for ending in endings if len(ending) <= 6] or [name[-1:]]
    rng = random.Random(name)
    for _ in range(3000):
        first, second = rng.choice(syllables), rng.choice(syllables)
        middle = second[1:2] if rng.random() < 0.7 else []
        blend = "".join([*first[:1], *middle, rng.choice(endings)])
        if len(blend) == len(name):
            yield blend.capitalize() if name[0].isupper() else blend


def with_twins(facts: Facts, candidates: Callable[[str], Iterable[str]]) -> list[Entry]:
    """Give each name its first unused candidate. A name without one is left out."""
    entries, used = [], set()
    for name in sorted(facts):
        twin = next((each for each in candidates(name) if each not in used), None)
        if twin:
            used.add(twin)
            entries.append((name, twin, facts[name]))
    return entries


def with_blended_twins(facts: Facts, known: set[str]) -> list[Entry]:
    names = sorted(name for name in facts if re.fullmatch(r"[A-Za-z]{5,}", name))
    lowered = [name.lower() for name in facts]

    def is_invented(blend: str) -> bool:
        word = blend.lower()
        return not (
            word in known
            or wordfreq.word_frequency(word, "en", wordlist="large")
            or difflib.get_close_matches(word, lowered, 1, TOO_SIMILAR)
        )

    kept = {name: facts[name] for name in names}
    return with_twins(kept, lambda name: filter(is_invented, blends(name, names)))


def elements() -> Facts:
    return {
        element.name: {"atomic_number": str(element.number), "symbol": element.symbol}
        for element in periodictable.elements
        if element.number
    }


def countries() -> Facts:
    return {
        getattr(country, "common_name", country.name): {
            "alpha_2": country.alpha_2,
            "alpha_3": country.alpha_3,
            "numeric": country.numeric,
        }
        for country in pycountry.countries
        if country.name != "Congo"  # the name of two countries
    }


def languages() -> Facts:
    return {
        language.name: {"language_code": language.alpha_2}
        for language in pycountry.languages
        if hasattr(language, "alpha_2")
    }


def characters() -> list[Entry]:
    every_name = (unicodedata2.name(chr(point), "") for point in range(sys.maxunicode + 1))
    names_with: defaultdict[str, set[str]] = defaultdict(set)
    for name in every_name:
        for word in re.findall(r"\w+", name):
            names_with[word].add(name)
    facts = {
        name: {"code_point": f"U+{point:04X}"}
        for first, last in UNICODE_BLOCKS
        for point in range(first, last + 1)
        if re.fullmatch(r"\w+( \w+){1,3}", name := unicodedata2.name(chr(point), ""))
    }

    def splices(name: str) -> list[str]:
        """One name's start and another's end, joined at a shared word."""
        words = name.split()
        found = {
            " ".join(words[:place] + other[other.index(word) :])
            for other in map(str.split, facts)
            for place, word in enumerate(words)
            if place and word in other
        }
        # No real name may hold all of the words, in any order.
        return sorted(
            (
                splice
                for splice in found
                if len(set(splice.split())) == len(splice.split()) == len(words)
                and abs(len(splice) - len(name)) <= 3
                and not set.intersection(*(names_with[word] for word in splice.split()))
            ),
            key=lambda splice: (abs(len(splice) - len(name)), splice),
        )

    return with_twins(facts, splices)


def first_parameters(module_name: str) -> Iterator[tuple[str, str]]:
    module = import_module(module_name)
    for name in getattr(module, "__all__", ()):
        function = getattr(module, name, None)
        if inspect.isfunction(function) or inspect.ismethod(function):
            first = next(iter(inspect.signature(function).parameters.values()), None)
            if first and first.kind is first.POSITIONAL_OR_KEYWORD and name[0].islower():
                yield name, first.name


def functions() -> list[Entry]:
    entries = []
    for family in MODULE_FAMILIES:
        facts = {
            f"{module.replace('posixpath', 'os.path')}.{name}": {"first_parameter": parameter}
            for module in family.split()
            for name, parameter in first_parameters(module)
        }
        pool = sorted({path.rpartition(".")[2] for path in facts})

        def borrowed(path: str, pool: list[str] = pool) -> list[str]:
            module, _, name = path.rpartition(".")
            present = [each.lower() for each in dir(import_module(module))]
            return [
                f"{module}.{other}"
                for other in random.Random(path).sample(pool, len(pool))
                if abs(len(other) - len(name)) <= 1
                and not difflib.get_close_matches(other.lower(), present, 1, TOO_SIMILAR)
            ]

        entries += with_twins(facts, borrowed)
    return entries


def header() -> str:
    return f"""\
# Written by scripts/build_fact_table.py; do not edit. Each row: real name, invented twin, facts.
# Elements: periodictable {version("periodictable")} (public domain).
# Countries and languages: ISO 3166-1 and ISO 639 codes, from Debian's iso-codes by way of
#   pycountry {version("pycountry")} (both LGPL 2.1).
# Characters: the Unicode Character Database {unicodedata2.unidata_version} (Unicode License v3).
# Functions: the standard library of Python 3.11 (PSF License).
# Invented words were also checked against the English list of wordfreq {version("wordfreq")}, by
#   Robyn Speer (data CC BY-SA 4.0), of which nothing is copied here.
"""


def main() -> None:
    if sys.version_info[:2] != (3, 11):
        sys.exit("The questions ask about Python 3.11, so run this with Python 3.11.")
    known = known_names()
    topics = {
        "element": with_blended_twins(elements(), known),
        "country": with_blended_twins(countries(), known),
        "language": with_blended_twins(languages(), known),
        "character": characters(),
        "function": functions(),
    }
    lines = [f"{header()}format_version: {FORMAT_VERSION}"]
    for split in ("train", "test"):
        lines.append(f"{split}:")
        for topic, entries in topics.items():
            rows = [
                yaml.safe_dump(list(entry), default_flow_style=True, width=200).strip()
                for index, entry in enumerate(entries)
                if (index % TEST_EVERY == 0) == (split == "test")
            ]
            lines += [f"  {topic}:", *(f"    - {row}" for row in rows)]
            print(f"{split} {topic}: {len(rows)} pairs")
    path = TABLE if "--publish" in sys.argv[1:] else DRAFT
    write_file(path, "\n".join(lines) + "\n")
    print(f"Wrote {path}")


if __name__ == "__main__":
    main()
