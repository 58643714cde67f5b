"""A TOML table whose mistakes are named, with the nearest word that would do."""

from collections.abc import Collection
from difflib import get_close_matches
from typing import TypeVar

T = TypeVar("T")

WORDS = {str: "text in quotes", int: "a whole number", list: "a [list]", dict: "a table"}


class TomlTable:
    """A TOML table whose entries are checked as they are taken."""

    def __init__(self, entries: object, where: str, keys: str) -> None:
        if not isinstance(entries, dict):
            raise ValueError(f"Write {where} as a table, not as “{entries}”.")
        self.entries, self.where = entries, where
        for key in entries:
            one_of(key, keys.split(), f"in {where}")

    def take(self, key: str, kind: type[T], default: T | None = None) -> T:
        value = self.entries.get(key, default)
        if not isinstance(value, kind):
            raise ValueError(f"In {self.where}, “{key}” must be given as {WORDS[kind]}.")
        return value

    def name(self, key: str, known: Collection[str], default: str | None = None) -> str:
        return one_of(self.take(key, str, default), known, f"for “{key}”")

    def names(self, key: str, known: Collection[str]) -> tuple[str, ...]:
        listed = [one_of(each, known, f"in “{key}”") for each in self.take(key, list, [])]
        return tuple(dict.fromkeys(listed))


def one_of(value: object, known: Collection[str], where: str) -> str:
    if not isinstance(value, str) or value not in known:
        close = get_close_matches(str(value), list(known), 1)
        hint = f"Did you mean “{close[0]}”?" if close else f"Use one of {', '.join(known)}."
        raise ValueError(f"“{value}” is not known {where}. {hint}")
    return value
