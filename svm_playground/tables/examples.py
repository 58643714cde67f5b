"""Real data sets that need no upload."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from sklearn.datasets import load_breast_cancer, load_diabetes, load_iris, load_wine

from svm_playground.paths import ROOT
from svm_playground.tables.plan.target import Task
from svm_playground.tables.read.files import read_table
from svm_playground.tables.table import Table


@dataclass(frozen=True)
class Example:
    title: str
    task: Task
    target: str
    load: Callable[[], Table]
    code: str = ""  # defines the same `table` in an exported script


def _bundled(title: str, task: Task, target: str, loader: Any, **options: bool) -> Example:
    """One of the data sets that ship with scikit-learn."""
    options["as_frame"] = True
    has_names = task == "classification"

    def load() -> Table:
        bunch = loader(**options)
        values = bunch.target_names[bunch.target] if has_names else bunch.target
        return Table.from_frame(bunch.data.assign(**{target: values}), title)

    arguments = ", ".join(f"{name}={value}" for name, value in options.items())
    values = "bunch.target_names[bunch.target]" if has_names else "bunch.target"
    code = (
        f"from sklearn.datasets import {loader.__name__}\n\n"
        f"bunch = {loader.__name__}({arguments})\n"
        f"table = bunch.data.assign({target}={values})"
    )
    return Example(title, task, target, cache(load), code)


@cache
def _messages() -> Table:
    table = read_table(ROOT / "datasets" / "messages.tsv", name="Short messages")
    return Table(
        table.name, table.frame, notes=("These messages are model-written and model-labelled.",)
    )


EXAMPLES = {
    "iris": _bundled("Iris", "classification", "species", load_iris),
    "wine": _bundled("Wine", "classification", "cultivar", load_wine),
    "cancer": _bundled("Breast cancer", "classification", "diagnosis", load_breast_cancer),
    "diabetes": _bundled("Diabetes", "regression", "progression", load_diabetes, scaled=False),
    "messages": Example("Short messages", "classification", "topic", _messages),
}
