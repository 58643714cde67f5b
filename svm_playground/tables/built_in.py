"""The built-in data sets, one for each file in `datasets/`.

A file's name gives its place in the list and its key in links: `01-moons.py` is first, as `moons`.
A toy defines TITLE, TASK, SIZE, NOISE, MAX_NOISE and `generate(size, noise, seed)`. An example
defines TITLE, TASK, TARGET, `load()` and perhaps NOTES. An exported script copies the file's
imports and functions, so these may use NumPy, pandas and scikit-learn, but not the constants.
"""

import ast
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from numpy.typing import NDArray

from svm_playground.paths import ROOT
from svm_playground.tables.plan.target import Task
from svm_playground.tables.table import Table


@dataclass(frozen=True)
class Toy:
    """Generated points."""

    path: Path
    title: str
    task: Task
    size: int
    noise: float
    max_noise: float
    generate: Callable[[int, float, int], tuple[NDArray[Any], NDArray[Any]]]

    def code(self, size: int, noise: float, seed: int) -> str:
        """Statements, with their imports, that define `X` and `y`."""
        call = f"generate(size={size}, noise={noise}, seed={seed})"
        return f"{_definitions(self.path)}\n\nX, y = {call}"


@dataclass(frozen=True)
class Example:
    """A table that needs no upload."""

    path: Path
    title: str
    task: Task
    target: str
    load: Callable[[], Table]

    def code(self) -> str:
        """Statements, with their imports, that define `table` as a data frame."""
        return f"{_definitions(self.path)}\n\ntable = load()"


def _definitions(path: Path) -> str:
    source = path.read_text("utf-8")
    kinds = ast.Import, ast.ImportFrom, ast.FunctionDef
    kept = [node for node in ast.parse(source).body if isinstance(node, kinds)]
    return "\n".join(ast.get_source_segment(source, node) or "" for node in kept)


def _import(path: Path) -> ModuleType:
    """By path, because the name `datasets` belongs to Hugging Face's package."""
    spec = spec_from_file_location(path.stem, path)
    assert spec and spec.loader
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _data_set(path: Path) -> Toy | Example:
    file = _import(path)
    if hasattr(file, "generate"):
        return Toy(
            path, file.TITLE, file.TASK, file.SIZE, file.NOISE, file.MAX_NOISE, file.generate
        )

    def load() -> Table:
        return replace(Table.from_frame(file.load(), file.TITLE), notes=getattr(file, "NOTES", ()))

    return Example(path, file.TITLE, file.TASK, file.TARGET, cache(load))


_ALL = {
    path.stem.split("-", 1)[-1]: _data_set(path) for path in sorted(ROOT.glob("datasets/[!.]*.py"))
}
TOYS = {key: each for key, each in _ALL.items() if isinstance(each, Toy)}
EXAMPLES = {key: each for key, each in _ALL.items() if isinstance(each, Example)}
