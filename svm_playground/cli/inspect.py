"""`svm-playground inspect`: how a file is read, and the account of its columns."""

from argparse import Namespace
from dataclasses import asdict

from svm_playground.cli import console, inputs
from svm_playground.experiment import Experiment, Files


def run(given: Namespace) -> None:
    experiment = Experiment(inputs.settings_of(given), Files(inputs.read(given.file, given)))
    table, plan = experiment.table(), experiment.plan()
    if given.json:
        console.say_json(
            {
                "n_rows": table.n_rows,
                "n_columns": len(table.columns),
                "reading": asdict(table.reading),
                "notes": table.notes,
                "target": plan.target,
                "task": plan.task,
                "columns": [asdict(column) for column in plan.columns],
            }
        )
        return
    lines = [
        (column.name, column.kind, f"{column.missing:,}", column.treatment, column.reason)
        for column in plan.columns
    ]
    console.say(
        f"{table.name}: {table.describe()}",
        *table.notes,
        f"Target: {plan.target} ({plan.task})",
        "",
        *console.table([("column", "kind", "missing", "treatment", "why"), *lines]),
    )
