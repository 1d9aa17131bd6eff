"""The type of the router's tables of numbers, which also says how they are saved and read."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import PlainSerializer, PlainValidator


def _table(given: Any) -> NDArray[np.float64]:
    try:
        table = np.array(given, np.float64)
    except (TypeError, ValueError, OverflowError):
        table = np.array(np.nan)
    if not np.isfinite(table).all():
        raise ValueError("should be a table of numbers")
    return table


Array = Annotated[
    NDArray[np.float64], PlainValidator(_table), PlainSerializer(lambda table: table.tolist())
]
