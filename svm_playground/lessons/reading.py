"""Lessons from TOML files. A file with a mistake is left out, with a message that names it."""

import os
import re
import tomllib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from svm_playground.experiment import Experiment
from svm_playground.lessons.lesson import ADJUSTABLE, TRENDS, Claim, Lesson, Note, Question
from svm_playground.lessons.measures import MEASURES
from svm_playground.lessons.scenes import changes_of, scene_of
from svm_playground.lessons.toml_table import TomlTable
from svm_playground.settings import KINDS, Setup
from svm_playground.settings.fields import Choice, Flag, Number, SplitText

EXTRA_FOLDER = "SVM_PLAYGROUND_LESSONS"  # an environment variable
# The screen sets these itself, or a view or a panel does.
NO_CONTROL = ("present", "answer", "pair", "step", "anchor", "partner")
CONTROLS = [
    name
    for name in ADJUSTABLE
    if type(KINDS[name]) in (Number, Choice, Flag, SplitText) and name not in NO_CONTROL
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
    keys = "title text address settings controls view facts beside below page question notes claims"
    top = TomlTable(entries, "the file", keys)
    setup = scene_of(top.take("address", str, ""), top.take("settings", dict, {}))
    question = _question(entries["question"], setup) if "question" in entries else None
    notes = tuple(_note(each, setup) for each in top.take("notes", list, []))
    texts = [top.take("text", str), *(note.text for note in notes)]
    texts += [question.ask, *question.answers, question.reveal] if question else []
    words = " ".join(" ".join(texts).split())
    return Lesson(
        name=re.sub(r"\W+", "-", re.sub(r"^\d+\w?-", "", stem)),
        title=top.take("title", str),
        text=texts[0],
        setup=setup,
        controls=top.names("controls", controls_for(setup)),
        view=top.name("view", vocabulary.views, "plot"),
        facts=top.names("facts", [name for name, each in MEASURES.items() if each.label]),
        beside=top.names("beside", vocabulary.panels),
        below=top.names("below", vocabulary.panels),
        page_name=top.name("page", vocabulary.pages, "playground"),
        question=question,
        notes=notes,
        claims=tuple(_claim(each, words, setup) for each in top.take("claims", list, [])),
    )


def controls_for(setup: Setup) -> list[str]:
    """Those that mean something on this data."""
    unsuited = ["split"] if setup.settings.is_toy else ["size", "noise"]
    if Experiment(setup.settings).task != "regression":
        unsuited.append("epsilon")
    return [name for name in CONTROLS if name not in unsuited]


def _question(entries: object, setup: Setup) -> Question:
    table = TomlTable(entries, "[question]", "ask answers right reveal show")
    answers, right = tuple(map(str, table.take("answers", list))), table.take("right", int)
    if not (2 <= len(answers) <= 9 and 1 <= right <= len(answers)):
        raise ValueError("A question needs 2 to 9 answers, and “right” counts them from 1.")
    show = changes_of(table.take("show", dict, {}), setup)
    if fixed := [name for name in show if name not in ADJUSTABLE]:
        raise ValueError(f"“show” cannot change “{fixed[0]}”. Put it under [settings].")
    return Question(table.take("ask", str), answers, right, table.take("reveal", str), show)


def _note(entries: object, setup: Setup) -> Note:
    table = TomlTable(entries, "[[notes]]", "when text")
    return Note(changes_of(table.take("when", dict), setup), table.take("text", str))


def _claim(entries: object, words: str, setup: Setup) -> Claim:
    table = TomlTable(entries, "[[claims]]", "says measure at expect")
    says = table.take("says", str)
    at = tuple(changes_of(each, setup) for each in table.take("at", list, [{}]))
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
