"""`svm-playground inspect`: how a file is read, and the account of its columns."""

from argparse import Namespace
from collections.abc import Iterator
from dataclasses import asdict

from svm_playground.cli import console, inputs
from svm_playground.experiment import Experiment, Files
from svm_playground.experiment.holdout.rule import SplitRule
from svm_playground.tables import DataError, Plan, Table, listed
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
    console.say(
        f"{table.name}: {table.describe()}",
        *table.notes,
        *_ways_out(table, encodings),
        *_choices(plan, rule),
        "",
        *console.table([("column", "kind", "missing", "treatment", "why"), *lines]),
    )


def _ways_out(table: Table, encodings: dict[str, str]) -> Iterator[str]:
    if table.skipped:
        yield "To take skipped rows as data, add --keep-rows, or --skip-rows 0 for those above."
    if encodings:
        yield "If that text reads wrong, choose an --encoding:"
        yield from (f"  {name:<10} {text}" for name, text in encodings.items())


def _choices(plan: Plan, rule: SplitRule | None) -> Iterator[str]:
    yield f"Target: {plan.target or 'none'} ({plan.task})"
    if plan.is_guess:
        yield f"That is a guess. The runners-up, for --target: {listed(plan.runners_up)}"
    if rule:
        reason = f", because {rule.reason}" if rule.reason else ""
        copies = "Identical rows stay on one side." if rule.copies else ""
        yield " ".join(filter(None, (f"Split: {rule.text}{reason}.", copies, rule.problem)))


def _rule_of(experiment: Experiment) -> SplitRule | None:
    """None if no rows are held out, or if a cell prevents it; the account is then still of use."""
    try:
        return None if experiment.task == "outliers" else experiment.split().rule
    except DataError:
        return None
