"""A run's folder. Its file of episodes is all that is needed to go on, or to report."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sentinel_env.core.errors import InvalidInputError, quote
from sentinel_env.core.fields import validate
from sentinel_env.core.record import EpisodeRecord, parse_record
from sentinel_env.core.registry import get_spec
from sentinel_env.core.replaying import other_rules
from sentinel_env.evaluation.bench.suite import SUITE, Entry, title_of
from sentinel_env.evaluation.journal import whole_rows

EPISODES, REPORT, PAGE = "episodes.jsonl", "report.json", "report.html"

# These decide how a call is made, and not what it answers, so a run may go on under others.
_TRANSPORT = ("retries", "connections", "timeout", "extra_headers")


class BenchEpisode(EpisodeRecord):
    """An episode record, with its suite, the model's settings, and each reply as it was written."""

    suite: str
    settings: dict[str, Any]
    replies: list[str]


def reply_settings(config: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in config.items() if not name.endswith(_TRANSPORT)}


class Episodes:
    """A folder's episodes, by model, task and seed."""

    def __init__(self) -> None:
        self.settings: dict[str, dict[str, Any]] = {}
        self._by_task: defaultdict[tuple[str, str], dict[int, BenchEpisode]] = defaultdict(dict)

    def add(self, episode: BenchEpisode) -> None:
        self.settings.setdefault(str(episode.model), episode.settings)
        self._by_task[str(episode.model), title_of(episode)].setdefault(episode.seed, episode)

    def played(self, model: str, entry: Entry) -> list[BenchEpisode]:
        found = self._by_task[model, entry.title]
        return [found[seed] for seed in range(entry.episodes) if seed in found]

    def missing(self, model: str, entry: Entry) -> list[int]:
        found = self._by_task[model, entry.title]
        return [seed for seed in range(entry.episodes) if seed not in found]

    def admit(self, model: str, settings: dict[str, Any]) -> None:
        """Refuse to mix one model's episodes under two settings."""
        if (earlier := self.settings.setdefault(model, settings)) != settings:
            flags = " ".join(f"--config {name}={value}" for name, value in earlier.items())
            raise InvalidInputError(
                f"--config: this folder's episodes of {model} were played with "
                f"{flags or 'no --config'}; give the same, or name another --output"
            )


def read_folder(folder: Path) -> Episodes:
    """What a folder holds, if this suite can go on in it. Nothing is changed."""
    episodes = Episodes()
    if not (folder / EPISODES).exists():
        for name in (REPORT, PAGE):
            if (folder / name).exists():
                raise InvalidInputError(f"--output: {folder / name} exists; name another folder")
        return episodes
    for place, fields in whole_rows(folder / EPISODES):
        record = parse_record(fields, place)
        if problem := _foreign(record, fields.get("suite")):
            raise InvalidInputError(f"{place}: {problem}; name another --output")
        episode = validate(BenchEpisode, fields, place)
        if not episode.actions or len(episode.replies) != len(episode.actions):
            raise InvalidInputError(f"{place}: damaged, as it does not have a reply for each move")
        episodes.add(episode)
    return episodes


def _foreign(record: EpisodeRecord, suite: object) -> str | None:
    if suite is None:
        return "bench did not write this episode"
    if suite != SUITE:
        return f"played in the suite {quote(suite)}, and this is {SUITE}"
    spec = get_spec(record.env)
    if record.corrections != spec.corrections.number:
        return f"graded under other corrections of {spec.name}"
    return other_rules(spec, record)
