"""Files as they were uploaded, with the tables that were read from them."""

import time
import weakref
from collections.abc import Mapping
from dataclasses import KW_ONLY, asdict, dataclass, field, replace
from hashlib import sha256
from pathlib import Path
from typing import Any, Self

from svm_playground.tables import DataError, ReadOptions, Table, read_table

_in_memory: "weakref.WeakKeyDictionary[Upload, int]" = weakref.WeakKeyDictionary()  # in bytes


@dataclass(eq=False)
class Upload:
    """A file and how it is read. Once it has a copy at `path`, it can be let go from memory."""

    _content: bytes | None = field(repr=False)
    options: ReadOptions
    _table: Table | None = field(default=None, repr=False)  # parsed when it is first asked for
    _: KW_ONLY
    name: str = ""
    digest: str = ""  # of its bytes
    like: "Upload | Table | None" = None  # the training table, for a file of further rows
    arrived: float = field(default_factory=time.time)
    path: Path | None = None

    def __post_init__(self) -> None:
        self.name = self._table.name if self._table else self.name
        self.digest = self.digest or sha256(self.content).hexdigest()

    @classmethod
    def read(
        cls,
        name: str,
        content: bytes,
        options: ReadOptions | None = None,
        like: "Upload | Table | None" = None,
    ) -> Self:
        return cls(content, options or ReadOptions(), name=name).read_again(like)

    def read_again(self, like: "Upload | Table | None", options: ReadOptions | None = None) -> Self:
        """The same file, parsed anew. Raises DataError if it cannot be."""
        again = replace(self, options=options or self.options, like=like, _table=None)
        again.parse()
        return again

    @property
    def identity(self) -> str:
        """The same for one file, however it is read and however often it is uploaded."""
        return digest_of(self.name, self.digest)

    @property
    def content(self) -> bytes:
        content = self._content
        if content is None:
            if not (self.path and self.path.exists()):
                raise DataError(f"The stored copy of {self.name} is gone. Upload it again.")
            content = self._content = self.path.read_bytes()
        return content

    @property
    def size(self) -> int:
        return self.path.stat().st_size if self.path and self.path.exists() else len(self.content)

    @property
    def table(self) -> Table:
        return self.parse()

    def release(self) -> None:
        if self.path:
            self._content = self._table = None
            _in_memory.pop(self, None)

    def parse(self) -> Table:
        if table := self._table:
            return table
        like = self.like.table if isinstance(self.like, Upload) else self.like
        table = self._table = read_table(self.content, like, name=self.name, options=self.options)
        _in_memory[self] = len(self.content) + _bytes_of(table)
        return table


@dataclass(frozen=True)
class Files:
    train: Upload | None = None
    test: Upload | None = None


def bytes_in_memory() -> int:
    """Those of every visitor's files and tables."""
    return sum(_in_memory.copy().values())


def _bytes_of(table: Table) -> int:
    sparse = 0 if table.matrix is None else 12 * table.matrix.nnz
    written = table.written.cells.nbytes if table.written else 0
    return int(table.frame.memory_usage().sum() + sparse + written)


def digest_of(*values: object) -> str:
    return sha256(repr(values).encode()).hexdigest()[:32]


def options_as_data(options: ReadOptions) -> dict[str, Any]:
    return asdict(options)


def options_from_data(data: Mapping[str, Any]) -> ReadOptions:
    return ReadOptions(**{**data, "missing": tuple(data.get("missing", ()))})
