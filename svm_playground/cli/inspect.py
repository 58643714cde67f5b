"""`svm-playground inspect`: how a file is read, and the account of its columns."""

from argparse import Namespace
from dataclasses import asdict

from svm_playground.cli import console, inputs
from svm_playground.experiment import Experiment, Files
from svm_playground.experiment.holdout.rule import SplitRule
from svm_playground.tables import DataError, listed, quoted
from svm_playground.tables.read.encodings import readings_of


def run(given: Namespace) -> None:
    experiment = Experiment(inputs.settings_of(given), Files(inputs.read(given.file, given)))
    table, plan = experiment.table(), experiment.plan()
    rule, encodings = _rule_of(experiment), readings_of(table.excerpt) if table.excerpt else {}
    if given.json:
        console.say_json(
            {
                "n_rows": table.n_rows,
                "n_columns": len(table.columns),
                "reading": asdict(table.reading),
                "encodings": encodings,
                "notes": table.notes,
                "target": plan.target,
                "runners_up": plan.runners_up,
                "split": rule and {"kind": rule.kind, "column": rule.column or None},
                "task": plan.task,
                "columns": [asdict(column) for column in plan.columns],
            }
        )
        return
    lines = [
        (column.name, column.kind, f"{column.missing:,}", column.treatment, column.reason)
        for column in plan.columns
    ]
    others = "; ".join(
        f"{name} {quoted(text)}"
        for name, text in encodings.items()
        if text != encodings.get(table.reading.encoding or "")
    )
    console.say(
        f"{table.name}: {table.describe()}",
        *table.notes,
        *(
            ["To take skipped rows as data, add --keep-rows or --skip-rows 0."]
            if table.skipped
            else []
        ),
        *([f"With --encoding, it would read: {others}"] if others else []),
        f"Target: {plan.target or 'none'} ({plan.task})",
        *(
            [f"That is a guess. Others, for --target: {listed(plan.runners_up)}"]
            if plan.is_guess
            else []
        ),
        *(
            [" ".join(filter(None, (f"Split: {rule.text}.", rule.reason, rule.problem)))]
            if rule
            else []
        ),
        "",
        *console.table([("column", "kind", "missing", "treatment", "why"), *lines]),
    )


def _rule_of(experiment: Experiment) -> SplitRule | None:
    """None if no rows are held out, or if a cell prevents it; the account is then still of use."""
    try:
        return None if experiment.task == "outliers" else experiment.split().rule
    except DataError:
        return None
