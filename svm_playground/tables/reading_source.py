"""Python source that repeats the reading of a table with pandas and scikit-learn alone.

Text from users enters it only through `repr`.
"""

import inspect
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import replace

from svm_playground.tables.built_in import EXAMPLES
from svm_playground.tables.dataset import EPOCH, USUAL, YEAR
from svm_playground.tables.plan.calendar import PARTS
from svm_playground.tables.plan.plan import NO_CATEGORY, Plan
from svm_playground.tables.read.arff_rows import arff_matrix, arff_rows, arff_words
from svm_playground.tables.read.numbers import NO_VALUE_LABELS
from svm_playground.tables.source_code import call, literal
from svm_playground.tables.table import Conversion, ReadSteps, Table, kind_of


def reading_code(table: Table, plan: Plan, path_expression: str, also: Collection[str] = ()) -> str:
    """Statements, with their imports, that define `X` and `y` as `make_dataset` gives them.

    `path_expression` is source code for the file's path. A table without a file ignores it.
    The frame `table` has the columns in use, and `also` those.
    """
    names = [column.name for column in plan.columns if column.role != "drop" or column.name in also]
    if (steps := table.steps) is None:
        lines = _built_in(table, names)
    else:
        lines, file = _opening(table, steps, path_expression)
        readers = {"libsvm": _libsvm, "matlab": _matlab, "arff": _arff, "parquet": _parquet}
        lines += readers.get(table.reading.format or "", _grid)(table, steps, file)
        if steps.conversions:
            lines += _conversions(steps, list(steps.positions) if table.is_sparse else names)
    return "\n".join(["import pandas as pd", *lines, *_features(table, plan), ""])


def _built_in(table: Table, names: list[str]) -> list[str]:
    for example in EXAMPLES.values():
        if example.title == table.name and example.load().frame.equals(table.frame):
            return [example.code()]
    frame = table.frame[names]
    days = [name for name in names if kind_of(frame[name]) == "date"]
    plain = frame.astype(dict.fromkeys(days, "str")).astype(object).where(frame.notna(), None)
    lines = ["", f"table = pd.DataFrame({literal(plain.to_dict('list'))})"]
    return lines + [f"table[{name!r}] = pd.to_datetime(table[{name!r}])" for name in days]


def _opening(table: Table, steps: ReadSteps, path: str) -> tuple[list[str], str]:
    """Statements that unpack, decode and repair the file if need be, and an expression for it."""
    how, packing = table.reading, steps.packing
    needs_text = steps.repairs or how.format == "arff"
    needs_text = needs_text or (how.format == "libsvm" and how.encoding != "utf-8")
    if not (packing or needs_text):
        return [""], path
    lines = ["import io", "from pathlib import Path", "", f"content = Path({path}).read_bytes()"]
    if packing:
        member = f"zipfile.ZipFile(io.BytesIO(content)).read({packing.member!r})"
        unpacked = member if packing.member else f"{packing.module}.decompress(content)"
        lines = [f"import {packing.module}", *lines, f"content = {unpacked}"]
    if not needs_text:
        return lines, "io.BytesIO(content)"
    lines = ["import re", *lines, f"text = content.decode({how.encoding!r})"]
    lines += [f"text = re.sub({old!r}, {new!r}, text)" for old, new in steps.repairs]
    return lines, "io.BytesIO(text.encode())"


def _libsvm(table: Table, steps: ReadSteps, file: str) -> list[str]:
    stop = table.first_index + len(table.columns) - 1
    return [
        "from sklearn.datasets import load_svmlight_file",
        f"X, labels = {call('load_svmlight_file', file, {'zero_based': True, **steps.arguments})}",
        f"X = X[:, {table.first_index}:{stop}]",
        f"table = pd.DataFrame({{{table.columns[0]!r}: labels}})",
    ]


def _matlab(table: Table, steps: ReadSteps, file: str) -> list[str]:
    X, y = (f"variables[{steps.arguments[name]!r}]" for name in "Xy")
    y = f"{y}.ravel().astype(float)" if steps.arguments["y"] else "float('nan')"
    lines = ["from scipy.io import loadmat", f"variables = loadmat({file})"]
    if table.is_sparse:
        frame = f"pd.DataFrame({{'y': {y}}}, range(X.shape[0]))"
        return [*lines, f"X = {X}.tocsr().astype(float)", f"table = {frame}"]
    lines += [f"cells = pd.DataFrame({X}.astype(float))", f"cells[cells.shape[1]] = {y}"]
    return [*lines, "cells = cells.astype('str')"]


def _arff(table: Table, steps: ReadSteps, _: str) -> list[str]:
    functions: list[Callable[..., object]] = [
        arff_words,
        arff_rows,
        *([arff_matrix] if table.is_sparse else []),
    ]
    lines = ["from collections.abc import Iterator", *map(inspect.getsource, functions)]
    omitted = f"omitted = {literal(steps.arguments['omitted'])}"
    if not table.is_sparse:
        return [*lines, omitted, "cells = pd.DataFrame(omitted | row for row in arff_rows(text))"]
    label = steps.arguments["label"]
    return [
        "from scipy import sparse",
        *lines,
        omitted,
        "rows = list(arff_rows(text))",
        f"X = arff_matrix(rows, {label}, {len(table.columns) - 1})",
        f"cells = pd.DataFrame({{{label}: [(omitted | row)[{label}] for row in rows]}})",
    ]


def _parquet(_: Table, steps: ReadSteps, file: str) -> list[str]:
    arguments = {**steps.arguments, "to_pandas_kwargs": {"ignore_metadata": True}}
    return [
        "# pandas reads Parquet through the pyarrow package.",
        f"cells = {call('pd.read_parquet', file, arguments)}",
        "cells = cells.astype('str').set_axis(range(cells.shape[1]), axis=1)",
    ]


def _grid(table: Table, steps: ReadSteps, file: str) -> list[str]:
    """Read every cell as text: pandas would guess kinds and missing values in its own way."""
    lines, reader = [], "pd.read_csv"
    arguments = {"header": None, "dtype": "str", "na_filter": False, **steps.arguments}
    if table.reading.format == "workbook":
        lines.append("# pandas reads workbooks through the python-calamine package.")
        reader = "pd.read_excel"
    else:
        encoding = "utf-8" if steps.repairs else table.reading.encoding
        arguments |= {"encoding": encoding, "skip_blank_lines": False}
    lines.append(f"cells = {call(reader, file, arguments)}")
    if steps.left_out:
        lines.append(f"cells = cells.drop(index={literal(list(steps.left_out))})  # not data")
    if steps.has_empty_rows:
        lines.append("cells = cells[cells.apply(lambda c: c.str.strip() > '').any(axis=1)]")
    return lines


def _conversions(steps: ReadSteps, names: list[str]) -> list[str]:
    positions = {steps.positions[name]: name for name in names}
    lines = [
        f"columns = {literal(positions)}",
        "table = cells[list(columns)].rename(columns=columns).apply(lambda c: c.str.strip())",
    ]
    # Words that are missing in one column of numbers are missing in all, so these share a step.
    in_numbers = {w for c in steps.conversions.values() if c.kind == "number" for w in c.missing}
    groups: defaultdict[Conversion, list[str]] = defaultdict(list)
    for name in names:
        conversion = steps.conversions[name]
        missing = {"", *(in_numbers if conversion.kind == "number" else conversion.missing)}
        groups[replace(conversion, missing=tuple(sorted(missing)))].append(name)
    for conversion, group in groups.items():
        lines.append(f"for name in {literal(group)}:")
        lines.append(f"    column = table[name].mask(table[name].isin({list(conversion.missing)}))")
        lines += [
            f"    column = column.str.replace({old!r}, {new!r}, regex=True)"
            for old, new in conversion.edits
        ]
        lines.append(f"    table[name] = {_converted(conversion)}")
    return lines


def _converted(conversion: Conversion) -> str:
    if conversion.kind == "number":
        return "column.astype(float)"
    if conversion.kind == "date":
        form = conversion.date_format
        return f"pd.to_datetime(column, format={form!r}, utc=True).dt.tz_localize(None)"
    return f"column.replace({dict(conversion.spellings)!r})" if conversion.spellings else "column"


def _features(table: Table, plan: Plan) -> list[str]:
    def labels(name: str) -> str:
        values = f"table[{name!r}]"
        if kind_of(table.frame[name]) != "number":
            return values
        return f"({values} + 0.0).map('{{:.15g}}'.format, na_action='ignore')"

    target = f"table[{plan.target!r}]"
    kept = f"table[{target}.notna()]" if plan.target else "table"
    lines = [""] if table.steps else []
    if table.is_sparse:
        lines += [f"table = {kept}", "X = X[table.index]"] if plan.target else []
        if not plan.stays_sparse:
            first = table.first_index
            names = f"[f'x{{j}}' for j in range({first}, {first + len(table.columns) - 1})]"
            names = literal(list(table.feature_names)) if table.feature_names else names
            lines.append(f"X = pd.DataFrame(X.toarray(), columns={names})")
    else:
        if table.steps or (plan.target and table.frame[plan.target].hasnans):
            lines.append(f"table = {kept}.reset_index(drop=True)")
        lines.append(f"X = table[{literal([column.name for column in plan.used])}]")
        for column in plan.used:
            name = column.name
            if column.role == "date":
                years = f"1970 + (X[{name!r}] - pd.Timestamp({EPOCH!r})) / pd.Timedelta({YEAR!r})"
                lines.append(f"X[{name!r}] = {years}")
            elif column.role == "calendar":
                place = f"X.columns.get_loc({name!r})"
                for part, feature in zip(column.parts, column.features, strict=True):
                    text = f"X[{name!r}].dt.{PARTS[part].attribute}.astype('Int64').astype('str')"
                    lines.append(f"X.insert({place}, {feature!r}, {text}.fillna({NO_CATEGORY!r}))")
                lines.append(f"del X[{name!r}]")
            elif column.role != "number" and (column.kind != "text" or table.frame[name].hasnans):
                filler = column.gap if column.role == "category" else ""
                lines.append(f"X[{name!r}] = {labels(name)}.fillna({filler!r})")
            if column.role == "text" and table.frame[name].isin(NO_VALUE_LABELS).any():
                lines.append(f"X[{name!r}] = X[{name!r}].replace({list(NO_VALUE_LABELS)}, '')")
    if plan.task == "outliers":
        return [*lines, f"y = pd.Series({USUAL!r}, table.index).to_numpy(object)"]
    if plan.task == "regression":
        return [*lines, f"y = {target}.to_numpy(float)"]
    return [*lines, f"y = {labels(plan.target)}.to_numpy(object)"]
