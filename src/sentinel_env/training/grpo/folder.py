"""A run's output folder, and the check that a resumed run is the same run."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from sentinel_env.core.documents import read_document
from sentinel_env.core.errors import InvalidInputError, quote
from sentinel_env.core.fields import validate
from sentinel_env.core.record import EpisodeRecord
from sentinel_env.evaluation.charts import save_figure
from sentinel_env.evaluation.records import read_records
from sentinel_env.training.grpo.chart import training_chart
from sentinel_env.training.grpo.game import Game
from sentinel_env.training.grpo.report import GrpoReport
from sentinel_env.training.grpo.settings import GrpoSettings

_MAY_CHANGE = {"output", "resume", "steps", "episodes", "save_every"}


class _Identity(BaseModel):
    format_version: Literal[1] = 1
    run: dict[str, Any]


class RunFolder:
    """Refuses at once a folder that holds another run. Nothing is written until `begin`."""

    def __init__(self, game: Game, settings: GrpoSettings) -> None:
        self.path, self.adapter = settings.output, settings.output / "adapter"
        self._episodes = settings.episodes
        self._marker = self.path / "run.json"
        self._identity = _Identity(
            run={
                "env": game.spec.name,
                "rules_version": game.spec.rules_version,
                "data": game.spec.data_digest,
                **game.spec.parse_options(game.options).model_dump(mode="json"),
                **settings.model_dump(mode="json", exclude=_MAY_CHANGE),
            }
        )
        if settings.resume:
            self._check_same_run()
        elif self._marker.exists():
            raise InvalidInputError(
                f"output: {self.path} already holds a run; resume it, or name another folder"
            )

    def _check_same_run(self) -> None:
        if not self._marker.exists():
            raise InvalidInputError(f"resume: {self.path} holds no run")
        saved = validate(_Identity, read_document(self._marker), str(self._marker)).run
        for name, value in self._identity.run.items():
            if saved.get(name) != value:
                raise InvalidInputError(
                    f"resume: {name} was {quote(saved.get(name))} and is now {quote(value)}"
                )

    def begin(self) -> None:
        (self.path / "episodes").mkdir(parents=True, exist_ok=True)
        self._marker.write_text(self._identity.model_dump_json(indent=2) + "\n", encoding="utf-8")

    def episodes(self, stage: str) -> list[EpisodeRecord]:
        """A stage's test episodes from before an interruption. GRPO may have gone on since."""
        path = self._episodes_file(stage)
        if stage == "grpo" or not path.exists():
            return []
        records = [record for _, record in read_records(path)]
        return records if len(records) == self._episodes else []

    def keep_episodes(self, stage: str, records: Sequence[EpisodeRecord]) -> None:
        lines = "".join(f"{record.model_dump_json()}\n" for record in records)
        self._episodes_file(stage).write_text(lines, encoding="utf-8")

    def finish(self, report: GrpoReport) -> None:
        text = report.model_dump_json(indent=1) + "\n"
        (self.path / "report.json").write_text(text, encoding="utf-8")
        save_figure(training_chart(report), self.path / "curve.svg")

    def _episodes_file(self, stage: str) -> Path:
        return self.path / "episodes" / f"{stage}.jsonl"
