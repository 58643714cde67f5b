"""The command's options. This imports nothing heavy, so that --help is instant.

An option whose `dest` names a setting is passed on as text, and checked as a link's would be.
"""

from argparse import ArgumentParser, BooleanOptionalAction
from pathlib import Path
from typing import Any, NoReturn

DELIMITERS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";", "bar": "|"}
FORMATS = "CSV or other text, a workbook, Parquet, MATLAB, LIBSVM or ARFF; may be gzip or zip"
SWITCH = {"action": "store_const", "const": "1"}


class UsageError(Exception):
    """Options that are mistyped or do not go together."""


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}. See {self.prog} --help.")


def parser() -> Parser:
    top = Parser(
        prog="svm-playground",
        description="See how support vector machines work. With no command, this starts the app.",
    )
    top.add_argument("--port", type=int, help="default: the first free one from 8501")
    top.add_argument(
        "--host",
        default="127.0.0.1",
        help="0.0.0.0 lets others on your network in (default: this computer only)",
    )
    top.add_argument(
        "--hosted", action="store_true", help="behind a proxy: keep visitors' work as --host does"
    )
    commands = top.add_subparsers(dest="command", title="commands")
    for name, purpose in (
        ("inspect", "say how a file is read, and what is done with each column"),
        ("fit", "fit an SVM to a file, score it, and save it or predict with it"),
    ):
        command = commands.add_parser(name, help=purpose, description=purpose, allow_abbrev=False)
        command.usage = "%(prog)s FILE [options]"
        add = command.add_argument
        add("file", type=Path, metavar="FILE", help=FORMATS)
        add("--json", action="store_true", help="print one JSON object instead of text")
        _columns(command.add_argument_group("columns (proposed unless given)").add_argument)
        if name == "fit":
            _model(command.add_argument_group("model").add_argument)
            _rows(command.add_argument_group("rows").add_argument)
            _search(command.add_argument_group("tuning").add_argument)
            _outputs(command.add_argument_group("taking it away").add_argument)
        _reading(command.add_argument_group("reading (detected unless given)").add_argument)
    return top


def _columns(add: Any) -> None:
    add("--target", metavar="COLUMN", help="the column to predict")
    add("--task", metavar="classification|regression|outliers")
    add(
        "--split",
        metavar="random|group:COLUMN|time:COLUMN",
        help="what the model will be used on: more rows like these, new values of a column, or "
        "later rows",
    )
    add(
        "--role",
        action="append",
        default=[],
        metavar="COLUMN=ROLE",
        help="use a column as number, category, text, date or calendar, or drop it; repeatable",
    )


def _model(add: Any) -> None:
    add(
        "--model",
        choices=("c", "nu", "one-class"),
        metavar="c|nu|one-class",
        help="nu takes --nu for C or epsilon; one-class finds odd rows, without a target",
    )
    add("--kernel", metavar="linear|rbf|poly|sigmoid", help="default: rbf")
    add("--C", "-C", help="the price of slack; inf is the hard margin (default: 1)")
    add("--gamma", help="a number, scale or auto (default: scale)")
    add("--degree", help="of the polynomial kernel (default: 3)")
    add("--coef0", help="the offset of the polynomial and sigmoid kernels (default: 1)")
    add(
        "--epsilon",
        help="errors up to this are free (default: a tenth of the target's SD)",
    )
    add("--nu", help="the largest share of margin errors or odd rows (default: 0.5, or 0.05)")
    add("--scale", dest="scaling", metavar="standard|minmax|none", help="default: standard")
    add("--balanced", **SWITCH, help="give a rarer class a larger C")
    add("--strategy", metavar="ovo|ovr", help="for several classes (default: ovo)")
    add("--threshold", metavar="F", help="of two classes, the second if f(x) > F (default: 0)")
    add(
        "--costs",
        nargs=2,
        metavar=("FALSE_ALARM", "MISS"),
        help="find the threshold at which these mistakes about the rarer class cost least",
    )
    add("--time-limit", type=float, metavar="SECONDS", help="stop a fit early (default: never)")


def _rows(add: Any) -> None:
    add("--test", type=Path, metavar="FILE", help="score on this file, and hold out no rows")
    _own_options(add, "--test")
    add("--holdout", metavar="SHARE", help="the share of rows to score on (default: 0.2)")
    add("--seed", help="picks the held-out rows, samples and folds (default: 42)")
    add(
        "--large",
        metavar="sample|all|pca|linear",
        help="with many rows, fit a sample, or all as they are, after PCA, or with the linear "
        "kernel (default: sample)",
    )


def _search(add: Any) -> None:
    ends = {"nargs": 2, "metavar": ("LOW", "HIGH")}
    add("--tune", action="store_true", help="choose C, gamma and epsilon by cross-validation")
    add("--metric", help="accuracy, balanced, f1 or auc; r2 or mse (default: the first)")
    add("--folds", metavar="N", help="default: 5")
    add("--log2c", dest="grid_c", **ends, help="powers of two for C (default: -5 15)")
    add(
        "--log2g",
        dest="grid_gamma",
        **ends,
        help="powers of two for gamma (default: around 'scale')",
    )
    add("--full-grid", dest="grid_full", **SWITCH, help="score every cell on all training rows")
    add("--scheduler", metavar="ADDRESS", help="search on this Dask cluster")


def _outputs(add: Any) -> None:
    add("--save", type=Path, metavar="MODEL.joblib", help="write the fitted pipeline")
    add("--script", type=Path, metavar="FILE.py", help="write a script that repeats the fit")
    add("--rows", type=Path, metavar="FILE.csv", help="write each row's alpha, group and slack")
    add("--report", type=Path, metavar="FILE.html", help="write a report for a colleague")
    add("--report-cells", action="store_true", help="let its plots show cells and identifiers")
    add("--predict", type=Path, metavar="NEW", help="predict this file's rows, and look for drift")
    add("--out", type=Path, metavar="FILE.csv", help="write those predictions")
    _own_options(add, "--predict")
    add("--probabilities", action="store_true", help="add Platt probabilities to them")
    add("--top", type=int, metavar="N", help="rank them, and mark the N highest")
    add("--refit", action="store_true", help="once it is scored, refit on all rows for all this")


def _own_options(add: Any, flag: str) -> None:
    add(
        f"{flag}-option",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a reading option for that file alone, such as sheet=2024; may be repeated",
    )


def _reading(add: Any) -> None:
    add("--encoding", help="such as utf-8, cp1252 or gbk")
    add(
        "--delimiter",
        type=lambda text: DELIMITERS.get(text, text),
        help="a mark, tab or space",
    )
    add("--decimal", choices=(".", ","), metavar=".|,", help="the decimal mark")
    add("--header", action=BooleanOptionalAction, help="whether a row names the columns")
    add("--skip-rows", type=int, metavar="N", help="rows above the table")
    add("--keep-rows", action="store_true", help="take totals, units and footnotes as data too")
    add("--sheet", metavar="NAME", help="of a workbook")
    add(
        "--missing",
        action="append",
        default=[],
        type=lambda text: text.encode(errors="replace").decode(),
        metavar="CELL",
        help="count cells such as -999 as missing; may be repeated",
    )
    add("--day-first", action=BooleanOptionalAction, help="whether 01/02 is the 1st of February")
