"""Orange's headers, which declare each column's type and role."""

import re
from typing import Literal

from svm_playground.tables.read.header import Header
from svm_playground.tables.read.names import Row

TEXT_TYPES = {"d", "discrete", "s", "string", "text"}
TYPES = TEXT_TYPES | {"c", "continuous", "t", "time"}
FLAGS: dict[str, Literal["target", "drop"]] = {"class": "target", "c": "target"}
FLAGS |= dict.fromkeys(("meta", "m", "ignore", "i", "weight", "w"), "drop")
PREFIXED = re.compile(r"(?!#)([cmiw]?)([CDTS]?)#(.+)")  # cD#iris: a discrete class


def orange_header(head: list[Row], top: int) -> Header | None:
    """Rows of names, types and roles from row `top` on, or one row of prefixed names."""
    if len(head) > top + 3 and _are_declarations(head[top + 1], head[top + 2]):
        return _header(head[top], head[top + 1], head[top + 2], top, top + 3)
    if len(head) > top + 2 and all(
        kind in TYPES and len(kind) > 1 for kind in head[top + 1] or [""]
    ):
        return _header(head[top], head[top + 1], [], top, top + 2)
    found = [PREFIXED.fullmatch(name) for name in head[top]] if top < len(head) else []
    if not any(match and match[1] and match[2] for match in found):
        return None
    parts = [m.groups() if m else ("", "", name) for m, name in zip(found, head[top], strict=True)]
    flags, types, names = map(list, zip(*parts, strict=True))
    return _header(names, [kind.lower() for kind in types], flags, top, top + 1)


def _are_declarations(types: Row, flags: Row) -> bool:
    words = [word for cell in flags for word in cell.split() if "=" not in word]
    if not set(words) <= set(FLAGS) or not all(t in TYPES or " " in t or not t for t in types):
        return False
    # Single letters could be data, and so could a row of gaps.
    has_gaps = len(flags) < len(types) or not all(flags)
    return any(len(word) > 1 for word in words) or (has_gaps and len(TYPES & set(types)) > 0)


def _header(names: Row, types: Row, flags: Row, top: int, first_row: int) -> Header:
    # In place of a type, a discrete column may list its values.
    labels = {j: () for j, kind in enumerate(types) if kind in TEXT_TYPES or " " in kind}
    roles = {j: FLAGS[w] for j, cell in enumerate(flags) for w in cell.split() if w in FLAGS}
    for j in [j for j, role in roles.items() if role == "target"][1:]:
        roles[j] = "drop"  # a second class is no feature
    return Header(names, top, first_row, labels, roles, is_declared=True)
