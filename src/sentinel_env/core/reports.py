"""Saving what a run measured."""

from pathlib import Path

from pydantic import BaseModel


def save_report(report: BaseModel, path: Path, *, indent: int | None = 2) -> None:
    """Write `report` as JSON. With no `indent` it takes one line, which suits long curves."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(report.model_dump_json(indent=indent) + "\n", encoding="utf-8")


def prepare_paths(*paths: Path) -> None:
    """Make the files' folders, and fail now, not after a long run, if one cannot be written."""
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
        existed = path.exists()
        path.open("a").close()
        if not existed:
            path.unlink()
