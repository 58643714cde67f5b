"""Settings to and from the address bar. A link holds what differs from its data set's defaults."""

from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urlencode

from svm_playground.settings.migration import VERSION, is_known
from svm_playground.settings.setup import PRIVATE, Setup
from svm_playground.settings.table import UPLOAD

MAX_CHARACTERS = 40_000


@dataclass(frozen=True)
class Opened:
    """As much of a link as could be used, and what was wrong with the rest."""

    setup: Setup
    problem: str = ""


def write(setup: Setup) -> str:
    hidden = PRIVATE if setup.settings.data == UPLOAD else ()
    stored = {name: text for name, text in setup.stored().items() if name not in hidden}
    return urlencode({"v": VERSION} | stored, safe=",")


def read(query: Mapping[str, str]) -> Opened:
    if sum(map(len, query.values())) > MAX_CHARACTERS:
        return Opened(
            Setup(),
            f"This link is over {MAX_CHARACTERS:,} characters long, so it was not opened. "
            "Ask for a scene file instead.",
        )
    if not is_known(version := query.get("v", VERSION)):
        return Opened(
            Setup(),
            "This link is damaged or from a newer version of SVM Playground, so it was not opened.",
        )
    setup, problems = Setup.from_stored(query, int(version))
    if problems:
        return Opened(setup, f"Part of this link is damaged and was left out. {problems[0]}")
    return Opened(setup)
