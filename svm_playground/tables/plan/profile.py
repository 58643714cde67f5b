"""What a column looks like, judged from a sample of its rows."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from svm_playground.tables.labels import label_text
from svm_playground.tables.read.cells import sample_positions
from svm_playground.tables.read.dates import looks_like_date
from svm_playground.tables.read.numbers import stray_cell
from svm_playground.tables.table import Kind, kind_of

ID_NAME = re.compile(
    r"(.* )?(id|uuid|guid)|id .*|(row )?(index|idx|key)|(\w+ )?(no|nr)|(\w+ ){0,2}number"
    r"|unnamed \d+|index level \d+|.*(编号|序号)"  # the first two are pandas' names for a row index
)
NAME_WORDS = {"name", "surname", "firstname", "lastname", "email", "phone", "url", "姓名"}
PLACEHOLDERS = (-99, -200, -999, -9999, -99999, 999, 9999, 99999)
CJK = "\u3040-\u30ff\u4e00-\u9fff"  # scripts that put no spaces between words


def words_of(name: str) -> list[str]:
    """The words of a column's name, in lower case: PassengerId has two."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


@dataclass(frozen=True, eq=False)
class Profile:
    name: str
    position: int
    values: "pd.Series[Any]"  # the whole column
    kind: Kind
    missing: int
    sample: NDArray[Any]  # the same rows of every column
    known: NDArray[np.bool_]  # which of them are not missing

    @cached_property
    def present(self) -> NDArray[Any]:
        """Some values, none missing. A column that looks constant is checked in full."""
        present = self.sample[self.known]
        if len(self.sample) < len(self.values) and (present == present[:1]).all():
            return np.concatenate([present, np.asarray(self.values.dropna().unique()[:1_000])])
        return present

    @cached_property
    def distinct(self) -> int:
        return len(pd.unique(self.present))

    @property
    def filled(self) -> float:
        return 1 - self.missing / max(len(self.values), 1)

    def is_spilt(self, has_header: bool) -> bool:
        """Whether it is a few cells that ran over into a column which the header does not name."""
        is_nameless = re.fullmatch(r"column \d+|Unnamed: \d+", self.name) is not None
        return has_header and is_nameless and self.filled < 0.2

    @cached_property
    def is_whole(self) -> bool:
        return self.kind == "number" and bool((self.present == np.trunc(self.present)).all())

    @cached_property
    def is_varied(self) -> bool:
        """Whether so few values repeat that they cannot serve as categories."""
        size = len(self.present)
        return self.distinct == size > 4 or self.distinct > max(20, size / 2)

    @cached_property
    def is_free_text(self) -> bool:
        if self.kind != "text" or not (self.is_varied or self.distinct > 50):
            return False
        words = [
            len(re.findall(f"[{CJK}]|[^\\s{CJK}]+", text[:500])) for text in self.present[:200]
        ]
        return bool(np.mean(words) >= 4)

    @cached_property
    def stray_text(self) -> str | None:
        """In text that is nearly all numbers, a cell that is not one."""
        if self.kind != "text":
            return None
        return stray_cell(pa.array(self.values))

    @property
    def looks_like_dates(self) -> bool:
        return self.kind == "text" and all(map(looks_like_date, self.present[:20]))

    @cached_property
    def placeholder(self) -> float | None:
        """A number such as -999 that lies far from the others and probably stands for "missing"."""
        for extreme in (self.present.min(), self.present.max()):
            if extreme in PLACEHOLDERS and self.distinct > 10:
                others = self.present[self.present != extreme]
                is_apart = np.abs(others - extreme).min() > np.ptp(others) / 10
                if is_apart and len(others) < len(self.present) - 1:
                    return float(extreme)
        return None

    @property
    def stray(self) -> str | None:
        """A word or a placeholder among numbers."""
        if self.kind == "number" and self.distinct and self.placeholder:
            return label_text(self.placeholder)
        return self.stray_text

    @property
    def has_id_name(self) -> bool:
        return (
            self.name.endswith("#") or ID_NAME.fullmatch(" ".join(words_of(self.name))) is not None
        )

    @cached_property
    def is_identifier(self) -> bool:
        """Whether the column labels rows rather than describes them."""
        is_common = self.distinct > max(20, len(self.present) / 4)
        is_unique = self.distinct == len(self.present) > 2
        if self.kind == "text":
            is_named = self.has_id_name or bool(NAME_WORDS & set(words_of(self.name)[-1:]))
            if is_named and (is_common or is_unique):
                return True
            return self.is_varied and not self.is_free_text and not self.stray_text
        if not self.is_whole:
            return False
        if self.has_id_name:
            return is_common or is_unique
        if self.position:
            return False
        is_nameless = self.name == "column 1"
        if is_nameless and self.distinct > max(20, 0.9 * len(self.present)):
            is_serial = np.median(self.present) > 1e5 and np.mean(self.present % 10 == 0) < 0.3
            if is_serial:  # long numbers that nobody has rounded
                return True
        is_counter = (
            is_unique and self.values.iloc[0] in (0, 1) and (np.diff(self.values) == 1).all()
        )
        return bool(is_counter) and (is_nameless or self.distinct > 9)


def profile_columns(frame: pd.DataFrame) -> list[Profile]:
    rows = sample_positions(len(frame), min(10_000, max(1_000, 2_000_000 // frame.shape[1])))
    profiles = []
    for position, (name, values) in enumerate(frame.items()):
        kind = kind_of(values)
        cells: Any = values.array if kind == "text" else values.to_numpy()
        absent = np.asarray(pd.isna(cells))
        sample = np.asarray(cells[rows])
        profiles.append(
            Profile(str(name), position, values, kind, int(absent.sum()), sample, ~absent[rows])
        )
    return profiles
