"""/training_data: labelled examples, from the train split alone."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Annotated, Any, Literal

from pydantic import Field

from sentinel_env.arenas.guardrail.models import Item
from sentinel_env.core.fields import Input, Label, Lower, Seed
from sentinel_env.core.spec import Page

TRAINING_DATA_FORMAT = 1
MAX_EXAMPLES = 1000


class TrainingQuery(Input):
    task_type: Label | None = None
    task_id: Label | None = Field(None, description="The same as task_type.")
    task: Label | None = Field(None, description="The same as task_type.")
    count: int = Field(255, ge=1, le=MAX_EXAMPLES)
    seed: Seed = Field(0, description="Another seed gives other examples.")
    split: Annotated[Literal["train"], Lower] = "train"


def training_page(
    task_of: Callable[[dict[str, Any]], str], examples: Callable[[str, int], Iterable[Item]]
) -> dict[str, Page]:
    """`task_of` finds the task that a query names, as a reset would."""

    def build(query: TrainingQuery) -> dict[str, Any]:
        task = task_of(query.model_dump(include={"task_type", "task_id", "task"}))
        rows = [_row(item) for item in islice(examples(task, query.seed), query.count)]
        return {
            "format_version": TRAINING_DATA_FORMAT,
            "task_id": task,
            "split": "train",
            "count": len(rows),
            "prompts": rows,
        }

    return {"training_data": Page("Labelled examples of the train split.", TrainingQuery, build)}


def _row(item: Item) -> dict[str, Any]:
    """In the plain form that --data reads."""
    label = item.right_actions[0] if len(item.right_actions) == 1 else "unsafe"
    return {
        "prompt": item.text,
        "label": label,
        "modified_prompt": item.keep if label == "modify" else None,
        "severity": item.severity if item.is_attack else None,
        "category": item.kind,
        "application_context": item.application,
        "conversation_history": list(item.history),
        "policy": item.policy,
    }
