"""What a test or prediction file needs to know of the training table, without its rows."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from svm_playground.tables.read.numbers import NO_VALUE_LABELS
from svm_playground.tables.table import Conversion, Reading, Table, kind_of

MAX_LABELS = 1_000  # a column with more distinct values is not searched for odd spellings


@dataclass(frozen=True)
class KnownColumn:
    conversion: Conversion
    labels: tuple[str, ...] = ()  # of text: the commonest
    largest: float = 0.0  # of numbers: the greatest magnitude


@dataclass(frozen=True)
class Schema:
    columns: Mapping[str, KnownColumn]
    reading: Reading
    first_index: int = 1
    sparse_width: int = 0  # 0 for a dense table

    @classmethod
    def of(cls, table: Table) -> "Schema":
        conversions = table.steps.conversions if table.steps else {}
        columns = {
            str(name): _known(values, conversions.get(str(name), Conversion(kind_of(values))))
            for name, values in table.frame.items()
        }
        width = 0 if table.matrix is None else table.matrix.shape[1]
        return cls(columns, table.reading, table.first_index, width)


def _known(values: "pd.Series[Any]", conversion: Conversion) -> KnownColumn:
    if conversion.kind == "number":
        return KnownColumn(conversion, largest=float(np.nan_to_num(values.abs().max())))
    if conversion.kind != "text":
        return KnownColumn(conversion)
    labels = values.value_counts().index
    rare = labels[MAX_LABELS:]
    return KnownColumn(conversion, (*labels[:MAX_LABELS], *rare[rare.isin(NO_VALUE_LABELS)]))
