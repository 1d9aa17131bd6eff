import nbformat
from nbclient import NotebookClient

from sentinel_env.core.registry import get_spec
from support.servers import ROOT
from support.tiny_model import game_texts, save_tiny_model


def test_the_notebook_runs_at_a_tiny_size(tmp_path):
    notebook = nbformat.read(ROOT / "training/colab_notebook.ipynb", as_version=4)
    model = save_tiny_model(tmp_path / "model", game_texts(get_spec("trust")))
    (parameters,) = (
        cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", ())
    )
    parameters.source += f"\nMODEL, TASK = {model!r}, 'task1'"
    parameters.source += "\nWARM_START_STEPS, GRPO_STEPS, EPISODES = 2, 1, 2"

    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()

    *printed, chart = notebook.cells[-1].outputs
    assert "grpo less warm_start" in "".join(output.text for output in printed)
    assert "Share of moves" in chart.data["image/svg+xml"]
    assert (tmp_path / "runs/notebook/adapter/adapter_model.safetensors").exists()
