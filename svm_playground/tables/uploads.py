"""Files as they were uploaded, with the tables that were read from them."""

from dataclasses import dataclass
from typing import Self

from svm_playground.tables import ReadOptions, Table, read_table


@dataclass(frozen=True, eq=False)
class Upload:
    """A file, parsed once. Its bytes are kept so that it can be read again with other options."""

    content: bytes
    options: ReadOptions
    table: Table

    @classmethod
    def read(
        cls,
        name: str,
        content: bytes,
        options: ReadOptions | None = None,
        like: Table | None = None,
    ) -> Self:
        options = options or ReadOptions()
        return cls(content, options, read_table(content, like, name=name, options=options))


@dataclass(frozen=True)
class Files:
    train: Upload | None = None
    test: Upload | None = None
