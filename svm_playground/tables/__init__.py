"""From a file to the numbers that a model is fitted on, in four steps.

    read_table     a file's bytes → a `Table` of typed columns (read/)
    propose        a `Table` → a `Plan`: the target, and each column's role (plan/)
    make_dataset   both → a `Dataset`: the features and the target
    make_preparer  a `Dataset` → the scikit-learn transformer that fills, scales and encodes it

Each raises `DataError` for data that it cannot use. `TOYS` and `EXAMPLES` are the built-in data
sets. `reading_code` and `code_of` write these steps as source, for the exported script.
"""

from svm_playground.tables.built_in import EXAMPLES, TOYS, Example, Toy
from svm_playground.tables.dataset import ODD, USUAL, Dataset, features_of, make_dataset
from svm_playground.tables.limits import (
    MAX_BYTES,
    MAX_CLASSES,
    MAX_ROWS,
    DataError,
    Remedy,
    StrayCell,
    counted,
    listed,
    quoted,
)
from svm_playground.tables.plan.plan import Column, Plan, Role, Scaling
from svm_playground.tables.plan.roles import propose
from svm_playground.tables.plan.target import Task
from svm_playground.tables.prepare import make_preparer, output_names, output_sources
from svm_playground.tables.read.encodings import ENCODINGS
from svm_playground.tables.read.files import read_table
from svm_playground.tables.reading_source import reading_code
from svm_playground.tables.source_code import Code, code_of
from svm_playground.tables.table import (
    DELIMITERS,
    Format,
    Kind,
    Reading,
    ReadOptions,
    Table,
)

__all__ = [
    "DELIMITERS",
    "ENCODINGS",
    "EXAMPLES",
    "MAX_BYTES",
    "MAX_CLASSES",
    "MAX_ROWS",
    "ODD",
    "TOYS",
    "USUAL",
    "Code",
    "Column",
    "DataError",
    "Dataset",
    "Example",
    "Format",
    "Kind",
    "Plan",
    "ReadOptions",
    "Reading",
    "Remedy",
    "Role",
    "Scaling",
    "StrayCell",
    "Table",
    "Task",
    "Toy",
    "code_of",
    "counted",
    "features_of",
    "listed",
    "make_dataset",
    "make_preparer",
    "output_names",
    "output_sources",
    "propose",
    "quoted",
    "read_table",
    "reading_code",
]
