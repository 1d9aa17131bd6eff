"""The stored form of a learned policy: JSON text that holds numbers, never code."""

from pathlib import Path
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from sentinel_env.core.documents import read_document
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.fields import Input, Label, NotBool, Seed, validate
from sentinel_env.core.formats import check_format_version
from sentinel_env.core.reports import write_file
from sentinel_env.trust.immediate.policies.network import Weights, weight_shapes

# Moves with any change to the features or to the network's layout.
POLICY_FORMAT = 1

# Bounded, so that no sum in the network can overflow.
Weight = Annotated[float, Field(ge=-1e6, le=1e6), NotBool]


class Training(Input):
    """How the weights came about. Playing them needs none of this."""

    rules_version: int
    tasks: list[Label]
    seed: Seed
    steps: int
    tier: int = 0


class PolicyFile(Input):
    format_version: int = POLICY_FORMAT
    training: Training
    weights: dict[str, list[list[Weight]]]

    @model_validator(mode="after")
    def _check_shapes(self) -> Self:
        shapes = weight_shapes(max(1, len(self.weights.get("slot", ()))))
        if self.weights.keys() != shapes.keys():
            raise ValueError(f"weights: should hold exactly {', '.join(shapes)}")
        for name, (rows, columns) in shapes.items():
            matrix = self.weights[name]
            if len(matrix) != rows or any(len(row) != columns for row in matrix):
                raise ValueError(f"weights.{name}: should be {rows} rows of {columns} numbers")
        return self


def as_stored(weights: Weights) -> Weights:
    """The weights as a file gives them back: four decimals, in double precision."""
    return {name: matrix.astype(float).round(4) for name, matrix in weights.items()}


def write_weights(path: Path, weights: Weights, training: Training) -> None:
    lists = {name: matrix.tolist() for name, matrix in as_stored(weights).items()}
    text = PolicyFile(training=training, weights=lists).model_dump_json()
    write_file(path, text.replace("],", "],\n") + "\n")


def read_weights(path: Path) -> Weights:
    document = read_document(path)
    if not isinstance(document, dict) or not document.keys() >= {"format_version", "weights"}:
        raise InvalidInputError(
            f"{path}: not a policy file, which has a format_version and weights; "
            "`sentinel-env train cpu` writes one"
        )
    check_format_version(document["format_version"], POLICY_FORMAT, path)
    stored = validate(PolicyFile, document, str(path))
    return {name: np.array(matrix) for name, matrix in stored.weights.items()}
