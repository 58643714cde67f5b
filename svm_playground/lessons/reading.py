"""Lessons from TOML files. A file with a mistake is left out, with a message that names it."""

import os
import re
import tomllib
from collections.abc import Collection
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from svm_playground.lessons.lesson import (
    ADJUSTABLE,
    TRENDS,
    Changes,
    Claim,
    Lesson,
    Question,
    changed,
)
from svm_playground.lessons.measures import MEASURES
from svm_playground.settings import KINDS, UPLOAD, Setup
from svm_playground.settings.fields import Choice, Flag, Names, Number

T = TypeVar("T")

EXTRA_FOLDER = "SVM_PLAYGROUND_LESSONS"  # an environment variable
WORDS = {str: "text in quotes", int: "a whole number", list: "a [list]", dict: "a table"}
CONTROLS = [
    name
    for name in ADJUSTABLE
    if type(KINDS[name]) in (Number, Choice, Flag) and name not in ("present", "answer")
]


@dataclass(frozen=True)
class Vocabulary:
    """The names that the screen offers."""

    views: tuple[str, ...]
    panels: tuple[str, ...]
    pages: tuple[str, ...]


@dataclass(frozen=True)
class Course:
    lessons: tuple[Lesson, ...]
    problems: tuple[str, ...]


class TomlTable:
    """A TOML table whose entries are checked as they are taken."""

    def __init__(self, entries: object, where: str, keys: str) -> None:
        if not isinstance(entries, dict):
            raise ValueError(f"Write {where} as a table, not as “{entries}”.")
        self.entries, self.where = entries, where
        for key in entries:
            _one_of(key, keys.split(), f"in {where}")

    def take(self, key: str, kind: type[T], default: T | None = None) -> T:
        value = self.entries.get(key, default)
        if not isinstance(value, kind):
            raise ValueError(f"In {self.where}, “{key}” must be given as {WORDS[kind]}.")
        return value

    def name(self, key: str, known: Collection[str], default: str | None = None) -> str:
        return _one_of(self.take(key, str, default), known, f"for “{key}”")

    def names(self, key: str, known: Collection[str]) -> tuple[str, ...]:
        listed = [_one_of(each, known, f"in “{key}”") for each in self.take(key, list, [])]
        return tuple(dict.fromkeys(listed))


def course(vocabulary: Vocabulary) -> Course:
    """Every lesson, in the order of the files' names. Edits show on the next run of the page."""
    folders = [Path(__file__).parent, *map(Path, filter(None, [os.environ.get(EXTRA_FOLDER)]))]
    problems = [f"{EXTRA_FOLDER} names {f}, which is no folder." for f in folders if not f.is_dir()]
    lessons: dict[str, Lesson] = {}
    for path in sorted((p for f in folders for p in f.glob("*.toml")), key=lambda p: p.name):
        try:
            lesson = _parsed(path.stem, path.read_text("utf-8-sig"), vocabulary)
            if lessons.setdefault(lesson.name, lesson) is not lesson:
                raise ValueError(f"Another lesson is called “{lesson.name}”. Rename the file.")
        except (ValueError, OSError) as problem:
            problems.append(f"The lesson {path.name} was left out. {problem}")
    return Course(tuple(lessons.values()), tuple(problems))


@lru_cache(maxsize=100)
def _parsed(stem: str, content: str, vocabulary: Vocabulary) -> Lesson:
    try:
        entries = tomllib.loads(content)
    except tomllib.TOMLDecodeError as problem:
        raise ValueError(
            f"It is not valid TOML: {problem}. Text with backslashes needs 'single quotes'."
        ) from None
    keys = "title text settings controls view facts beside below page question claims"
    top = TomlTable(entries, "the file", keys)
    setup = changed(Setup(), _changes(top.take("settings", dict, {})))
    for_toys = () if setup.settings.is_toy else ("size", "noise")
    question, text = _question(top.take("question", dict)), top.take("text", str)
    words = " ".join(" ".join([text, question.ask, *question.answers, question.reveal]).split())
    return Lesson(
        name=re.sub(r"\W+", "-", re.sub(r"^\d+\w?-", "", stem)),
        title=top.take("title", str),
        text=text,
        setup=setup,
        controls=top.names("controls", [name for name in CONTROLS if name not in for_toys]),
        view=top.name("view", vocabulary.views, "plot"),
        facts=top.names("facts", [name for name, each in MEASURES.items() if each.label]),
        beside=top.names("beside", vocabulary.panels),
        below=top.names("below", vocabulary.panels),
        page_name=top.name("page", vocabulary.pages, "playground"),
        question=question,
        claims=tuple(_claim(each, words) for each in top.take("claims", list, [])),
    )


def _question(entries: object) -> Question:
    table = TomlTable(entries, "[question]", "ask answers right reveal show")
    answers, right = tuple(map(str, table.take("answers", list))), table.take("right", int)
    if not (2 <= len(answers) <= 9 and 1 <= right <= len(answers)):
        raise ValueError("A question needs 2 to 9 answers, and “right” counts them from 1.")
    show = _changes(table.take("show", dict, {}))
    if fixed := [name for name in show if name not in ADJUSTABLE]:
        raise ValueError(f"“show” cannot change “{fixed[0]}”. Put it under [settings].")
    return Question(table.take("ask", str), answers, right, table.take("reveal", str), show)


def _claim(entries: object, words: str) -> Claim:
    table = TomlTable(entries, "[[claims]]", "says measure at expect")
    says, at = table.take("says", str), tuple(map(_changes, table.take("at", list, [{}])))
    if says not in words:
        raise ValueError(f"A claim quotes “{says}”, which the lesson does not say.")
    expect: str | tuple[float, float]
    match table.entries.get("expect"):
        case [int() | float() as low, int() | float() as high] if at:
            expect = low, high
        case str(trend) if trend in TRENDS and len(at) > 1:
            expect = trend
        case _:
            raise ValueError(
                f"“expect” must be [lowest, highest], or one of {', '.join(TRENDS)} with two or "
                "more scenes in “at”."
            )
    return Claim(says, table.name("measure", MEASURES), at, expect)


def _changes(entries: object) -> Changes:
    table = TomlTable(entries, "the settings", " ".join(KINDS))
    if table.entries.get("data") == UPLOAD:
        raise ValueError("A lesson needs one of the built-in data sets.")
    return {
        name: KINDS[name].parse(_text(value, "\t" if isinstance(KINDS[name], Names) else ","))
        for name, value in table.entries.items()
    }


def _text(value: Any, separator: str) -> str:
    """A TOML value as a link would write it."""
    if isinstance(value, list):
        return separator.join(_text(each, "_") for each in value)
    return str(int(value) if isinstance(value, bool) else value)


def _one_of(value: object, known: Collection[str], where: str) -> str:
    if not isinstance(value, str) or value not in known:
        close = get_close_matches(str(value), list(known), 1)
        hint = f"Did you mean “{close[0]}”?" if close else f"Use one of {', '.join(known)}."
        raise ValueError(f"“{value}” is not known {where}. {hint}")
    return value
