"""TRL's SFTTrainer takes an exported file as it is."""

from datasets import load_dataset
from trl import SFTConfig, SFTTrainer

from support.commands import command
from support.tiny_model import save_tiny_model


def test_it_learns_from_an_exported_file(tmp_path):
    file = tmp_path / "triage.jsonl"
    flags = ["--env", "triage", "--teacher", "reference", "--episodes", 2, "--output", file]
    assert command("export", *flags).status == 0
    rows = load_dataset("json", data_files=str(file), split="train", cache_dir=tmp_path / "cache")
    model = save_tiny_model(tmp_path / "model", file.read_text().split("\\n"))
    settings = SFTConfig(
        str(tmp_path / "run"),
        max_length=None,
        max_steps=2,
        learning_rate=0.01,
        logging_steps=1,
        save_strategy="no",
        use_cpu=True,
        bf16=False,
        report_to="none",
    )
    trainer = SFTTrainer(model, args=settings, train_dataset=rows)
    trainer.train()
    trained_on = trainer.processing_class.decode(trainer.train_dataset[0]["input_ids"])
    assert all(message["content"] in trained_on for message in rows[0]["messages"])
    first, second = (entry["loss"] for entry in trainer.state.log_history if "loss" in entry)
    assert second < first
