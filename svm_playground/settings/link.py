"""Settings to and from the address bar. A link holds what differs from its data set's defaults."""

from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urlencode

from svm_playground.settings.migration import VERSION, is_known, migrated
from svm_playground.settings.setup import PRIVATE, STORED_NAMES, Setup
from svm_playground.settings.table import UPLOAD

MAX_CHARACTERS = 40_000


@dataclass(frozen=True)
class Opened:
    """As much of a link as could be used, and what was wrong with the rest."""

    setup: Setup
    problem: str = ""


def write(setup: Setup) -> str:
    data = setup.settings.data
    hidden = PRIVATE if data == UPLOAD else ()
    changed = setup.texts(unlike=Setup.of(data))
    stored = {STORED_NAMES[name]: text for name, text in changed.items() if name not in hidden}
    return urlencode({"v": VERSION, "data": data} | stored, safe=",")


def read(query: Mapping[str, str]) -> Opened:
    setup, problems = Setup(), []
    if sum(map(len, query.values())) > MAX_CHARACTERS:
        return Opened(
            setup,
            f"This link is over {MAX_CHARACTERS:,} characters long, so it was not opened. "
            "Ask for a scene file instead.",
        )
    if not is_known(version := query.get("v", VERSION)):
        return Opened(
            setup,
            "This link is damaged or from a newer version of SVM Playground, so it was not opened.",
        )
    query = migrated(query, int(version))
    for name, stored in STORED_NAMES.items():  # `data` is first, and brings its own defaults
        if stored in query:
            try:
                setup = setup.parsed(**{name: query[stored]})
            except ValueError as problem:
                problems.append(str(problem))
            if name == "data":
                setup = Setup.of(setup.settings.data)
    if problems:
        return Opened(setup, f"Part of this link is damaged and was left out. {problems[0]}")
    if setup.settings.data == UPLOAD:
        return Opened(
            setup,
            "This link was made with an uploaded file, and a link never holds one. "
            "Upload the file again, or open its scene file.",
        )
    return Opened(setup)
