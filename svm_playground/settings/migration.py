"""Stored settings of an earlier version, as the texts that mean the same today.

A setting that a version lacks takes today's default.
"""

from collections.abc import Mapping

VERSION = 2  # of links and of scene files

# What version 1 meant by leaving a setting out, where the default has changed since.
DEFAULTS_OF_1 = {"grid_gamma": "-15, 3"}
LINEAR_ON_ALL_ROWS = {"large": "all", "kernel": "linear", "grid_kernels": "linear"}


def is_known(version: object) -> bool:
    return str(version) in map(str, range(1, VERSION + 1))


def migrated(stored: Mapping[str, str], version: int) -> dict[str, str]:
    texts = DEFAULTS_OF_1 | dict(stored) if version == 1 else dict(stored)
    # Whatever the version, since a link that was typed states none. That model had no hard margin.
    if texts.get("large") == "linear":
        texts |= LINEAR_ON_ALL_ROWS | {"hard": "0"}
    return texts
