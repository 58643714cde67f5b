"""Toy generators, reading files, accounting for columns and preparing them.

Data flows one way: `read_table` → `propose` → `make_dataset` → `make_preparer`.
"""

from datasets.dataset import Dataset, features_of, make_dataset
from datasets.examples import EXAMPLES, Example
from datasets.export import Code, code_of, preparer_code, reading_code
from datasets.limits import MAX_BYTES, MAX_CLASSES, MAX_ROWS, DataError, counted
from datasets.plan import Column, Plan, Role, propose
from datasets.prepare import Scaling, make_preparer, output_names
from datasets.reading import read_table
from datasets.table import DELIMITERS, ENCODINGS, Format, Kind, Reading, ReadOptions, Table
from datasets.target import Task
from datasets.toys import TOYS, Toy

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
    "Role",
    "Scaling",
    "Table",
    "Task",
    "Toy",
    "code_of",
    "counted",
    "features_of",
    "make_dataset",
    "make_preparer",
    "output_names",
    "preparer_code",
    "propose",
    "read_table",
    "reading_code",
]
