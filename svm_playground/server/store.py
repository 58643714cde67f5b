"""Visitors' work on disk, as plain data that only the server's user can read.

ROOT/BROWSER/           named by a digest of the secret that one browser holds
    TAB.tab             the name of the work that a tab has open
    WORK/work.json      a workspace
    WORK/DIGEST         an upload or a finished search
    WORK/server         the server that has it open
"""

import errno
import json
import os
import secrets
import shutil
import tempfile
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

import platformdirs
import psutil

PLACE, DISK_MB = "SVM_PLAYGROUND_STORE", "SVM_PLAYGROUND_DISK_MB"  # environment variables
DEFAULT_DISK_MB = 5_000
HOSTED_SHARE = 5  # a visitor to a hosted app gets at most a fifth of that
HOSTED_SECONDS, OWN_SECONDS = 2 * 3600, 30 * 24 * 3600
DOCUMENT, SERVER, HOSTED_PREFIX = "work.json", "server", "svm-playground-hosted-"


class Store:
    def __init__(self, root: Path, is_hosted: bool, disk_mb: float = DEFAULT_DISK_MB) -> None:
        self.root, self.is_hosted = root, is_hosted
        self.budget = int(disk_mb * 2**20)
        self.keeping_seconds = HOSTED_SECONDS if is_hosted else OWN_SECONDS
        self._used = 0  # never less than what has been counted or written

    @classmethod
    def open(cls, is_hosted: bool) -> "Store":
        place, disk_mb = os.environ.get(PLACE), os.environ.get(DISK_MB, str(DEFAULT_DISK_MB))
        if not disk_mb.isdecimal():
            raise ValueError(f"{DISK_MB} must be a whole number of megabytes, not “{disk_mb}”.")
        if not is_hosted:
            parent = Path(place or platformdirs.user_data_dir("svm-playground", appauthor=False))
            return cls(parent / "kept-work", is_hosted, int(disk_mb))
        parent = Path(place or tempfile.gettempdir())
        for left in parent.glob(f"{HOSTED_PREFIX}*"):  # by a server that was killed
            if not _is_running(left.name.removeprefix(HOSTED_PREFIX).rpartition("-")[0]):
                shutil.rmtree(left, ignore_errors=True)
        name = f"{HOSTED_PREFIX}{_process_name(os.getpid())}-{secrets.token_hex(8)}"
        return cls(parent / name, is_hosted, int(disk_mb))

    def close(self) -> None:
        if self.is_hosted:
            shutil.rmtree(self.root, ignore_errors=True)

    def browser(self, secret: str) -> "BrowserFolder":
        return BrowserFolder(self, self.root / sha256(secret.encode()).hexdigest()[:32])

    def write(self, path: Path, content: bytes) -> None:
        """Write a whole file or nothing. Raises OSError, also if that would pass the budget."""
        growth = len(content) - (path.stat().st_size if path.exists() else 0)
        if growth > 0 and self._used + growth > self.budget:
            self._used = _size(self.root)
            if self._used + growth > self.budget:
                raise OSError(errno.ENOSPC, f"the store's {self.budget >> 20:,} MB are used up")
        self.root.parent.mkdir(parents=True, exist_ok=True)
        for folder in reversed(path.relative_to(self.root).parents):
            (self.root / folder).mkdir(0o700, exist_ok=True)
        handle, draft = tempfile.mkstemp(dir=path.parent)  # which only its owner can read
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(content)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)
        self._used += max(growth, 0)

    def expire(self, now: float, in_use: Collection[Path] = ()) -> None:
        """Delete the work whose keeping time has passed, and whatever then leads nowhere."""
        for browser in self.root.glob("*/"):
            with suppress(OSError):  # another server on this store may be doing the same
                for work in browser.glob("*/"):
                    if work not in in_use and now - work.stat().st_mtime > self.keeping_seconds:
                        shutil.rmtree(work)
                for tab in browser.glob("*.tab"):
                    if not (browser / tab.read_text()).exists():
                        tab.unlink()
                if now - browser.stat().st_mtime > 60:  # or else it may be about to be filled
                    browser.rmdir()
        self._used = _size(self.root)


@dataclass(frozen=True)
class BrowserFolder:
    store: Store
    path: Path

    def works(self) -> list["WorkFolder"]:
        """Latest first."""
        found = [WorkFolder(self.store, each.parent) for each in self.path.glob(f"*/{DOCUMENT}")]
        return sorted(found, key=lambda work: work.last_used, reverse=True)

    def new_work(self) -> "WorkFolder":
        return WorkFolder(self.store, self.path / secrets.token_hex(8))

    def work_of(self, tab: str) -> "WorkFolder | None":
        note = self.path / f"{tab}.tab"
        work = WorkFolder(self.store, self.path / note.read_text()) if note.exists() else None
        return work if work and work.path.exists() else None

    def assign(self, tab: str, work: "WorkFolder") -> None:
        self.store.write(self.path / f"{tab}.tab", work.path.name.encode())
        self.store.write(work.path / SERVER, _process_name(os.getpid()).encode())


@dataclass(frozen=True)
class WorkFolder:
    store: Store
    path: Path

    @property
    def last_used(self) -> float:
        return self.path.stat().st_mtime

    @property
    def is_open_elsewhere(self) -> bool:
        """Whether another server on the same store has it open."""
        name = (self.path / SERVER).read_text() if (self.path / SERVER).exists() else ""
        return name != _process_name(os.getpid()) and _is_running(name)

    def read(self) -> dict[str, Any]:
        return dict(json.loads((self.path / DOCUMENT).read_bytes()))

    def write(self, name: str, content: bytes) -> None:
        share = self.store.budget // HOSTED_SHARE
        if self.store.is_hosted and name != DOCUMENT and _size(self.path) + len(content) > share:
            raise OSError(errno.ENOSPC, f"a tab's {share / 2**20:,.0f} MB are used up")
        self.store.write(self.path / name, content)

    def keep_only(self, digests: Collection[str]) -> None:
        for file in self.path.glob("*"):
            if file.name not in (DOCUMENT, SERVER, *digests):
                file.unlink()

    def touch(self) -> None:
        with suppress(OSError):
            os.utime(self.path)

    def leave(self) -> None:
        (self.path / SERVER).unlink(missing_ok=True)

    def delete(self) -> None:
        if self.path.exists():
            shutil.rmtree(self.path)


def _size(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):
                total += Path(parent, name).stat().st_size
    return total


def _process_name(pid: int) -> str:
    """A number alone is used again, in a container at every start."""
    return f"{pid}-{psutil.Process(pid).create_time():.0f}"


def _is_running(name: str) -> bool:
    try:
        return _process_name(int(name.partition("-")[0])) == name
    except (ValueError, psutil.Error):
        return False
