"""A lesson file's settings, checked against its data before any page draws them."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from svm_playground.experiment import Experiment
from svm_playground.lessons.lesson import Changes, changed
from svm_playground.lessons.toml_table import TomlTable, one_of
from svm_playground.settings import KINDS, UPLOAD, Setup
from svm_playground.settings.fields import Names
from svm_playground.settings.migration import VERSION, is_known, migrated
from svm_playground.settings.setup import STORED_NAMES

# What an address may hold about the visitor rather than the scene.
NOT_THE_SCENE = ("lesson", STORED_NAMES["lesson_changes"], "answer", "present")


def scene_of(address: str, entries: dict[str, Any]) -> Setup:
    """The scene at `address`, if there is one, changed by the table of settings."""
    entries = dict(parse_qsl(urlsplit(address).query, keep_blank_values=True)) | entries
    if not is_known(version := entries.pop("v", VERSION)):
        raise ValueError(f"“v” is the version of a link, and must be from 1 to {VERSION}.")
    texts = migrated(_texts(entries), int(version))
    setup = Setup()
    return changed(setup, changes_of({k: texts[k] for k in texts if k not in NOT_THE_SCENE}, setup))


def changes_of(entries: object, setup: Setup) -> Changes:
    """Changes that `setup` can take."""
    texts = _texts(TomlTable(entries, "the settings", " ".join(KINDS)).entries)
    if texts.get("data") == UPLOAD:
        raise ValueError("A lesson needs one of the built-in data sets.")
    changes = {name: KINDS[name].parse(text) for name, text in texts.items()}
    _check_columns(changed(setup, changes))
    return changes


def _check_columns(setup: Setup) -> None:
    experiment = Experiment(setup.settings.without("x", "y", "held", "only"))
    for name, column in _columns_named(setup):
        if setup.settings.is_toy:
            known = list(experiment.source().data.features)
        elif name in ("x", "y", "held"):  # a category or a text has several features
            known = [*experiment.table().columns, *experiment.source().data.features]
        else:
            known = list(experiment.table().columns)
        one_of(column, known, f"as a column for “{name}”")


def _columns_named(setup: Setup) -> Iterator[tuple[str, str]]:
    settings = setup.settings
    columns = {
        "target": [settings.target],
        "split": [settings.split_column],
        "roles": [column for column, _ in settings.roles],
        "only": list(settings.only),
        "x": [settings.x],
        "y": [settings.y],
        "held": [column for column, _ in settings.held],
    }
    return ((name, column) for name in columns for column in columns[name] if column)


def _texts(entries: dict[str, Any]) -> dict[str, str]:
    return {
        name: _text(value, "\t" if isinstance(KINDS.get(name), Names) else ",")
        for name, value in entries.items()
    }


def _text(value: Any, separator: str) -> str:
    """A TOML value as a link would write it."""
    if isinstance(value, list):
        return separator.join(_text(each, "_") for each in value)
    return str(int(value) if isinstance(value, bool) else value)
