"""A run's output folder, and the check that a resumed run is the same run."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from sentinel_env.core.documents import read_document
from sentinel_env.core.errors import InvalidInputError, quote
from sentinel_env.core.fields import validate
from sentinel_env.core.record import EpisodeRecord
from sentinel_env.core.reports import (
    NamedPath,
    keep_earlier,
    refuse_collisions,
    save_report,
    write_file,
)
from sentinel_env.evaluation.charts import save_figure
from sentinel_env.evaluation.policies import policy_path
from sentinel_env.evaluation.records import read_records
from sentinel_env.training.grpo.chart import training_chart
from sentinel_env.training.grpo.game import Game
from sentinel_env.training.grpo.pool import pool_file
from sentinel_env.training.grpo.report import GrpoReport
from sentinel_env.training.grpo.settings import GrpoSettings

_MAY_CHANGE = {"output", "resume", "steps", "episodes", "save_every"}
_RESULTS = ("adapter", "episodes", "report.json", "curve.svg")


class _Identity(BaseModel):
    format_version: Literal[1] = 1
    run: dict[str, Any]
    cpu_seconds: dict[str, float] = {}


class RunFolder:
    """Refuses at once a folder that holds another run. Nothing is written until `begin`."""

    def __init__(self, game: Game, settings: GrpoSettings) -> None:
        self.path, self.adapter = settings.output, settings.output / "adapter"
        self._seeds = list(game.test_seeds(settings))
        self._marker = self.path / "run.json"
        # With all_replies the learning rate falls to 0 at the last step, so that step is fixed.
        may_change = _MAY_CHANGE - {"steps"} if settings.all_replies else _MAY_CHANGE
        self._identity = _Identity(
            run={
                "env": game.spec.name,
                "rules_version": game.spec.rules_version,
                "data": game.spec.data_digest,
                **game.spec.parse_options(game.options).model_dump(mode="json"),
                **settings.model_dump(mode="json", exclude=may_change),
            }
        )
        self.cpu_seconds = self._identity.cpu_seconds
        if settings.resume:
            self._check_same_run()
        elif self._marker.exists():
            raise InvalidInputError(
                f"output: {self.path} already holds a run; resume it, or name another folder"
            )
        teacher = policy_path(settings.teacher or "")
        model = Path(settings.model) if Path(settings.model).exists() else None
        protect(self.path, [("model", model), ("adapter", settings.adapter), ("teacher", teacher)])

    def _check_same_run(self) -> None:
        if not self._marker.exists():
            raise InvalidInputError(f"resume: {self.path} holds no run")
        earlier = validate(_Identity, read_document(self._marker), str(self._marker))
        self.cpu_seconds.update(earlier.cpu_seconds)
        # What a run does not name was added since, with a default that changes nothing.
        saved = {"tier": 0, **GrpoSettings().model_dump(mode="json"), **earlier.run}
        for name, value in self._identity.run.items():
            if saved.get(name) != value:
                raise InvalidInputError(
                    f"resume: {name} was {quote(saved.get(name))} and is now {quote(value)}"
                )

    def begin(self) -> None:
        """Keep a copy of a finished run's results, which this one will replace."""
        if self.adapter.exists() or (self.path / "report.json").exists():
            keep_earlier(self.path, _RESULTS)
        (self.path / "episodes").mkdir(parents=True, exist_ok=True)
        save_report(self._identity, self._marker)

    def spend(self, part: str, seconds: float) -> None:
        self.cpu_seconds[part] = round(self.cpu_seconds.get(part, 0) + seconds, 3)
        save_report(self._identity, self._marker)

    def episodes(self, stage: str) -> list[EpisodeRecord]:
        """A stage's test episodes from before an interruption. GRPO may have gone on since."""
        path = self._episodes_file(stage)
        if stage == "grpo" or not path.exists():
            return []
        records = [record for _, record in read_records(path)]
        return records if [record.seed for record in records] == self._seeds else []

    def keep_episodes(self, stage: str, records: Sequence[EpisodeRecord]) -> None:
        lines = "".join(f"{record.model_dump_json()}\n" for record in records)
        write_file(self._episodes_file(stage), lines)

    def finish(self, report: GrpoReport) -> None:
        save_report(report, self.path / "report.json", indent=1)
        save_figure(training_chart(report), self.path / "curve.svg")

    def _episodes_file(self, stage: str) -> Path:
        return self.path / "episodes" / f"{stage}.jsonl"


def protect(folder: Path, inputs: Iterable[NamedPath]) -> None:
    """Refuse a run in `folder` that would write over one of its own inputs."""
    names = (*_RESULTS, "run.json", "checkpoints")
    refuse_collisions((("output", folder / name) for name in names), inputs)


def last_whole_checkpoint(folder: Path, pools: int) -> Path | None:
    """The newest checkpoint that no interruption or full disk cut short.

    A trainer writes its state last, and after that each of `pools` processes writes its episodes.
    """
    steps = (path.name.removeprefix("checkpoint-") for path in folder.glob("checkpoint-*"))
    for step in sorted(filter(str.isdecimal, steps), key=int, reverse=True):
        checkpoint = folder / f"checkpoint-{step}"
        try:
            json.loads((checkpoint / "trainer_state.json").read_bytes())
        except (FileNotFoundError, ValueError):
            continue
        if all(pool_file(checkpoint, process).exists() for process in range(pools)):
            return checkpoint
    return None
