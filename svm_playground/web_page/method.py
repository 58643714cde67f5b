"""The end of a report: the data, the split and the settings, enough to do the work again."""

from collections.abc import Iterator
from typing import cast

from svm_playground import html_parts
from svm_playground.experiment import Result
from svm_playground.settings import KINDS
from svm_playground.settings.fields import Choice, Flag
from svm_playground.tables import counted
from svm_playground.text import number
from svm_playground.web_page.document import paragraph

MAX_COLUMNS = 100
MAX_TEXT = 300


def model_of(result: Result) -> str:
    numbers = (f"{KINDS[name].label} = {number(value)}" for name, value in result.numbers.items())
    kind = result.kind.title
    return ", ".join([result.title if kind in result.title else f"{result.title} {kind}", *numbers])


def _data(result: Result) -> Iterator[str]:
    source = result.split.source
    for table in (data.table for data in (source.data, source.test) if data and data.table):
        yield paragraph(" ".join([f"{table.name}: {table.describe()}.", *table.notes]))
    columns = source.data.plan.columns if source.data.plan else ()
    scaling = result.settings.scaling
    yield html_parts.table(
        ["Column", "Use", "Why"],
        (
            [text[:MAX_TEXT] for text in (each.name, each.treatment_with(scaling), each.reason)]
            for each in sorted(columns, key=lambda each: each.role != "target")[:MAX_COLUMNS]
        ),
        prose=True,
    )
    if len(columns) > MAX_COLUMNS:
        yield paragraph(f"And {counted(len(columns) - MAX_COLUMNS, 'more column')}.", "note")


def _split(result: Result) -> Iterator[str]:
    split, test = result.split, result.split.source.test
    text = f"The model was fitted to {counted(len(split.train), 'row')}"
    if test and test.table:
        text += f", and scored on the {counted(len(test.y), 'row')} of {test.table.name}."
    elif split.test:
        how = {
            "random": "chosen at random",
            "group": f"whole values of {split.rule.column}",
            "time": f"the latest by {split.rule.column}",
        }[split.rule.kind]
        text += (
            f", and scored on {counted(len(split.test), 'other')}, {how}. "
            f"The score is for {split.rule.new_rows}."
        )
    else:
        text += ", and none were held out."
    yield paragraph(" ".join([text, *split.notes]))


def _settings(result: Result) -> Iterator[str]:
    settings, split = result.settings, result.split
    used = settings.parameters(split.task) - {*result.numbers, "hard"}
    if len(split.classes) < 3:
        used.discard("strategy")
    rows = [["Model", result.kind.title]]
    for name in (name for name in KINDS if name in {*used, "scaling"}):
        kind, value = KINDS[name], getattr(settings, name)
        text = ("no", "yes")[value] if isinstance(kind, Flag) else cast(Choice, kind).options[value]
        rows.append([kind.label, text])
    rows += ([KINDS[name].label, number(value)] for name, value in result.numbers.items())
    if settings.large == "pca":
        rows.append([KINDS["large"].label, cast(Choice, KINDS["large"]).options["pca"]])
    rows += [["Seed", str(settings.seed)], ["Features", f"{split.train.Z.shape[1]:,}"]]
    if result.kind.has_kernel:
        rows.append(["Support vectors", f"{len(result.support):,}"])
    yield html_parts.facts(html_parts.Fact(*row) for row in rows)


SECTIONS = {"Data": _data, "Split": _split, "Settings": _settings}
