"""Real data sets that need no upload."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from sklearn.datasets import load_breast_cancer, load_diabetes, load_iris, load_wine

from datasets.reading import read_table
from datasets.table import Table
from datasets.target import Task


@dataclass(frozen=True)
class Example:
    title: str
    task: Task
    target: str
    load: Callable[[], Table]


def _bundled(title: str, task: Task, target: str, loader: Callable[..., Any]) -> Example:
    """One of the data sets that ship with scikit-learn."""

    def load() -> Table:
        bunch = loader(as_frame=True)
        values = bunch.target_names[bunch.target] if task == "classification" else bunch.target
        return Table.from_frame(bunch.data.assign(**{target: values}), title)

    return Example(title, task, target, cache(load))


@cache
def _messages() -> Table:
    table = read_table(Path(__file__).with_name("messages.tsv"), name="Short messages")
    return replace(table, notes=("These messages are model-written and model-labelled.",))


EXAMPLES = {
    "iris": _bundled("Iris", "classification", "species", load_iris),
    "wine": _bundled("Wine", "classification", "cultivar", load_wine),
    "cancer": _bundled("Breast cancer", "classification", "diagnosis", load_breast_cancer),
    "diabetes": _bundled(
        "Diabetes", "regression", "progression", partial(load_diabetes, scaled=False)
    ),
    "messages": Example("Short messages", "classification", "topic", _messages),
}
