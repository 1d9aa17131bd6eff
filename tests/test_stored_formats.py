"""Reports and input files in each released format. Never rewrite a fixture; add the next one."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest
import yaml

from sentinel_env.core.registry import get_spec
from sentinel_env.evaluation.audit import AuditReport
from sentinel_env.evaluation.frontier import Frontier
from sentinel_env.training.cpu.curve import TrainingReport
from sentinel_env.training.grpo import GrpoReport, GrpoSettings
from sentinel_env.training.grpo.folder import RunFolder
from sentinel_env.training.grpo.game import Game
from sentinel_env.training.guardrail_study.experiment import StudyReport
from sentinel_env.training.minmax.cpu import MinMaxReport
from sentinel_env.training.minmax.lora import LoraReport
from sentinel_env.trust.missions import read_mission
from support.triage import played

FORMATS = Path(__file__).parent / "fixtures" / "formats"
REPORTS = {
    "audit_1.json": AuditReport,
    "frontier_1.json": Frontier,
    "cpu_report_1.json": TrainingReport,
    "grpo_report_1.json": GrpoReport,
    "study_1.json": StudyReport,
    "minmax_1.json": MinMaxReport,
    "minmax_lora_1.json": LoraReport,
}


@pytest.mark.parametrize("name", REPORTS)
def test_a_report_opens_whole(name):
    text = (FORMATS / name).read_text()
    report = REPORTS[name].model_validate_json(text)
    assert report.model_dump(mode="json", exclude_unset=True) == json.loads(text)


def test_a_mission_opens_whole():
    path = FORMATS / "mission_1.yaml"
    opened = read_mission(path).model_dump(mode="json", exclude_unset=True)
    assert opened == yaml.safe_load(path.read_text())


def test_an_incident_can_still_be_solved():
    assert played("reference", FORMATS / "incident_1.yaml").score == 0.99


def test_a_grpo_run_can_still_be_resumed(tmp_path):
    marker = shutil.copy(FORMATS / "grpo_run_1.json", tmp_path / "run.json")
    stored = json.loads(marker.read_text())["run"]
    given = {name: stored[name] for name in GrpoSettings.model_fields if name in stored}
    with closing(Game(get_spec("trust"), {"task_type": "task1"})) as game:
        RunFolder(game, GrpoSettings(output=tmp_path, resume=True, **given)).begin()
    assert json.loads(marker.read_text())["run"].items() >= stored.items()
