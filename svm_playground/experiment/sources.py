"""From settings and uploads to a data set."""

from dataclasses import dataclass, field, replace
from typing import cast

from svm_playground.experiment.holdout.choice import split_roles
from svm_playground.experiment.holdout.structure import Structure, structure_of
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
    structure: Structure = field(default_factory=Structure)


def table_of(settings: Settings, files: Files) -> Table:
    if example := EXAMPLES.get(settings.data):
        return example.load()
    if files.train is None:
        raise DataError("Upload a file to begin.")
    return files.train.table


def plan_of(settings: Settings, table: Table) -> tuple[Plan, Structure]:
    """The plan, in which the user's roles come first and then those that the split calls for."""
    example = EXAMPLES.get(settings.data)
    target = settings.target or (example.target if example else None)
    task = None if settings.task == "auto" else settings.task
    if example and target == example.target:
        task = task or example.task
    roles = cast(dict[str, Role], dict(settings.roles))
    plan = propose(table, target, task, roles)
    found = structure_of(table, plan)
    uses = split_roles(settings.split, found, table, plan.target)
    uses = {name: use for name, use in uses.items() if roles.get(name, use[0]) == use[0]}
    if settings.only and not table.is_sparse:
        others = [name for name in table.columns if name != plan.target]
        roles, uses = {name: "number" if name in settings.only else "drop" for name in others}, {}
    elif not uses:
        return plan, found
    roles |= {name: role for name, (role, _) in uses.items()}
    reasons = {name: reason for name, (_, reason) in uses.items()}
    try:
        columns = propose(table, plan.target or None, plan.task, roles, reasons=reasons).columns
    except DataError:
        if settings.only:
            raise
        return plan, found  # they are all that there is to learn from
    return replace(plan, columns=columns), found


def generate(settings: Settings) -> Source:
    toy = TOYS[settings.data]
    X, y = toy.generate(settings.size, settings.noise, settings.seed)
    return Source(Dataset.from_arrays(X, y, settings.toy_task, name=toy.title))


def load(table: Table, plan: Plan, found: Structure, test: Upload | None) -> Source:
    held_out = make_dataset(test.table, plan) if test else None
    return Source(make_dataset(table, plan), held_out, found)
