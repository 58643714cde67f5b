"""The kinds of setting. Each turns its value into text, and checks text on the way back.

Typed values, links, scene files and command-line options all pass through `parse`.
"""

import json
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode

MAX_POINT_ID = 20_000
MAX_PLACED = 1_000
MAX_COORDINATE = 1e6
THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")  # as the app prints large numbers


@dataclass(frozen=True)
class Field:
    """Free text, such as a column's name; the base of the other kinds."""

    label: str
    help: str = ""

    def parse(self, text: str) -> Any:
        return text

    def text(self, value: Any) -> str:
        return str(value)

    def refusal(self, text: str, wanted: str) -> ValueError:
        shown = text if len(text) <= 40 else text[:40] + "…"
        return ValueError(f"{self.label} must be {wanted}, not “{shown}”.")


@dataclass(frozen=True, kw_only=True)
class Number(Field):
    """`low` and `high` limit what can be typed; the slider may cover a smaller `span`."""

    low: float
    high: float
    span: tuple[float, float] | None = None
    step: float | None = None  # None makes the slider logarithmic
    whole: bool = False
    words: tuple[str, ...] = ()

    def parse(self, text: str) -> float | str:
        tidy = text.strip().lower().replace("−", "-")
        if THOUSANDS.fullmatch(tidy):
            tidy = tidy.replace(",", "")
        if tidy in self.words:
            return tidy
        try:
            value = float(tidy)
        except ValueError:
            value = math.nan
        if not self.low <= value <= self.high or (self.whole and not value.is_integer()):
            kind = "a whole number" if self.whole else "a number"
            positive = " above 0," if value <= 0 < self.low < 1 else ""
            wanted = f"{kind}{positive} from {self.text(self.low)} to {self.text(self.high)}"
            raise self.refusal(text, " or ".join([wanted, *(f"“{w}”" for w in self.words)]))
        return int(value) if self.whole else value

    def text(self, value: float | str) -> str:
        if isinstance(value, str | int):
            return str(value)
        short = f"{value:g}"
        return (short if float(short) == value else repr(float(value))).replace("e+", "e")


@dataclass(frozen=True, kw_only=True)
class Numbers(Field):
    """Up to `most` numbers in rising order, separated by commas or spaces."""

    each: Number
    most: int

    def parse(self, text: str) -> tuple[float, ...]:
        parts = _listed_parts(text)
        if len(parts) > self.most:
            raise self.refusal(text, f"at most {self.most} numbers")
        return tuple(sorted({float(self.each.parse(part)) for part in parts}))

    def text(self, value: tuple[float, ...]) -> str:
        return ", ".join(map(self.each.text, value))


@dataclass(frozen=True, kw_only=True)
class Range(Numbers):
    """The two ends of a range, which may be equal."""

    may_be_empty: bool = False

    def parse(self, text: str) -> tuple[float, ...]:
        if not (ends := super().parse(text)) and not self.may_be_empty:
            raise self.refusal(text, "two numbers")
        return ends and (ends[0], ends[-1])


@dataclass(frozen=True, kw_only=True)
class InOrder(Numbers):
    """From `least` to `most` numbers in the order given, or none."""

    least: int

    def parse(self, text: str) -> tuple[float, ...]:
        parts = _listed_parts(text)
        if parts and not self.least <= len(parts) <= self.most:
            count = " to ".join(map(str, sorted({self.least, self.most})))
            raise self.refusal(text, f"{count} numbers")
        return tuple(float(self.each.parse(part)) for part in parts)


class SplitText(Field):
    """How rows are held out: auto, random, group:COLUMN or time:COLUMN."""

    def parse(self, text: str) -> str:
        if not re.fullmatch("auto|random|(group|time):.+", text, re.DOTALL):
            raise self.refusal(text, "auto, random, group:COLUMN or time:COLUMN")
        return text


@dataclass(frozen=True, kw_only=True)
class Choice(Field):
    """One of `options`, a table from the stored key to the title on screen."""

    options: Mapping[str, str]

    def parse(self, text: str) -> Any:
        if text not in self.options:
            raise self.refusal(text, "one of " + ", ".join(self.options))
        return text


class Choices(Choice):
    """Any number of `options`."""

    def parse(self, text: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(Choice.parse(self, key) for key in text.split(",") if key))

    def text(self, value: tuple[str, ...]) -> str:
        return ",".join(value)


class Flag(Field):
    def parse(self, text: str) -> bool:
        if text not in ("0", "1"):
            raise self.refusal(text, "0 or 1")
        return text == "1"

    def text(self, value: bool) -> str:
        return str(int(value))


class Names(Field):
    """Some columns' names, separated by tabs."""

    def parse(self, text: str) -> tuple[str, ...]:
        return tuple(filter(None, text.split("\t")))

    def text(self, value: tuple[str, ...]) -> str:
        return "\t".join(value)


class ByColumn(Field):
    """A text for each of some columns, as (name, text) pairs."""

    def parse(self, text: str) -> tuple[tuple[str, str], ...]:
        try:
            return tuple((name, str(value)) for name, value in json.loads(text).items())
        except (ValueError, AttributeError, RecursionError):
            raise self.refusal(text, "a JSON object of column names") from None

    def text(self, value: tuple[tuple[str, str], ...]) -> str:
        return json.dumps(dict(value), ensure_ascii=False, separators=(",", ":"))


class Ids(Field):
    """Point numbers, written as runs: 0-12,15,20-199."""

    def parse(self, text: str) -> frozenset[int]:
        ids: set[int] = set()
        last = -1
        for run in filter(None, text.split(",")):
            ends = [int(end) if end.isdecimal() and len(end) < 9 else -1 for end in run.split("-")]
            if not last < ends[0] <= ends[-1] <= MAX_POINT_ID:
                raise self.refusal(text, "rising point numbers such as 3,7-12")
            last = ends[-1]
            ids.update(range(ends[0], last + 1))
        return frozenset(ids)

    def text(self, value: frozenset[int]) -> str:
        by_run = groupby(enumerate(sorted(value)), key=lambda pair: pair[1] - pair[0])
        runs = ([number for _, number in run] for _, run in by_run)
        return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


class Point(NamedTuple):
    """A point placed by hand. On a curve, `y` is the target and `label` is 0."""

    id: int
    x: float
    y: float
    label: int

    def checked(self) -> "Point":
        if not (abs(self.x) <= MAX_COORDINATE and abs(self.y) <= MAX_COORDINATE):
            raise ValueError(f"A point's coordinates must lie within ±{MAX_COORDINATE:,.0f}.")
        if not (0 <= self.id <= MAX_POINT_ID and 0 <= self.label <= 2):
            raise ValueError("There is no such point or class. Press Reset to start afresh.")
        return self


class PointList(Field):
    """Points, written as id_x_y_label and joined by commas."""

    def parse(self, text: str) -> tuple[Point, ...]:
        try:
            parts = [entry.split("_") for entry in text.split(",") if entry]
            points = [Point(int(n), float(x), float(y), int(k)).checked() for n, x, y, k in parts]
        except ValueError:
            raise self.refusal(text, "written as number_x_y_class") from None
        if len(points) > MAX_PLACED:
            raise self.refusal(text, f"at most {MAX_PLACED:,} points")
        return tuple({point.id: point for point in points}.values())

    def text(self, value: tuple[Point, ...]) -> str:
        return ",".join("_".join(map(str, point)) for point in value)


class LessonChanges(NamedTuple):
    """What has been changed inside one lesson or example: (setting, text) pairs."""

    lesson: str = ""
    texts: tuple[tuple[str, str], ...] = ()


class ChangeList(Field):
    """`LessonChanges`, written as lesson:setting=text&setting=text."""

    def parse(self, text: str) -> LessonChanges:
        lesson, _, query = text.partition(":")
        texts = tuple(parse_qsl(query, keep_blank_values=True))
        return LessonChanges(lesson, texts) if texts else LessonChanges()

    def text(self, value: LessonChanges) -> str:
        return f"{value.lesson}:{urlencode(value.texts, safe=',')}" if value.texts else ""


def _listed_parts(text: str) -> list[str]:
    return text.replace(",", " ").replace(";", " ").split()
