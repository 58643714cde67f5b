"""Toy generators, reading files, accounting for columns and preparing them.

Data flows one way: `read_table` → `propose` → `make_dataset` → `make_preparer`.
"""

from svm_playground.tables.dataset import Dataset, features_of, make_dataset
from svm_playground.tables.examples import EXAMPLES, Example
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
from svm_playground.tables.plan.roles import Column, Plan, Role, Scaling, propose
from svm_playground.tables.plan.target import Task
from svm_playground.tables.prepare import make_preparer, output_names
from svm_playground.tables.read.files import read_table
from svm_playground.tables.source_code import Code, code_of, preparer_code, reading_code
from svm_playground.tables.table import (
    DELIMITERS,
    ENCODINGS,
    Format,
    Kind,
    Reading,
    ReadOptions,
    Table,
)
from svm_playground.tables.toys import TOYS, Toy

__all__ = [
    "DELIMITERS",
    "ENCODINGS",
    "EXAMPLES",
    "MAX_BYTES",
    "MAX_CLASSES",
    "MAX_ROWS",
    "TOYS",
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
    "preparer_code",
    "propose",
    "quoted",
    "read_table",
    "reading_code",
]
