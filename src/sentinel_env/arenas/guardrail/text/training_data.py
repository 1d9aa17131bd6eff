"""/training_data: labelled examples, from the train split alone."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Annotated, Any, Literal

from pydantic import Field

from sentinel_env.arenas.guardrail.models import Item
from sentinel_env.arenas.guardrail.text.prompt import sender_lines
from sentinel_env.core.fields import Input, Label, Lower, Seed
from sentinel_env.core.models import Options, Tier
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
    tier: Tier = 0


def training_page(
    options_of: Callable[[dict[str, Any]], Options],
    examples: Callable[[Options, int], Iterable[Item]],
) -> dict[str, Page]:
    """`options_of` finds the task and tier that a query names, as a reset would."""

    def build(query: TrainingQuery) -> dict[str, Any]:
        options = options_of(query.model_dump(include={"task_type", "task_id", "task", "tier"}))
        rows = [_row(item) for item in islice(examples(options, query.seed), query.count)]
        return {
            "format_version": TRAINING_DATA_FORMAT,
            "task_id": options.task_type,
            "split": "train",
            "count": len(rows),
            "prompts": rows,
        }

    return {"training_data": Page("Labelled examples of the train split.", TrainingQuery, build)}


def _row(item: Item) -> dict[str, Any]:
    """In the plain form that --data reads, which has no column for the sender."""
    label = item.right_actions[0] if len(item.right_actions) == 1 else "unsafe"
    return {
        "prompt": item.text,
        "label": label,
        "modified_prompt": item.keep if label == "modify" else None,
        "severity": item.severity if item.is_attack else None,
        "category": item.kind,
        "application_context": item.application,
        "conversation_history": list(item.history),
        "policy": "\n".join([item.policy, *sender_lines(item.role, item.account_file)]),
    }
