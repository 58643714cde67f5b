"""From settings and uploads to a data set."""

from dataclasses import dataclass
from typing import cast

from svm_playground.settings import Settings
from svm_playground.tables import (
    EXAMPLES,
    TOYS,
    DataError,
    Dataset,
    Plan,
    Role,
    Table,
    make_dataset,
    propose,
)
from svm_playground.tables.uploads import Files, Upload


@dataclass(frozen=True, eq=False)
class Source:
    data: Dataset
    test: Dataset | None = None  # from a separate test file


def table_of(settings: Settings, files: Files) -> Table:
    if example := EXAMPLES.get(settings.data):
        return example.load()
    if files.train is None:
        raise DataError("Upload a file to begin.")
    return files.train.table


def plan_of(settings: Settings, table: Table) -> Plan:
    example = EXAMPLES.get(settings.data)
    target = settings.target or (example.target if example else None)
    task = None if settings.task == "auto" else settings.task
    if example and target == example.target:
        task = task or example.task
    roles = cast(dict[str, Role], dict(settings.roles))
    plan = propose(table, target, task, roles)
    if settings.only and not table.is_sparse:
        others = [name for name in table.columns if name != plan.target]
        roles = {name: "number" if name in settings.only else "drop" for name in others}
        plan = propose(table, plan.target, plan.task, roles)
    return plan


def generate(settings: Settings) -> Source:
    toy = TOYS[settings.data]
    X, y = toy.generate(settings.size, settings.noise, settings.seed)
    return Source(Dataset.from_arrays(X, y, toy.task, name=toy.title))


def load(table: Table, plan: Plan, test: Upload | None) -> Source:
    return Source(make_dataset(table, plan), make_dataset(test.table, plan) if test else None)
