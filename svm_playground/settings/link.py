"""Settings to and from the address bar. A link holds what differs from its data set's defaults."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from urllib.parse import urlencode

from svm_playground.settings import KINDS, PRIVATE, UPLOAD, Settings

VERSION = "1"
MAX_CHARACTERS = 40_000


@dataclass(frozen=True)
class Opened:
    """As much of a link as could be used, and what was wrong with the rest."""

    settings: Settings
    problem: str = ""


def write(settings: Settings) -> str:
    default = Settings.of(settings.data)
    hidden = PRIVATE if settings.data == UPLOAD else ()
    changed = {
        name: kind.text(value)
        for name, kind in KINDS.items()
        if name not in hidden and (value := getattr(settings, name)) != getattr(default, name)
    }
    return urlencode({"v": VERSION, "data": settings.data} | changed, safe=",")


def read(query: Mapping[str, str]) -> Opened:
    settings, problems = Settings(), []
    if sum(map(len, query.values())) > MAX_CHARACTERS:
        return Opened(
            settings,
            f"This link is over {MAX_CHARACTERS:,} characters long, so it was not opened. "
            "Ask for a scene file instead.",
        )
    if query.get("v", VERSION) != VERSION:
        return Opened(
            settings,
            "This link is damaged or from a newer version of SVM Playground, so it was not opened.",
        )
    for name, kind in KINDS.items():  # `data` is first, and brings its own defaults
        if name in query:
            try:
                value = kind.parse(query[name])
            except ValueError as problem:
                problems.append(str(problem))
            else:
                settings = (
                    Settings.of(value) if name == "data" else replace(settings, **{name: value})
                )
    if problems:
        return Opened(settings, f"Part of this link is damaged and was left out. {problems[0]}")
    if settings.data == UPLOAD:
        return Opened(
            settings,
            "This link was made with an uploaded file, and a link never holds one. "
            "Upload the file again, or open its scene file.",
        )
    return Opened(settings)
